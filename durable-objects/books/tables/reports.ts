import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Referenced } from "../../../src/shared/books/contracts/exchange.ts";
import type { Snapshot } from "../../../src/shared/books/contracts/warehouse.ts";

export const snapshots = sqliteTable("_snapshots", {
  id: text().primaryKey(),
  current: integer({ mode: "boolean" }).notNull(),
  snapshot: text({ mode: "json" }).$type<Snapshot>().notNull(),
});

export const referenceAudits = sqliteTable("_reference_audits", {
  seq: integer().primaryKey(),
  started_at: text().notNull(),
  finished_at: text(),
  /** The last document that was checked. */
  after: text().notNull().default(""),
  documents_checked: integer().notNull().default(0),
});

export const referenceFindings = sqliteTable("_reference_findings", {
  audit: integer().notNull(),
  kind: text({ enum: ["dead", "shared"] }).notNull(),
  finding: text({ mode: "json" }).$type<Referenced>().notNull(),
});
