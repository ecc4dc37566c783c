import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const keyedReplies = sqliteTable("_keyed_replies", {
  key: text().primaryKey(),
  request: text().notNull(),
  reply: text({ mode: "json" }).notNull(),
});

/** What a row of an imported table said when it was last imported, whatever its expense has since become. */
export const importedRows = sqliteTable("imported_rows", {
  entry_id: text().primaryKey(),
  row_key: text().notNull(),
  table_id: text().notNull(),
  line: integer().notNull(),
  id: text(),
  date: text().notNull(),
  amount_cents: integer().notNull(),
  currency: text().notNull(),
  vendor: text(),
  description: text(),
});
