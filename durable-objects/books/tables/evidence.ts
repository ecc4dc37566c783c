import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ReferenceField } from "../../../src/shared/books/contracts/expenses.ts";
import type { ReviewNote } from "../../../src/shared/books/contracts/review-notes.ts";
import type { ReceiptMarks } from "../../../src/shared/finance/contracts/marks.ts";
import type { Flow } from "../../../src/shared/finance/contracts/statement.ts";
import type { ClaimKind, Decisions, Side } from "../../../src/shared/finance/matching/claims.ts";

export type Vouchable = "date" | "amount_cents" | "currency" | "vendor_key" | "category" | "description";

type Decided = Decisions & {
  description?: string;
  /** It is from before the present rules, and matching leaves it as it is. True once a person has been asked. */
  kept?: true | "untried";
};

/** What one document says about one movement of money. `Claim` describes the columns that matching reads. */
export const evidence = sqliteTable("evidence", {
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  /** Null for an entry, which a person typed or imported. */
  document_id: text(),
  kind: text().$type<ClaimKind>().notNull(),
  unit_id: text().notNull(),
  /** Null for a deposit, a transfer, and a ledger entry that waits. */
  expense_id: text(),
  /** The expense that began with this evidence. It has that id again whenever it stands alone. */
  home_id: text(),
  /** What exact matching made it part of; null until it is placed. */
  match_id: text(),
  /** `exact`: there is nothing to allocate. `payee`: it is allocated, by its payee or by a person. */
  settled: text().$type<"exact" | "payee">(),
  /** The order of linking within the expense. */
  position: integer().notNull(),
  date: text().notNull(),
  posted_date: text(),
  amount_cents: integer().notNull(),
  currency: text().notNull(),
  vendor: text(),
  vendor_key: text(),
  category: text(),
  description: text(),
  line: integer(),
  /** The field that a reference fills. */
  field: text().$type<ReferenceField>(),
  account: text(),
  bank_id: text(),
  check_number: text(),
  worded_flow: text().$type<Flow>(),
  /** What a row is in the books. */
  flow: text().$type<Flow>(),
  marks: text({ mode: "json" }).$type<ReceiptMarks>().notNull(),
  /** The fields that a person set, each with a number that is greater the later it was set. */
  vouched: text({ mode: "json" }).$type<Partial<Record<Vouchable, number>>>().notNull(),
  decided: text({ mode: "json" }).$type<Decided>().notNull(),
  // These three are worked out at each write, for the indexes alone.
  side: text().$type<Side>().notNull(),
  payee: text(),
  may_repay: integer({ mode: "boolean" }).notNull().default(false),
});

export const reviewNotes = sqliteTable("review_notes", {
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  kind: text().$type<ReviewNote["kind"]>().notNull(),
  status: text().$type<ReviewNote["status"]>().notNull(),
  detail: text().notNull(),
  document_id: text(),
  other_document_id: text(),
  created_at: text().notNull(),
  /** The same for the same cause. */
  key: text().notNull(),
  /** The ids of the evidence on either side of a doubt, as JSON. */
  subjects: text().notNull(),
  candidates: text().notNull(),
});
