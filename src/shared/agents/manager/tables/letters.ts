import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Letter, Origin, Reply } from "../contracts/mailbox.ts";

export const letters = sqliteTable(
  "letters",
  {
    seq: integer().primaryKey(),
    agent: text().notNull(),
    id: text().notNull(),
    from: text().notNull(),
    text: text().notNull(),
    thread: text().notNull(),
    entity: text(),
    origin: text({ mode: "json" }).$type<Origin>().notNull(),
    received_at: text().notNull(),
    status: text().$type<Letter["status"]>().notNull(),
    reason: text(),
    reply: text({ mode: "json" }).$type<Reply>(),
  },
  (table) => [
    uniqueIndex("letters_by_id").on(table.agent, table.id),
    index("letters_by_agent").on(table.agent),
    index("letters_by_thread").on(table.agent, table.thread),
    index("letters_by_status").on(table.status),
  ],
);
