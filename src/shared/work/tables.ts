import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { KeptReply } from "../core/idempotency.ts";
import type { DeliveryStatus, Notice } from "./contracts/notices.ts";
import type { Floors } from "./contracts/retention.ts";

export const audit = sqliteTable("audit", {
  seq: integer().primaryKey(),
  id: text().notNull().unique(),
  at: text().notNull(),
  actor: text().notNull(),
  action: text().notNull(),
  subject: text().notNull(),
  detail: text({ mode: "json" }),
});

export const idempotencyKeys = sqliteTable("idempotency_keys", {
  key: text().primaryKey(),
  request: text().notNull(),
  /** Tells the request that took the key from a repeat of it. */
  holder: text().notNull(),
  at: integer().notNull(),
  reply: text({ mode: "json" }).$type<KeptReply>(),
});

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

export const cronFirings = sqliteTable("cron_firings", {
  cron: text().primaryKey(),
  last_at: integer().notNull(),
  /** Since the last digest. */
  missed: integer().notNull().default(0),
});

export const notices = sqliteTable(
  "notices",
  {
    seq: integer().primaryKey(),
    id: text().notNull(),
    kind: text().$type<Notice["kind"]>().notNull(),
    title: text().notNull(),
    detail: text().notNull(),
    path: text(),
    raised_at: text().notNull(),
    closed_at: text(),
    /** Set while a standing notice's cause lasts, even once it is dismissed. */
    mark: integer(),
    message_id: text().notNull().default(""),
    delivery: text().$type<DeliveryStatus>().notNull().default("skipped"),
    delivery_reason: text(),
    attempts: integer().notNull().default(0),
    /** Set exactly while a delivery is owed. */
    next_attempt_at: integer(),
  },
  (table) => [
    uniqueIndex("notices_open").on(table.id).where(sql`closed_at is null`),
    index("notices_standing").on(table.id).where(sql`mark is not null`),
    index("notices_owed").on(table.next_attempt_at).where(sql`next_attempt_at is not null`),
  ],
);

/** One row, from the first night or from an operator's first choice. */
export const retention = sqliteTable("retention", {
  one: integer().primaryKey(),
  /** Null for ever. */
  days: integer(),
  kept_before: text(),
  floors: text({ mode: "json" }).$type<Floors>().notNull(),
  pruned_before: text(),
});
