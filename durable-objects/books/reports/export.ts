import type { DateRange, Exported, ExportedExpense, ReportRow } from "../../../src/shared/books/contracts/exchange.ts";
import { ReferenceField } from "../../../src/shared/books/contracts/expenses.ts";
import { knownAccounts } from "../accounts/accounts.ts";
import { countableLines, STANDING, withLineItems } from "../editing/line-items.ts";
import { getExpense } from "../expenses.ts";
import { asNumber, asText, orNull, select } from "../query.ts";
import * as tables from "../tables.ts";
import { objects, pager, SETTLED, type Settled, toSettlement } from "./journal.ts";

const FIELDS = [
  ...["id", "date", "amount_cents", "currency", "description", "vendor", "vendor_key", "category", "fund", "status"],
  ...ReferenceField.options,
];

/** With those of the rows that pay a part of it and are another expense's own, as `evidenceShownOn` finds them. */
const DOCUMENTS = `(select json_group_array(distinct document_id) from (
    select document_id, kind from evidence indexed by evidence_by_expense where expense_id = expenses.id
    union all select shared.document_id, shared.kind from parts cross join evidence as row using (unit_id)
      cross join evidence as shared on shared.expense_id = row.expense_id and shared.match_id = parts.unit_id
      where parts.expense_id = expenses.id)
  where document_id is not null and kind != 'entry')`;

/** As JSON, which is several times quicker to take from SQLite than as many columns. */
const expensesWith = (documents: string): string => `select json_object(${FIELDS.map((name) => `'${name}', ${name}`)},
    'role', iif(id in (select parent_id from line_items), 'PARENT', 'STANDALONE'), 'parent_id', null,
    'lines', json_array(), 'document_ids', ${documents}, 'settlement', ${SETTLED})
  from expenses indexed by expenses_by_date where date between ? and ? and ${STANDING} order by date, seq`;

type Stored = Omit<ExportedExpense, "settlement"> & { settlement: Settled };

/** All at once: between two calls, an edit could move an expense from one page to another. */
export function exported(sql: SqlStorage, { from, to }: DateRange, documents = false): Exported {
  const names = new Map<string | null, string>(knownAccounts(sql).map(({ key, name }) => [key, name]));
  const pages = pager<ExportedExpense>();
  for (const expense of objects<Stored>(sql, expensesWith(documents ? DOCUMENTS : "json_array()"), from, to)) {
    const lines = expense.role === "PARENT" ? withLineItems(sql, getExpense(sql, expense.id)).slice(1) : [];
    pages.add({ ...expense, lines, settlement: toSettlement(names, expense.currency, expense.settlement) });
  }
  return { pages: pages.end() };
}

const REPORT_ROW = {
  month: asText("substr(date, 1, 7)"),
  currency: asText("currency"),
  functional_class: tables.categories.functional_class,
  category: orNull(asText("category")),
  count: asNumber("count(*)"),
  amount_cents: asNumber("sum(amount_cents)"),
};

export const reportRows = (sql: SqlStorage, { from, to }: DateRange): ReportRow[] =>
  select(
    sql,
    REPORT_ROW,
    `from (${countableLines}) left join categories on key = category
       where date between ? and ? group by month, currency, category order by month, currency, category`,
    from,
    to,
  );
