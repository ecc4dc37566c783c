import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Evidence } from "../evidence.ts";

export const lineItems = sqliteTable("line_items", {
  seq: integer().primaryKey(),
  id: text().notNull(),
  parent_id: text().notNull(),
  amount_cents: integer().notNull(),
  category: text(),
  description: text(),
});

export const closedMonths = sqliteTable("closed_months", {
  month: text().primaryKey(),
  at: text().notNull(),
  actor: text().notNull(),
  reason: text(),
});

/** Evidence of a withdrawn document on which a person had set something. */
export const setAside = sqliteTable("set_aside", {
  seq: integer().primaryKey(),
  document_id: text().notNull(),
  evidence: text({ mode: "json" }).$type<Evidence>().notNull(),
  /** Its expense was. */
  voided: integer({ mode: "boolean" }).notNull(),
});

export const postedActions = sqliteTable("_posted_actions", {
  id: text().primaryKey(),
  /** Null when the action was reversed before it was posted. */
  expense_id: text(),
  /** Null when the books were not changed. */
  change_id: text(),
  was: text(),
  category: text(),
  reversed: integer({ mode: "boolean" }).notNull().default(false),
  /** The change that reversed it. */
  reversal_id: text(),
});
