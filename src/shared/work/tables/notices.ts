import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { DeliveryStatus, Notice } from "../contracts/notices.ts";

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
