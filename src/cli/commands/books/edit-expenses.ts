import { randomUUID } from "node:crypto";
import { type Command, InvalidArgumentError } from "commander";
import type { NewLineItem } from "../../../shared/books/contracts/editing.ts";
import type { Expense } from "../../../shared/books/contracts/expenses.ts";
import {
  addExpense as addExpenseOperation,
  categoriseExpenses,
  editExpense as editExpenseOperation,
  itemiseExpense,
  unitemiseExpense,
  unvoidExpense,
  voidExpense,
} from "../../../shared/books/operations/expenses.ts";
import { formatCents } from "../../../shared/core/money.ts";
import type { Input } from "../../../shared/core/operation.ts";
import { counted } from "../../../shared/core/wording.ts";
import { voidDocument } from "../../../shared/documents/operations/refiling.ts";
import { NoAnswer } from "../../api.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, currencyOption, type ServerOptions, toCents, toDate } from "../../options.ts";
import { columns, show } from "../../output.ts";

type Fields = { date?: string; vendor?: string; category?: string; description?: string; currency?: string };
type Options = ServerOptions & Fields & { amount?: number; reason?: string };
type Mandatory = { date: string; amount: number; vendor: string };

export const expenseTable = (items: Expense[]): string[] =>
  columns(
    items.map(({ date, amount_cents, currency, description, category, id }) => [
      date,
      `${formatCents(amount_cents)} ${currency}`,
      description,
      category ?? "-",
      id,
    ]),
    [1],
  );

function withFields(command: Command, method: "option" | "requiredOption"): Command {
  command[method]("--date <date>", "as YYYY-MM-DD", toDate);
  command[method]("--amount <amount>", "such as 12.50; negative for a refund", toCents);
  command[method]("--vendor <name>", "who was paid");
  return command.option("--category <key>", "a key from `mazda categories`").option("--description <text>", "what for");
}

function bodyOf({ date, amount, vendor, category, description }: Options): Input<typeof editExpenseOperation> {
  return { date, amount_cents: amount, vendor, category, description };
}

function toLines(text: string, earlier: NewLineItem[] = []): NewLineItem[] {
  const [amount = "", category, ...rest] = text.split(":");
  if (!category) throw new InvalidArgumentError("Expected AMOUNT:CATEGORY or AMOUNT:CATEGORY:DESCRIPTION.");
  return [...earlier, { amount_cents: toCents(amount), category, description: rest.join(":") || undefined }];
}

export const addExpense = withFields(booksCommand("add-expense"), "requiredOption")
  .description("enter an expense that has no document")
  .addOption(currencyOption("the currency of the amount"))
  .option("--key <key>", "an idempotency key: however often it is run with this one, it enters one expense")
  .action(async ({ key = randomUUID(), ...options }: Options & Mandatory & { key?: string }): Promise<void> => {
    const { date, amount, vendor, currency } = options;
    const body = { ...bodyOf(options), date, amount_cents: amount, vendor, currency };
    const expense = await connect(options)
      .call(addExpenseOperation, {}, body, key)
      .catch((error: Error) => {
        if (!(error instanceof NoAnswer)) throw error;
        throw new Error(`${error.message}. It may have been entered. Run the command again with --key ${key}`);
      });
    showChange(options, expense, expenseTable([expense]));
  });

export const editExpense = withFields(booksCommand("edit-expense"), "option")
  .description("set fields of an expense, whatever its documents say")
  .argument("<id>", "the expense")
  .action(async (id: string, options: Options): Promise<void> => {
    const expense = await connect(options).call(editExpenseOperation, { id }, bodyOf(options));
    showChange(options, expense, expenseTable([expense]));
  });

export const categorise = booksCommand("categorise")
  .alias("categorize")
  .description("give many expenses one category")
  .argument("<category>")
  .argument("[ids...]", "the expenses")
  .option("--vendor <name>", "all the expenses of this vendor")
  .action(async (category: string, ids: string[], options: Options): Promise<void> => {
    const body = { category, vendor: options.vendor, expense_ids: ids.length > 0 ? ids : undefined };
    const result = await connect(options).call(categoriseExpenses, {}, body);
    const left = result.left_in_closed_months > 0 ? `, and left ${result.left_in_closed_months} in closed months` : "";
    showChange(options, result, [`Changed ${counted(result.changed, "expense")}${left}.`]);
  });

export const itemise = booksCommand("itemise")
  .alias("itemize")
  .description("split an expense into lines that sum to it")
  .argument("<id>", "the expense")
  .requiredOption("--line <amount:category[:description]>", "once for each line", toLines)
  .action(async (id: string, options: Options & { line: NewLineItem[] }): Promise<void> => {
    const result = await connect(options).call(itemiseExpense, { id }, { line_items: options.line });
    showChange(options, result, expenseTable(result.line_items));
  });

export const unitemise = booksCommand("unitemise")
  .alias("unitemize")
  .description("take an expense's lines away")
  .argument("<id>", "the expense")
  .action(async (id: string, options: Options): Promise<void> => {
    const result = await connect(options).call(unitemiseExpense, { id });
    showChange(options, result, expenseTable([result.expense]));
  });

export const voidCommand = booksCommand("void")
  .description("take an expense, or a personal or mistaken upload, out of the books")
  .argument("<id>", "an expense (exp_...) or a document (doc_...)")
  .option("--reason <text>", "why")
  .action(async (id: string, options: Options): Promise<void> => {
    const [api, body] = [connect(options), { reason: options.reason }];
    if (id.startsWith("doc_")) {
      const document = await api.call(voidDocument, { id }, body);
      return show(options, document, [`Voided ${document.name}. To bring it back: mazda retry ${id}`]);
    }
    const expense = await api.call(voidExpense, { id }, body);
    showChange(options, expense, expenseTable([expense]));
  });

export const unvoid = booksCommand("unvoid")
  .description("count a voided expense again")
  .argument("<id>", "the expense")
  .action(async (id: string, options: Options): Promise<void> => {
    const expense = await connect(options).call(unvoidExpense, { id });
    showChange(options, expense, expenseTable([expense]));
  });
