import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ExpenseRole, ExpenseStatus, PartKind } from "../../../src/shared/books/contracts/expenses.ts";

/** The books are the rows where `merged_into` is null and `voided` is 0. */
export const expenses = sqliteTable("expenses", {
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  /** An expense that has lost all its evidence, and has become no other, is merged into itself. */
  merged_into: text(),
  date: text().notNull(),
  amount_cents: integer().notNull(),
  currency: text().notNull(),
  description: text().notNull(),
  vendor: text(),
  vendor_key: text(),
  category: text(),
  status: text().$type<ExpenseStatus>().notNull(),
  role: text().$type<ExpenseRole>().notNull(),
  receipt_url: text(),
  document_url: text(),
  scanned_statement_url: text(),
  moms_ledger: text(),
  voided: integer().$type<0 | 1>().notNull().default(0),
  owed_cents: integer().notNull().default(0),
  /** Paid in cash or with a gift card. Unless a person re-priced it, the amount is this, what is owed and its parts. */
  unbanked_cents: integer().notNull().default(0),
});

/**
 * The parts of each row that is split or allocated. Any other row is one part, of its own flow.
 * Money spent is positive here, as in the evidence.
 */
export const parts = sqliteTable(
  "parts",
  {
    unit_id: text().notNull(),
    position: integer().notNull(),
    kind: text().$type<PartKind>().notNull(),
    amount_cents: integer().notNull(),
    expense_id: text(),
    /** The unit of the purchase that it pays, or at which it was taken as cash back. */
    bill_id: text(),
    /** 1 where the expense is what its payments come to, and not the purchase's own total. */
    final: integer().$type<0 | 1>().notNull(),
  },
  ({ unit_id, position }) => [primaryKey({ columns: [unit_id, position] })],
);
