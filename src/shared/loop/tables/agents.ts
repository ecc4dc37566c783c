import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { AgentSettings, Profile } from "../contracts/agents.ts";
import type { Wrapper } from "../contracts/wrapper.ts";

export const agents = sqliteTable("agents", {
  name: text().primaryKey(),
  profile: text({ mode: "json" }).$type<Profile>().notNull(),
  settings: text({ mode: "json" }).$type<AgentSettings>().notNull(),
  first_wrapper: text({ mode: "json" }).$type<Wrapper>(),
});
