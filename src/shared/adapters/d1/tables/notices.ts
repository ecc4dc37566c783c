import { sql } from "drizzle-orm";
import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Notice } from "../../../contracts/notices.ts";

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
  },
  (table) => [uniqueIndex("notices_open").on(table.id).where(sql`closed_at is null`)],
);
