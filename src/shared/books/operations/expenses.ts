import { z } from "zod";
import { KeyHeader } from "../../core/idempotency.ts";
import { operation, READERS } from "../../core/operation.ts";
import { pageOf } from "../../core/page.ts";
import {
  Categorised,
  Categorising,
  Changed,
  ExpenseEdit,
  HistoryEntry,
  HistoryQuery,
  MAX_LINE_ITEMS,
  NewExpense,
  NewLineItem,
  Reason,
} from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import { Expense, ExpenseQuery } from "../contracts/expenses.ts";
import { Learned } from "../contracts/lessons.ts";
import { ReviewNote, ReviewNoteQuery } from "../contracts/review-notes.ts";

const Itemised = Changed.extend({ expense: Expense, line_items: z.array(Expense) });
const Lines = z.strictObject({ line_items: z.array(NewLineItem).min(1).max(MAX_LINE_ITEMS) });

export const addExpense = operation({
  route: "POST /v1/expenses",
  replyNotKept: true,
  summary: "Enter an expense by hand; it is matched to a bank row like a receipt",
  roles: ["treasurer"],
  query: EntityQuery,
  headers: KeyHeader,
  input: NewExpense,
  output: Expense.extend(Changed.shape).extend(Learned.shape),
  replies: { 201: "The expense" },
});

export const editExpense = operation({
  route: "PATCH /v1/expenses/{id}",
  summary: "Set fields of an expense; a category or a vendor is also a lesson for later ones like it",
  description:
    "An edit changes how the expense counts, and not what its documents say. It outlasts later documents and new readings, unless a correction gives that very field another value, or a row is read again with another amount. When two expenses become one, the later edit of each field stands. When a receipt is unmatched, the edit goes with the receipt. When a row turns out to pay several purchases, its category goes to each that a person gave none.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: ExpenseEdit,
  output: Expense.extend(Changed.shape).extend(Learned.shape),
  replies: { 200: "The expense" },
});

export const categoriseExpenses = operation({
  route: "POST /v1/expenses/categorise",
  summary: "Give many expenses one category, as one change",
  roles: ["treasurer"],
  query: EntityQuery,
  input: Categorising,
  output: Categorised.extend(Changed.shape),
  replies: { 200: "How many changed" },
});

export const voidExpense = operation({
  route: "POST /v1/expenses/{id}/void",
  summary: "Take an expense out of every total",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ reason: Reason.optional() }),
  output: Expense.extend(Changed.shape),
  replies: { 200: "The expense" },
});

export const unvoidExpense = operation({
  route: "POST /v1/expenses/{id}/unvoid",
  summary: "Count a voided expense again",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Expense.extend(Changed.shape),
  replies: { 200: "The expense" },
});

export const itemiseExpense = operation({
  route: "PUT /v1/expenses/{id}/line-items",
  summary: "Itemise an expense into lines that sum to it",
  description:
    'Lines take their parent\'s date, vendor and status, and teach nothing. If its amount changes later, the difference goes on a line called "Not itemised". Lines follow their money when expenses are joined or parted.',
  roles: ["treasurer"],
  query: EntityQuery,
  input: Lines,
  output: Itemised,
  replies: { 200: "The parent and its lines" },
});

export const unitemiseExpense = operation({
  route: "DELETE /v1/expenses/{id}/line-items",
  summary: "Take its lines away, so that it stands alone again",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Itemised,
  replies: { 200: "The expense" },
});

export const listExpenses = operation({
  route: "GET /v1/expenses",
  summary: "The expenses, in the order of their posting",
  roles: READERS,
  query: ExpenseQuery.extend(EntityQuery.shape),
  output: pageOf(Expense),
  replies: { 200: "A page of expenses" },
});

export const getExpense = operation({
  route: "GET /v1/expenses/{id}",
  summary: "One expense",
  roles: READERS,
  query: EntityQuery,
  output: Expense,
  replies: { 200: "The expense, or the one that it was merged into" },
});

export const listReviewNotes = operation({
  route: "GET /v1/review-notes",
  summary: "What a person should look at in the books, oldest first",
  roles: READERS,
  query: ReviewNoteQuery.extend(EntityQuery.shape),
  output: pageOf(ReviewNote),
  replies: { 200: "A page of notes" },
});

const Undone = Changed.extend({ undone: z.string(), action: z.string(), summary: z.string() });

export const listHistory = operation({
  route: "GET /v1/history",
  summary: "Every change to the books, newest first",
  roles: READERS,
  query: HistoryQuery.extend(EntityQuery.shape),
  output: pageOf(HistoryEntry),
  replies: { 200: "A page of changes" },
});

export const undoChange = operation({
  route: "POST /v1/history/{id}/undo",
  summary: "Undo a person's change, whole or not at all",
  description:
    "It is 409 if the change touches a closed month, if its rows have changed since, or if it made a vendor or a category that is now in use. Posting, correcting or voiding a document, closing or reopening a month, and matching or sorting done in release 0.1.0 have no undo: make the opposite change.",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Undone,
  replies: { 200: "The undo, which is a change too" },
});
