import type { Expense } from "../../shared/contracts/expenses.ts";
import { counted } from "../../shared/contracts/wording.ts";
import { formatCents } from "../../shared/finance/money.ts";
import { connect } from "../connect.ts";
import { booksCommand, type ServerOptions } from "../options.ts";
import { columns, show } from "../output.ts";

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
    const items = await connect(options).list<Expense>("/v1/expenses");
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
    show(options, { items }, items.length === 0 ? ["There are no expenses yet."] : [...table, "", ...totals(items)]);
  });
