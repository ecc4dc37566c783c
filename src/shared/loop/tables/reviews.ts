import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Check } from "../../core/verdict.ts";
import type { Review, ReviewVerdict } from "../contracts/reviews.ts";

export const reviews = sqliteTable(
  "reviews",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    subject: text().notNull(),
    run_id: text(),
    revision_id: text(),
    verdict: text().$type<ReviewVerdict>().notNull(),
    outcome: text().$type<Review["outcome"]>(),
    summary: text().notNull(),
    checks: text({ mode: "json" }).$type<Check[]>().notNull(),
    coaching: text({ mode: "json" }).$type<string[]>().notNull(),
    attempt: integer().notNull(),
    next_attempt: integer(),
    reviewed_at: text().notNull(),
  },
  (table) => [index("reviews_by_subject").on(table.subject), index("reviews_by_verdict").on(table.verdict)],
);

export const owedReviews = sqliteTable(
  "owed_reviews",
  {
    seq: integer().primaryKey(),
    /** A run's id, or a document's. */
    id: text().notNull().unique(),
    turn: integer().notNull().default(0),
    /** 0 for at once. */
    due_at: integer().notNull().default(0),
    /** Why it could not be made, and is set aside until `due_at`. */
    failure: text(),
  },
  (table) => [index("owed_reviews_due").on(table.due_at)],
);
