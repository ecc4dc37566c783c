import { Argument, type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import type { Changed } from "../../../shared/books/contracts/editing.ts";
import { type BankRow, type Expense, PartKind } from "../../../shared/books/contracts/expenses.ts";
import type { Resolution } from "../../../shared/books/contracts/review-notes.ts";
import {
  getRow,
  listRows,
  markExpensePaid,
  matchExpenses,
  payExpense,
  reclassifyRow,
  resolveReviewNote,
  settleExpenses,
  splitRow,
  unmatchExpense,
} from "../../../shared/books/operations/payments.ts";
import { formatCents } from "../../../shared/core/money.ts";
import { Flow } from "../../../shared/finance/contracts/statement.ts";
import { connect } from "../../connect.ts";
import { booksCommand, EARLIER, type OptionsOf, REMEMBER, type ServerOptions, toCents } from "../../options.ts";
import { columns, money, showChange, showList } from "../../output.ts";
import { expenseTable } from "./editing.ts";

type Choice = OptionsOf<typeof resolve>;

function toResolution({ dismiss, preferOther, choose }: Choice): Resolution | null {
  if (choose) return { action: "choose", expense_ids: choose === true ? [] : choose };
  return preferOther ? { action: "prefer_other" } : dismiss ? { action: "dismiss" } : null;
}

function showExpense(options: ServerOptions, expense: Expense & Changed): void {
  const owed = expense.owed_cents > 0 ? [`Still owed: ${formatCents(expense.owed_cents)} ${expense.currency}`] : [];
  showChange(options, expense, [...expenseTable([expense]), ...owed]);
}

const resolve = booksCommand("resolve")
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
  .action(async (id, options, command: CommandUnknownOpts): Promise<void> => {
    const resolution = toResolution(options) ?? command.error("error: give --choose, --prefer-other or --dismiss");
    const note = await connect(options).call(resolveReviewNote, { id }, resolution);
    showChange(options, note, [`Resolved ${note.id}.`]);
  });

const match = booksCommand("match")
  .description("make two expenses one, such as a receipt and its bank row")
  .argument("<id>", "an expense")
  .argument("<other>", "the other")
  .action(async (id, expense_id, options) =>
    showExpense(options, await connect(options).call(matchExpenses, { id }, { expense_id })),
  );

const unmatch = booksCommand("unmatch")
  .description("part a wrong match for good")
  .argument("<id>", "the expense")
  .option("--document <id>", "the document to take off (default: the payment)")
  .addOption(new Option("--row <id>", "one of several payments to take off").conflicts("document"))
  .action(async (id, options): Promise<void> => {
    const body = { document_id: options.document, row_id: options.row };
    const parted = await connect(options).call(unmatchExpense, { id }, body);
    showChange(options, parted, expenseTable(parted.expenses));
  });

const pay = booksCommand("pay")
  .description("pay a bill or a receipt, in whole or in part, with a bank row")
  .argument("<id>", "the bill's or the receipt's expense")
  .argument("<row>", "a row from `mazda rows`, or the expense that has it")
  .option("--amount <amount>", "how much of the row (default: as much as it can pay)", toCents)
  .action(async (id, row_id, options) =>
    showExpense(options, await connect(options).call(payExpense, { id }, { row_id, amount_cents: options.amount })),
  );

const settle = booksCommand("settle")
  .description("settle several receipts with one payment, as in a reimbursement")
  .argument("<payment>", "the bank row, or the expense that has it")
  .argument("<receipts...>", "the receipts' expenses")
  .action(async (id, expense_ids, options) =>
    showExpense(options, await connect(options).call(settleExpenses, { id }, { expense_ids })),
  );

const markPaid = booksCommand("mark-paid")
  .description("mark a receipt as paid in cash, so that it waits for no bank row")
  .argument("<id>", "the expense")
  .option("--from <account>", "the petty cash or the person that paid it")
  .option("--unpaid", "let it wait for a bank row again")
  .action(async (id, options) =>
    showExpense(
      options,
      await connect(options).call(markExpensePaid, { id }, { paid: !options.unpaid, account: options.from }),
    ),
  );

const ROW = "a row from `mazda rows`, or the expense that has it";

const partsOf = ({ parts }: BankRow): string =>
  parts.map(({ kind, amount_cents }) => (parts.length > 1 ? `${kind} ${formatCents(amount_cents)}` : kind)).join(", ");

function rowTable(items: BankRow[]): string[] {
  const rows = items.map((row) => [row.date, money(row), row.description, row.account ?? "-", partsOf(row), row.id]);
  return columns([["DATE", "AMOUNT", "DESCRIPTION", "ACCOUNT", "IT IS", "ID"], ...rows], [1]);
}

const rows = booksCommand("rows")
  .description("list the bank's rows by date, each with what it is")
  .option("--month <month>", "as YYYY-MM")
  .option("--account <key>", "a key from `mazda accounts`")
  .addOption(new Option("--flow <flow>", "only those of this kind").choices(Flow.options))
  .action(async (options): Promise<void> => {
    const { month, account, flow } = options;
    const items = await connect(options).list(listRows, { month, account, flow });
    items.sort((one, other) => one.date.localeCompare(other.date));
    showList(options, items, rowTable(items), "There are no rows to list.");
  });

const markRow = booksCommand("mark-row")
  .description("say what a bank row is")
  .argument("<id>", ROW)
  .addArgument(new Argument("<flow>", "what it is").choices(Flow.options))
  .option(...REMEMBER)
  .option(...EARLIER)
  .action(async (id, flow, options): Promise<void> => {
    const row = await connect(options).call(
      reclassifyRow,
      { id },
      { flow, remember: options.remember, earlier: options.earlier },
    );
    const now = row.flow === "unsorted" ? "unsorted, and in no total" : `a ${row.flow}`;
    showChange(options, row, [`${row.description}, ${row.date}, is ${now}.`]);
  });

const splitRowCommand = booksCommand("split-row")
  .description("explain a bank row in parts that add up to it; a part that goes the other way is negative")
  .argument("<id>", ROW)
  .option("--expense <amount>", "spent, or refunded", toCents)
  .option("--income <amount>", "received, or taken back", toCents)
  .option("--transfer <amount>", "moved between your own accounts, or taken as cash", toCents)
  .option("--unsorted <amount>", "not known yet", toCents)
  .action(async (id, options, command: CommandUnknownOpts): Promise<void> => {
    const kinds = PartKind.options.filter((kind) => options[kind] !== undefined);
    if (kinds.length === 0) command.error("error: give the parts, such as --expense 30.00 --transfer 20.00");
    const api = connect(options);
    const sign = (await api.call(getRow, { id })).amount_cents < 0 ? -1 : 1;
    const parts = kinds.map((kind) => ({ kind, amount_cents: sign * (options[kind] ?? 0) }));
    const row = await api.call(splitRow, { id }, { parts });
    showChange(options, row, rowTable([row]));
  });

export const commands = [resolve, match, unmatch, pay, settle, markPaid, rows, markRow, splitRowCommand];
