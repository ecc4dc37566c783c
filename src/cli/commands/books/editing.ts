import { randomUUID } from "node:crypto";
import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { NewLineItem } from "../../../shared/books/contracts/editing.ts";
import type { Expense } from "../../../shared/books/contracts/expenses.ts";
import {
  addExpense,
  categoriseExpenses,
  editExpense,
  itemiseExpense,
  listHistory,
  undoChange,
  unitemiseExpense,
  unvoidExpense,
  voidExpense,
} from "../../../shared/books/operations/expenses.ts";
import { counted } from "../../../shared/core/wording.ts";
import { voidDocument } from "../../../shared/documents/operations/documents.ts";
import { NoAnswer } from "../../api.ts";
import { connect } from "../../connect.ts";
import { booksCommand, currencyOption, EARLIER, lifted, REMEMBER, toCents, toDate } from "../../options.ts";
import { columns, money, show, showChange } from "../../output.ts";

function expenseRow(expense: Expense): string[] {
  return [expense.date, money(expense), expense.description, expense.category ?? "-", expense.id];
}

export const expenseTable = (items: Expense[]): string[] => columns(items.map(expenseRow), [1]);

const DATE = ["--date <date>", "as YYYY-MM-DD", toDate] as const;
const AMOUNT = ["--amount <amount>", "such as 12.50; negative for a refund", toCents] as const;
const VENDOR = ["--vendor <name>", "who was paid"] as const;
const CATEGORY = ["--category <key>", "a key from `mazda categories`"] as const;
const FUND = ["--fund <key>", "a fund or a program from `mazda funds`"] as const;
const DESCRIPTION = ["--description <text>", "what for"] as const;

function toLines(text: string, earlier: NewLineItem[] = []): NewLineItem[] {
  const [amount = "", category, ...rest] = text.split(":");
  if (!category) throw new InvalidArgumentError("Expected AMOUNT:CATEGORY or AMOUNT:CATEGORY:DESCRIPTION.");
  return [...earlier, { amount_cents: toCents(amount), category, description: rest.join(":") || undefined }];
}

const addExpenseCommand = booksCommand("add-expense")
  .requiredOption(...DATE)
  .requiredOption(...AMOUNT)
  .requiredOption(...VENDOR)
  .option(...CATEGORY)
  .option(...DESCRIPTION)
  .option(...FUND)
  .option(...REMEMBER)
  .description("enter an expense that has no document")
  .addOption(currencyOption("the currency of the amount"))
  .option("--key <key>", "an idempotency key: however often it is run with this one, it enters one expense")
  .action(async ({ key = randomUUID(), ...options }): Promise<void> => {
    const { date, amount, vendor, category, description, currency, remember } = options;
    const body = { date, amount_cents: amount, vendor, category, description, currency, remember, fund: options.fund };
    const expense = await connect(options)
      .call(addExpense, {}, body, key)
      .catch((error: Error) => {
        if (!(error instanceof NoAnswer)) throw error;
        throw new Error(`${error.message}. It may have been entered. Run the command again with --key ${key}`);
      });
    showChange(options, expense, expenseTable([expense]));
  });

const editExpenseCommand = booksCommand("edit-expense")
  .option(...DATE)
  .option(...AMOUNT)
  .option(...VENDOR)
  .option(...CATEGORY)
  .option(...DESCRIPTION)
  .option(...FUND)
  .option("--no-fund", "it is in no fund")
  .option(...REMEMBER)
  .option(...EARLIER)
  .description("set fields of an expense, whatever its documents say")
  .argument("<id>", "the expense")
  .action(async (id, options): Promise<void> => {
    const { date, amount, vendor, category, description, remember, earlier } = options;
    const body = {
      date,
      amount_cents: amount,
      vendor,
      category,
      description,
      remember,
      earlier,
      fund: lifted(options.fund),
    };
    const expense = await connect(options).call(editExpense, { id }, body);
    showChange(options, expense, expenseTable([expense]));
  });

const categorise = booksCommand("categorise")
  .alias("categorize")
  .description("give many expenses one category")
  .argument("<category>")
  .argument("[ids...]", "the expenses")
  .option("--vendor <name>", "all the expenses of this vendor")
  .option(...REMEMBER)
  .option(...EARLIER)
  .action(async (category, ids, options): Promise<void> => {
    const { vendor, remember, earlier } = options;
    const body = { category, vendor, remember, earlier, expense_ids: ids.length > 0 ? ids : undefined };
    const result = await connect(options).call(categoriseExpenses, {}, body);
    const left = result.left_in_closed_months > 0 ? `, and left ${result.left_in_closed_months} in closed months` : "";
    showChange(options, result, [`Changed ${counted(result.changed, "expense")}${left}.`]);
  });

const itemise = booksCommand("itemise")
  .alias("itemize")
  .description("split an expense into lines that sum to it")
  .argument("<id>", "the expense")
  .requiredOption("--line <amount:category[:description]>", "once for each line", toLines)
  .action(async (id, options): Promise<void> => {
    const result = await connect(options).call(itemiseExpense, { id }, { line_items: options.line });
    showChange(options, result, expenseTable(result.line_items));
  });

const unitemise = booksCommand("unitemise")
  .alias("unitemize")
  .description("take an expense's lines away")
  .argument("<id>", "the expense")
  .action(async (id, options): Promise<void> => {
    const result = await connect(options).call(unitemiseExpense, { id });
    showChange(options, result, expenseTable([result.expense]));
  });

const voidCommand = booksCommand("void")
  .description("take an expense, or a personal or mistaken upload, out of the books")
  .argument("<id>", "an expense (exp_...) or a document (doc_...)")
  .option("--reason <text>", "why")
  .action(async (id, options): Promise<void> => {
    const [api, body] = [connect(options), { reason: options.reason }];
    if (id.startsWith("doc_")) {
      const document = await api.call(voidDocument, { id }, body);
      return show(options, document, [`Voided ${document.name}. To bring it back: mazda retry ${id}`]);
    }
    const expense = await api.call(voidExpense, { id }, body);
    showChange(options, expense, expenseTable([expense]));
  });

const unvoid = booksCommand("unvoid")
  .description("count a voided expense again")
  .argument("<id>", "the expense")
  .action(async (id, options): Promise<void> => {
    const expense = await connect(options).call(unvoidExpense, { id });
    showChange(options, expense, expenseTable([expense]));
  });

const history = booksCommand("history")
  .description("list the latest changes to the books")
  .argument("[expense]", "only those to this expense")
  .option("--limit <number>", "how many, up to 1000", "30")
  .action(async (expense_id, options): Promise<void> => {
    const page = await connect(options).call(listHistory, { expense_id, limit: options.limit });
    const rows = page.items.map(({ id, at, actor, summary, undone_by }) => [
      id,
      at.slice(0, 16).replace("T", " "),
      actor,
      undone_by ? `${summary} (undone)` : summary,
    ]);
    show(options, page, rows.length === 0 ? ["No changes."] : columns([["ID", "WHEN (UTC)", "WHO", "WHAT"], ...rows]));
  });

const undo = booksCommand("undo")
  .description("take back a change")
  .argument("<change>", "its id, from `mazda history`")
  .action(async (id, options): Promise<void> => {
    const result = await connect(options).call(undoChange, { id });
    showChange(options, result, [result.summary]);
  });

export const commands = [
  addExpenseCommand,
  editExpenseCommand,
  categorise,
  itemise,
  unitemise,
  voidCommand,
  unvoid,
  history,
  undo,
];
