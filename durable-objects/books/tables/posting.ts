import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { DateOrder } from "../../../src/shared/core/time.ts";
import type { LayoutAnswer } from "../../../src/shared/finance/contracts/statement.ts";
import type { Split } from "../../../src/shared/loop/contracts/case.ts";

export const layouts = sqliteTable("layouts", {
  layout: text().primaryKey(),
  answer: text({ mode: "json" }).$type<LayoutAnswer>().notNull(),
});

export const evidenceClues = sqliteTable(
  "evidence_clues",
  { amount_cents: integer().notNull(), clue: text().notNull(), date: text().notNull(), evidence_id: text().notNull() },
  ({ amount_cents, clue, date, evidence_id }) => [primaryKey({ columns: [amount_cents, clue, date, evidence_id] })],
);

export const corrections = sqliteTable("corrections", {
  document_id: text().primaryKey(),
  split: text().$type<Split>(),
  latest: text().notNull(),
});

export const dateWitnesses = sqliteTable("_date_witnesses", {
  seq: integer().primaryKey(),
  document_id: text().notNull(),
  source: text(),
  currency: text().notNull(),
  shown: text().$type<DateOrder>().notNull(),
  answered: integer({ mode: "boolean" }).notNull(),
});

export const readings = sqliteTable("_readings", {
  document_id: text().primaryKey(),
  source: text(),
  currency: text().notNull(),
  assumed: text().$type<DateOrder | "open">(),
  layout: text(),
  remembered: text({ mode: "json" }).$type<LayoutAnswer>().notNull(),
  taught: text({ mode: "json" }).$type<LayoutAnswer>(),
  at: text().notNull(),
});
