import type { Expense } from "../../../shared/books/contracts/expenses.ts";
import { unsortedInWords } from "../../../shared/books/exchange/report.ts";
import { listExpenses } from "../../../shared/books/operations/expenses.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { counted } from "../../../shared/core/wording.ts";
import { getExpenseReport } from "../../../shared/documents/operations/exports.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions } from "../../options.ts";
import { columns, show } from "../../output.ts";

/** One sum for each currency. A line item's money is already in its parent. */
function totals(items: Expense[]): string[] {
  const byCurrency = Map.groupBy(
    items.filter(({ role }) => role !== "LINE_ITEM"),
    ({ currency }) => currency,
  );
  return Array.from(byCurrency, ([currency, group]) => {
    const cents = group.reduce((sum, { amount_cents }) => sum + amount_cents, 0);
    return `${counted(group.length, "expense")}: ${formatCents(cents)} ${currency}`;
  });
}

export const expenses = booksCommand("expenses")
  .description("list the expenses by date, with their total")
  .action(async (options: ServerOptions): Promise<void> => {
    const api = connect(options);
    const [items, { unsorted }] = await Promise.all([api.list(listExpenses), api.call(getExpenseReport)]);
    items.sort((one, other) => one.date.localeCompare(other.date));
    const rows = items.map(({ id, date, amount_cents, currency, description, category, status }) => [
      date,
      `${formatCents(amount_cents)} ${currency}`,
      description,
      category ?? "-",
      status,
      id,
    ]);
    const table = columns([["DATE", "AMOUNT", "DESCRIPTION", "CATEGORY", "STATUS", "ID"], ...rows], [1]);
    const lines = items.length === 0 ? ["There are no expenses yet."] : [...table, "", ...totals(items)];
    show(options, { items }, [...lines, ...unsorted.map(unsortedInWords)]);
  });
