import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const checkpoints = sqliteTable("checkpoints", {
  id: text().primaryKey(),
  step: integer().notNull(),
  stage: text(),
  envelope: text({ mode: "json" }),
});
