import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { DateOrder } from "../../../src/shared/core/time.ts";
import type { FunctionalClass } from "../../../src/shared/finance/contracts/directory.ts";
import type { Split } from "../../../src/shared/loop/contracts/case.ts";

/** It has exactly one row. */
export const settings = sqliteTable("settings", {
  id: integer().primaryKey(),
  date_order: text().$type<DateOrder>(),
  currency: text().notNull(),
});

export const categories = sqliteTable("categories", {
  seq: integer().primaryKey(),
  key: text().notNull(),
  name: text().notNull(),
  parent: text(),
  /** Null for a group. */
  functional_class: text().$type<FunctionalClass>(),
});

/** A later fact about a subject overrules an earlier one, which stays, since the train directory may still need it. */
export const vendorFacts = sqliteTable("vendor_facts", {
  seq: integer().primaryKey(),
  /** A `merged_key` is the key of a vendor that was merged into this one. */
  fact: text({ enum: ["name", "alias", "category", "merged_key"] }).notNull(),
  subject: text().notNull(),
  vendor_key: text().notNull(),
  value: text().notNull(),
  teacher: text().$type<Split | "operator">().notNull(),
  document_id: text(),
});

export const printedNames = sqliteTable("printed_names", {
  seq: integer().primaryKey(),
  printed: text().notNull(),
  indexed: integer({ mode: "boolean" }).notNull().default(false),
});

export const printedNameKeys = sqliteTable(
  "printed_name_keys",
  { key: text().notNull(), name_seq: integer().notNull() },
  ({ key, name_seq }) => [primaryKey({ columns: [key, name_seq] })],
);
