import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const entities = sqliteTable("entities", { key: text().primaryKey(), name: text().notNull() });
