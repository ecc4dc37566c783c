import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A job's row is deleted when it is done, so the table stays small enough to scan. */
export const jobs = sqliteTable("jobs", {
  id: text().primaryKey(),
  kind: text().notNull(),
  payload: text({ mode: "json" }),
  status: text({ enum: ["queued", "running", "failed"] }).notNull(),
  reason: text(),
  /** It was added again while it ran. */
  rerun: integer({ mode: "boolean" }).notNull().default(false),
  /** It waits for a person or for configuration, or for long, and so is not pending. */
  parked: integer({ mode: "boolean" }).notNull().default(false),
  lease: text(),
  attempts: integer().notNull().default(0),
  next_attempt_at: integer().notNull(),
});
