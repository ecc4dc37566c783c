import { deflateRawSync } from "node:zlib";
import type { DateRange, ExportedExpense, ReportRow } from "../../../src/shared/books/contracts/exchange.ts";
import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import { countableLines } from "../editing/line-items.ts";
import { expenseRows, withTheirLines } from "../expenses.ts";
import { asNumber, asText, orNull, select, selectColumn } from "../query.ts";
import * as tables from "../tables.ts";

const PAGE_EXPENSES = 500;

function toExported(family: Expense[]): ExportedExpense {
  const [{ documents, payments: _, id_light: __, ...expense }, ...lines] = family as [Expense, ...Expense[]];
  return { ...expense, lines, document_ids: documents.map(({ document_id }) => document_id) };
}

/** All at once: between two calls, an edit could move an expense from one page to another. */
export function exportPages(sql: SqlStorage, { from, to }: DateRange, documents: boolean): Uint8Array[] {
  const ids = selectColumn(
    sql,
    tables.expenses.id,
    `from expenses indexed by expenses_by_date
       where date between ? and ? and merged_into is null and voided = 0 order by date, seq`,
    from,
    to,
  );
  return Array.from({ length: Math.ceil(ids.length / PAGE_EXPENSES) }, (_, page) => {
    const rows = expenseRows(sql, ids.slice(page * PAGE_EXPENSES, (page + 1) * PAGE_EXPENSES));
    const expenses = withTheirLines(sql, rows, { evidence: documents }).map(toExported);
    // A copy, since RPC would send the whole of the buffer that zlib's result is a view of.
    return new Uint8Array(deflateRawSync(JSON.stringify(expenses), { level: 1 }));
  });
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
