import type { DateRange, Exported, ExportedExpense, ReportRow } from "../../../src/shared/books/contracts/exchange.ts";
import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import type { Settlement } from "../../../src/shared/books/contracts/journal.ts";
import { knownAccounts } from "../accounts/accounts.ts";
import { countableLines } from "../editing/line-items.ts";
import { expenseRows, withTheirLines } from "../expenses.ts";
import { asNumber, asText, orNull, select, selectColumn } from "../query.ts";
import * as tables from "../tables.ts";
import { PAGE_SIZE, packed, settlements } from "./journal.ts";
import { unsortedIn } from "./other-rows.ts";

function toExported(family: Expense[], paid: Map<string, Settlement>): ExportedExpense {
  const [{ documents, payments: _, id_light: __, ...expense }, ...lines] = family as [Expense, ...Expense[]];
  const settlement = paid.get(expense.id) as Settlement;
  return { ...expense, lines, settlement, document_ids: documents.map(({ document_id }) => document_id) };
}

/** All at once: between two calls, an edit could move an expense from one page to another. */
function exportPages(sql: SqlStorage, { from, to }: DateRange, documents: boolean): Uint8Array[] {
  const ids = selectColumn(
    sql,
    tables.expenses.id,
    `from expenses indexed by expenses_by_date
       where date between ? and ? and merged_into is null and voided = 0 order by date, seq`,
    from,
    to,
  );
  const accounts = knownAccounts(sql);
  return Array.from({ length: Math.ceil(ids.length / PAGE_SIZE) }, (_, page) => {
    const own = ids.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    const paid = new Map(Array.from(settlements(sql, accounts, own), ([{ id }, settlement]) => [id, settlement]));
    const families = withTheirLines(sql, expenseRows(sql, own), { evidence: documents });
    return packed(families.map((family) => toExported(family, paid)));
  });
}

export const exported = (sql: SqlStorage, range: DateRange, documents = false): Exported => ({
  pages: exportPages(sql, range, documents),
  rows: reportRows(sql, range),
  unsorted: unsortedIn(sql, range),
});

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
