// Facts for the Trainer, taken from the rows by SQL and not by the code that wrote them, which is what is under review.

import { ReferenceField } from "../../../src/shared/books/contracts/expenses.ts";
import {
  fileUrl,
  type LinkShape,
  MAX_REFERENCES,
  type Standing,
} from "../../../src/shared/books/contracts/postings.ts";
import { sqlKinds } from "../../../src/shared/finance/contracts/kinds.ts";
import { CLEARED, WRITTEN } from "../../../src/shared/finance/matching/windows.ts";
import { MAX_TIP } from "../../../src/shared/finance/settlement/tips.ts";

/** A purchase, its check written late, and the check cleared late. */
const WIDEST_DAYS = WRITTEN[1] + CLEARED[1];
const FIELDS = ReferenceField.options;

const OWN = "own.document_id = ?1 and own.kind != 'reference'";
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
  when ${field} = ?2 then 'own'
  when ${linked(holds(field))} or ${paying(holds(field))} then 'other'
  else 'stranger' end as ${field}`;

const SHAPES = `select count(*) as links, * from (select expenses.id as expense_id, ${FIELDS.map(holder)},
    ${linked("+other.document_id = ?1 and other.field is not null")} as placed,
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

const REFERENCES = `select distinct value as url from (select json_array(${FIELDS}) as urls from ${LINKS}), json_each(urls)
  where value is not null limit ${MAX_REFERENCES}`;

/** A row that the bank has since taken back counts as its own statement gave it. */
const TOTALS = `select json_group_array(distinct kind) as kinds, count(*) as rows, min(date) as first_date,
    coalesce(sum(coalesce(marks ->> '$.corrected.amount_cents', amount_cents)), 0) as total_cents,
    count(*) filter (where coalesce(vouched ->> 'amount_cents', vouched ->> 'date') is not null) as edited,
    count(*) filter (where (kind in ${sqlKinds("purchase")} or flow in ('purchase', 'refund'))
      and not exists (select 1 from expenses where id = own.expense_id and merged_into is null)) as unlinked,
    exists (select 1 from history where subject_id = ?1 and subject_table = 'documents') as withdrawn
  from evidence as own where ${OWN}`;

const EXPENSES = `select id from (select expense_id as id from evidence where id = ?1
  union select after ->> 'expense_id' from history where subject_id = ?1 and subject_table = 'evidence')
  where id is not null`;

type Totals = Pick<Standing, "rows" | "first_date" | "total_cents" | "unlinked"> & {
  kinds: string;
  edited: number;
  withdrawn: number;
};

export function standingOf(sql: SqlStorage, document_id: string): Standing {
  const totals = sql.exec<Totals>(TOTALS, document_id).one();
  return {
    ...totals,
    kinds: JSON.parse(totals.kinds),
    edited: totals.edited > 0,
    withdrawn: totals.withdrawn > 0,
    expense_ids: Array.from(sql.exec<{ id: string }>(EXPENSES, document_id), ({ id }) => id),
    shapes: sql.exec<LinkShape>(SHAPES, document_id, fileUrl(document_id)).toArray(),
    references: Array.from(sql.exec<{ url: string }>(REFERENCES, document_id), ({ url }) => url),
  };
}
