import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Floors } from "../contracts/retention.ts";

/** One row, from the first night or from an operator's first choice. */
export const retention = sqliteTable("retention", {
  one: integer().primaryKey(),
  /** Null for ever. */
  days: integer(),
  kept_before: text(),
  floors: text({ mode: "json" }).$type<Floors>().notNull(),
  pruned_before: text(),
});
