import { type Command, Option } from "commander";
import type { Changed } from "../../../shared/books/contracts/editing.ts";
import type { Expense } from "../../../shared/books/contracts/expenses.ts";
import type { Resolution } from "../../../shared/books/contracts/review-notes.ts";
import {
  markExpensePaid,
  matchExpenses,
  payExpense,
  resolveReviewNote,
  settleExpenses,
  unmatchExpense,
} from "../../../shared/books/operations/payments.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { showChange } from "../../change.ts";
import { connect } from "../../connect.ts";
import { booksCommand, type ServerOptions, toCents } from "../../options.ts";
import { expenseTable } from "./edit-expenses.ts";

type Choice = { dismiss?: boolean; preferOther?: boolean; choose?: true | string[] };

function toResolution({ dismiss, preferOther, choose }: Choice): Resolution | null {
  if (choose) return { action: "choose", expense_ids: choose === true ? [] : choose };
  return preferOther ? { action: "prefer_other" } : dismiss ? { action: "dismiss" } : null;
}

function showExpense(options: ServerOptions, expense: Expense & Changed): void {
  const owed = expense.owed_cents > 0 ? [`Still owed: ${formatCents(expense.owed_cents)} ${expense.currency}`] : [];
  showChange(options, expense, [...expenseTable([expense]), ...owed]);
}

export const resolve = booksCommand("resolve")
  .description("resolve a note on the books")
  .argument("<note>", "its id, as `mazda review` lists it")
  .addOption(new Option("--choose [ids...]", "it is the same money; name one from each side that has several"))
  .addOption(new Option("--prefer-other", "give the reference to the later document").conflicts("choose"))
  .addOption(
    new Option("--dismiss", "they are different, so count both; any other note is just closed").conflicts([
      "choose",
      "preferOther",
    ]),
  )
  .action(async (id: string, options: ServerOptions & Choice, command: Command): Promise<void> => {
    const resolution = toResolution(options) ?? command.error("error: give --choose, --prefer-other or --dismiss");
    const note = await connect(options).call(resolveReviewNote, { id }, resolution);
    showChange(options, note, [`Resolved ${note.id}.`]);
  });

export const match = booksCommand("match")
  .description("make two expenses one, such as a receipt and its bank row")
  .argument("<id>", "an expense")
  .argument("<other>", "the other")
  .action(async (id: string, expense_id: string, options: ServerOptions) =>
    showExpense(options, await connect(options).call(matchExpenses, { id }, { expense_id })),
  );

export const unmatch = booksCommand("unmatch")
  .description("part a wrong match for good")
  .argument("<id>", "the expense")
  .option("--document <id>", "the document to take off (default: the payment)")
  .addOption(new Option("--row <id>", "one of several payments to take off").conflicts("document"))
  .action(async (id: string, options: ServerOptions & { document?: string; row?: string }): Promise<void> => {
    const body = { document_id: options.document, row_id: options.row };
    const parted = await connect(options).call(unmatchExpense, { id }, body);
    showChange(options, parted, expenseTable(parted.expenses));
  });

export const pay = booksCommand("pay")
  .description("pay a bill or a receipt, in whole or in part, with a bank row")
  .argument("<id>", "the bill's or the receipt's expense")
  .argument("<row>", "a row from `mazda rows`, or the expense that has it")
  .option("--amount <amount>", "how much of the row (default: as much as it can pay)", toCents)
  .action(async (id: string, row_id: string, options: ServerOptions & { amount?: number }) =>
    showExpense(options, await connect(options).call(payExpense, { id }, { row_id, amount_cents: options.amount })),
  );

export const settle = booksCommand("settle")
  .description("settle several receipts with one payment, as in a reimbursement")
  .argument("<payment>", "the bank row, or the expense that has it")
  .argument("<receipts...>", "the receipts' expenses")
  .action(async (id: string, expense_ids: string[], options: ServerOptions) =>
    showExpense(options, await connect(options).call(settleExpenses, { id }, { expense_ids })),
  );

export const markPaid = booksCommand("mark-paid")
  .description("mark a receipt as paid in cash, so that it waits for no bank row")
  .argument("<id>", "the expense")
  .option("--from <account>", "the petty cash or the person that paid it")
  .option("--unpaid", "let it wait for a bank row again")
  .action(async (id: string, options: ServerOptions & { unpaid?: boolean; from?: string }) =>
    showExpense(
      options,
      await connect(options).call(markExpensePaid, { id }, { paid: !options.unpaid, account: options.from }),
    ),
  );
