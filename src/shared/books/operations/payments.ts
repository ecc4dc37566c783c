import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { pageOf } from "../../core/page.ts";
import { Flow } from "../../finance/contracts/statement.ts";
import { Changed } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import { BankRow, BankRowQuery, Expense, Leaving, Paying, RowSplit } from "../contracts/expenses.ts";
import { Learned, Remembering } from "../contracts/lessons.ts";
import { Resolution, ReviewNote } from "../contracts/review-notes.ts";

export const listDeposits = operation({
  route: "GET /v1/deposits",
  summary: "Money in, other than refunds and transfers",
  roles: READERS,
  query: BankRowQuery.omit({ flow: true }).extend(EntityQuery.shape),
  output: pageOf(BankRow),
  replies: { 200: "A page of rows, each once" },
});

export const listTransfers = operation({
  route: "GET /v1/transfers",
  summary: "Card payments and transfers between the entity's own accounts",
  roles: READERS,
  query: BankRowQuery.omit({ flow: true }).extend(EntityQuery.shape),
  output: pageOf(BankRow),
  replies: { 200: "A page of rows, each once" },
});

export const listRows = operation({
  route: "GET /v1/rows",
  summary: "The rows of every account, each with the parts that explain it",
  roles: READERS,
  query: BankRowQuery.extend(EntityQuery.shape),
  output: pageOf(BankRow),
  replies: { 200: "A page of rows, each once" },
});

export const getRow = operation({
  route: "GET /v1/rows/{id}",
  summary: "A row; the id may also be that of its expense",
  roles: READERS,
  query: EntityQuery,
  output: BankRow,
  replies: { 200: "The row" },
});

export const splitRow = operation({
  route: "POST /v1/rows/{id}/split",
  summary: "Explain a row in parts: expense, income with its category, giver and fund, transfer or unsorted",
  roles: ["treasurer"],
  query: EntityQuery,
  input: RowSplit,
  output: BankRow.extend(Changed.shape),
  replies: { 200: "The row" },
});

export const payExpense = operation({
  route: "POST /v1/expenses/{id}/pay",
  summary: "Pay a bill or a receipt, in whole or in part, with a row or a part of one",
  roles: ["treasurer"],
  query: EntityQuery,
  input: Paying,
  output: Expense.extend(Changed.shape),
  replies: { 200: "The expense" },
});

export const reclassifyRow = operation({
  route: "POST /v1/rows/{id}/reclassify",
  summary: "Say what a bank row is, and so what later ones like it are; the id may also be that of its expense",
  description:
    "The lesson goes by the row's wording without its dates and references, but with an account's last digits. A check, or a text that names nobody, teaches nothing. A row that has a receipt is an expense, whatever a lesson says.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ flow: Flow, ...Remembering.shape }),
  output: BankRow.extend(Changed.shape).extend(Learned.shape),
  replies: { 200: "The row" },
});

export const resolveReviewNote = operation({
  route: "POST /v1/review-notes/{id}/resolve",
  summary: "Dismiss a note, choose one of its candidates, or prefer its other reference",
  description:
    "`choose` says that they are the same money, and `dismiss` that each counts. On `possible_repeat`, `choose` voids the earlier row. On `new_rules`, which shows what the present rules would change in the books of release 0.1.0, `choose` makes the change and `dismiss` keeps the figures; if the books have moved on, nothing changes and the reply is a new note.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: Resolution,
  output: ReviewNote.extend(Changed.shape),
  replies: { 200: "The resolved note" },
});

export const matchExpenses = operation({
  route: "POST /v1/expenses/{id}/match",
  summary: "Make two expenses one",
  description: "The one expense has the bank's amount and the older id.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ expense_id: z.string() }),
  output: Expense.extend(Changed.shape),
  replies: { 200: "The one expense" },
});

export const unmatchExpense = operation({
  route: "POST /v1/expenses/{id}/unmatch",
  summary: "Undo a match for good: take a document off the expense, by default its payment",
  roles: ["treasurer"],
  query: EntityQuery,
  input: Leaving,
  optional: true,
  output: Changed.extend({ expenses: z.array(Expense) }),
  replies: { 200: "The expenses that result" },
});

export const settleExpenses = operation({
  route: "POST /v1/expenses/{id}/settle",
  summary: "Settle several receipts with this payment, as in a reimbursement",
  description: "The receipts must add up to the payment. Each stays an expense of its own.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ expense_ids: z.array(z.string()).min(1).max(500) }),
  output: Expense.extend(Changed.shape),
  replies: { 200: "The first of the expenses that it pays" },
});

export const markExpensePaid = operation({
  route: "POST /v1/expenses/{id}/paid",
  summary: "Mark a receipt as paid in cash, so that it waits for no bank row",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({
    paid: z.boolean().optional(),
    account: z.string().min(1).max(200).optional().describe("The petty cash or the person that paid it"),
  }),
  optional: true,
  output: Expense.extend(Changed.shape),
  replies: { 200: "The expense" },
});
