import { deflateRawSync } from "node:zlib";
import type { DateRange, ExportedExpense, ReportRow } from "../../../src/shared/contracts/exchange.ts";
import { countableLines, withLineItems } from "../editing/line-items.ts";
import { getExpense } from "../expenses.ts";

const PAGE_EXPENSES = 500;

function exportedExpense(sql: SqlStorage, id: string): ExportedExpense {
  const { documents, payments: _, ...expense } = getExpense(sql, id);
  const lines = expense.role === "PARENT" ? withLineItems(sql, { ...expense, documents, payments: [] }).slice(1) : [];
  return {
    ...expense,
    parent_id: null,
    lines: lines.map((line) => ({ ...line, parent_id: id })),
    document_ids: documents.map(({ document_id }) => document_id),
  };
}

/** All at once: between two calls, an edit could move an expense from one page to another. */
export function exportPages(sql: SqlStorage, { from, to }: DateRange): Uint8Array[] {
  const ids = sql
    .exec<{ id: string }>(
      `select id from expenses indexed by expenses_by_date
       where date between ? and ? and merged_into is null and voided = 0 order by date, seq`,
      from,
      to,
    )
    .toArray();
  return Array.from({ length: Math.ceil(ids.length / PAGE_EXPENSES) }, (_, page) => {
    const expenses = ids
      .slice(page * PAGE_EXPENSES, (page + 1) * PAGE_EXPENSES)
      .map(({ id }) => exportedExpense(sql, id));
    // A copy, since RPC would send the whole of the buffer that zlib's result is a view of.
    return new Uint8Array(deflateRawSync(JSON.stringify(expenses)));
  });
}

export const reportRows = (sql: SqlStorage, { from, to }: DateRange): ReportRow[] =>
  sql
    .exec<ReportRow>(
      `select substr(date, 1, 7) as month, currency, functional_class, category,
         count(*) as count, sum(amount_cents) as amount_cents
       from (${countableLines}) left join categories on key = category
       where date between ? and ? group by month, currency, category order by month, currency, category`,
      from,
      to,
    )
    .toArray();
