import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { KeptReply } from "../../core/idempotency.ts";

export const idempotencyKeys = sqliteTable("idempotency_keys", {
  key: text().primaryKey(),
  request: text().notNull(),
  /** Tells the request that took the key from a repeat of it. */
  holder: text().notNull(),
  at: integer().notNull(),
  reply: text({ mode: "json" }).$type<KeptReply>(),
});
