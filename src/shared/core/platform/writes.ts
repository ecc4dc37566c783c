import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The id of each recent write, by which a repeat of it is known. */
export const writes = sqliteTable("writes", {
  id: text().primaryKey(),
  at: integer().notNull(),
});
