// Facts for the Trainer, taken from the rows by SQL and not by the code that wrote them, which is what is under review.

import { z } from "zod";
import { ReferenceField } from "../../../src/shared/books/contracts/expenses.ts";
import {
  AmountSource,
  DateSource,
  fileUrl,
  Holder,
  MAX_REFERENCES,
  type Standing,
} from "../../../src/shared/books/contracts/postings.ts";
import { DocumentKind, sqlKinds } from "../../../src/shared/finance/contracts/kinds.ts";
import { CLEARED, WRITTEN } from "../../../src/shared/finance/matching/windows.ts";
import { MAX_TIP } from "../../../src/shared/finance/settlement/tips.ts";
import { asJson, asNumber, asText, checked, only, orNull, select, selectColumn } from "../query.ts";

/** A purchase, its check written late, and the check cleared late. */
const WIDEST_DAYS = WRITTEN[1] + CLEARED[1];
const FIELDS = ReferenceField.options;

const OWN = "own.document_id = +?1 and own.kind != 'reference'";
const LINKS = `evidence as own cross join expenses on expenses.id = own.expense_id where ${OWN} and merged_into is null`;

const linked = (condition: string): string =>
  `exists (select 1 from evidence as other where other.expense_id = expenses.id and ${condition})`;
/** A row that pays several expenses is the evidence of the first, and so is its ledger entry. */
const paying = (condition: string): string =>
  `exists (select 1 from parts cross join evidence as row on row.unit_id = parts.unit_id
    cross join evidence as other on other.expense_id = row.expense_id and other.match_id = row.match_id
    where parts.expense_id = expenses.id and ${condition})`;
const holds = (field: ReferenceField): string => `${field} = '${fileUrl("' || other.document_id || '")}'`;
const shows = (column: string): string => `expenses.${column} in (other.${column}, other.decided ->> '${column}')`;
const byPerson = (column: string): string =>
  linked(`(other.vouched ->> '${column}' is not null or other.decided != '{}')`);

const holder = (field: ReferenceField): string => `case
  when ${field} is null then 'empty'
  when ${field} = +?2 then 'own'
  when ${linked(holds(field))} or ${paying(holds(field))} then 'other'
  else 'stranger' end as ${field}`;

const SHAPE = {
  links: asNumber("count(*)"),
  expense_id: asText("expense_id"),
  receipt_url: checked("receipt_url", Holder),
  document_url: checked("document_url", Holder),
  scanned_statement_url: checked("scanned_statement_url", Holder),
  moms_ledger: checked("moms_ledger", Holder),
  placed: checked("placed", z.literal([0, 1])),
  amount: checked("amount", AmountSource),
  date: checked("date", DateSource),
};

const SHAPES = `from (select expenses.id as expense_id, ${FIELDS.map(holder)},
    ${linked("+other.document_id = +?1 and other.field is not null")} as placed,
    case
      when expenses.amount_cents = own.amount_cents then 'own'
      when expenses.amount_cents = owed_cents + unbanked_cents + (select sum(amount_cents) from parts where expense_id = expenses.id)
        then 'allocated'
      when not ${linked(shows("amount_cents"))} then 'nowhere'
      when ${byPerson("amount_cents")} then 'person'
      when ${linked(`${shows("amount_cents")} and +other.unit_id = own.unit_id`)} then 'sibling'
      when own.kind = 'moms_ledger' and ${linked("other.check_number = own.check_number and other.flow is not null")} then 'cleared'
      when own.flow is null
        and expenses.amount_cents between own.amount_cents and own.amount_cents * ${1 + MAX_TIP} + 100 then 'tip'
      else 'unexplained' end as amount,
    case
      when expenses.date = own.date then 'own'
      when ${linked("other.marks ->> 'entered_on' = expenses.date")} then 'near'
      when not ${linked(shows("date"))} then 'nowhere'
      when ${byPerson("date")} then 'person'
      when own.date = '' or own.match_id in (select unit_id from parts where expense_id = expenses.id) or abs(julianday(expenses.date) - julianday(own.date)) <= ${WIDEST_DAYS} then 'near'
      else 'unexplained' end as date
  from ${LINKS}) group by ${FIELDS}, placed, amount, date`;

const REFERENCES = `from (select distinct value as url from (select json_array(${FIELDS}) as urls from ${LINKS}), json_each(urls)
  where value is not null limit ${MAX_REFERENCES})`;

/** A row that the bank has since taken back counts as its own statement gave it. */
const TOTALS = {
  kinds: asJson("json_group_array(distinct kind)", z.array(DocumentKind)),
  rows: asNumber("count(*)"),
  first_date: orNull(asText("min(date)")),
  total_cents: asNumber("coalesce(sum(coalesce(marks ->> '$.corrected.amount_cents', amount_cents)), 0)"),
  edited: asNumber("count(*) filter (where coalesce(vouched ->> 'amount_cents', vouched ->> 'date') is not null)"),
  unlinked: asNumber(`count(*) filter (where (kind in ${sqlKinds("purchase")} or flow in ('purchase', 'refund'))
    and not exists (select 1 from expenses where id = own.expense_id and merged_into is null))`),
  withdrawn: asNumber("exists (select 1 from history where subject_id = +?1 and subject_table = 'documents')"),
};

const EXPENSES = `from (select expense_id as id from evidence where id = +?1
  union select after ->> 'expense_id' from history where subject_id = +?1 and subject_table = 'evidence')
  where id is not null`;

export function standingOf(sql: SqlStorage, document_id: string): Standing {
  const totals = only(select(sql, TOTALS, `from evidence as own where ${OWN}`, document_id));
  return {
    ...totals,

    edited: totals.edited > 0,
    withdrawn: totals.withdrawn > 0,
    expense_ids: selectColumn(sql, asText("id"), EXPENSES, document_id),
    shapes: select(sql, SHAPE, SHAPES, document_id, fileUrl(document_id)),
    references: selectColumn(sql, asText("url"), REFERENCES, document_id),
  };
}
