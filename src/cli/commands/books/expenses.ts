import type { Expense } from "../../../shared/books/contracts/expenses.ts";
import { unsortedInWords } from "../../../shared/books/exchange/report.ts";
import { listCategories } from "../../../shared/books/operations/directory.ts";
import { listExpenses } from "../../../shared/books/operations/expenses.ts";
import { daysOf } from "../../../shared/books/reconcile.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { counted } from "../../../shared/core/wording.ts";
import { changeSettings, getExpenseReport, getSettings, setUp } from "../../../shared/documents/operations/books.ts";
import type { Settings } from "../../../shared/finance/contracts/directory.ts";
import { connect } from "../../connect.ts";
import { booksCommand, currencyOption, dateOrderOption } from "../../options.ts";
import { columns, money, show } from "../../output.ts";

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

const expenses = booksCommand("expenses")
  .description("list the expenses by date, with their total")
  .option("--month <month>", "as YYYY-MM")
  .option("--fund <key>", "only those of a fund or a program")
  .option("--guessed", "only those whose category is a guess")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const { month, fund, guessed } = options;
    const items = await api.list(listExpenses, { month, fund, category_by: guessed && "guess" });
    const { unsorted } = await api.call(getExpenseReport, month ? daysOf(month) : {});
    items.sort((one, other) => one.date.localeCompare(other.date));
    const rows = items.map((each) => [
      each.date,
      money(each),
      // The status does not tell: a receipt that shows cash still waits for a bank row.
      each.owed_cents === 0 ? "-" : formatCents(each.owed_cents),
      each.description,
      each.category_source?.by === "guess" ? `${each.category} (guess)` : (each.category ?? "-"),
      each.status,
      each.id,
      each.category_source?.by === "guess" ? each.category_source.why : "",
    ]);
    const table = columns([["DATE", "AMOUNT", "OWED", "DESCRIPTION", "CATEGORY", "STATUS", "ID", ""], ...rows], [1, 2]);
    const none = month || fund || guessed ? "No expense fits that." : "There are no expenses yet.";
    const lines = items.length === 0 ? [none] : [...table, "", ...totals(items)];
    show(options, { items }, [...lines, ...unsorted.map(unsortedInWords)]);
  });

const categories = booksCommand("categories")
  .description("list the categories that an expense can have")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(listCategories);
    const rows = items.map(({ key, name, functional_class }) => [key, name, functional_class]);
    show(options, { items }, columns([["KEY", "NAME", "CLASS"], ...rows]));
  });

const settingsRows = ({ date_order, currency }: Settings): string[][] => [
  ["Date order", date_order ?? "not set: as your documents show, and it asks when they do not"],
  ["Currency", currency],
];

const settings = booksCommand("settings")
  .description("show or change the date order and the currency")
  .addOption(dateOrderOption())
  .addOption(currencyOption())
  .action(async (options): Promise<void> => {
    const api = connect(options);
    const { dateOrder: date_order, currency } = options;
    const now: Settings = await (date_order || currency
      ? api.call(changeSettings, {}, { date_order, currency })
      : api.call(getSettings));
    show(options, now, columns(settingsRows(now)));
  });

const setup = booksCommand("setup")
  .description("name the organisation, and set the currency and date order by its country")
  .argument("<name>", "the organisation's, as its papers print it")
  .requiredOption("--country <code>", "two letters, such as US or GB")
  .action(async (name, options): Promise<void> => {
    const now = await connect(options).call(setUp, {}, { name, country: options.country });
    const next = "Next, send a month's bank statement and receipts with `mazda ingest`.";
    show(options, now, [...columns([["Name", now.name], ...settingsRows(now)]), "", next]);
  });

export const commands = [setup, expenses, categories, settings];
