import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { BotState } from "../contracts/channels.ts";

export const bots = sqliteTable("bots", {
  agent: text().primaryKey(),
  state: text({ mode: "json" }).$type<BotState>().notNull(),
});
