import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Checked, Fault } from "./contracts/fleet.ts";

/** One row. */
export const fleetInstall = sqliteTable("fleet_install", {
  one: integer().primaryKey(),
  id: text().notNull(),
  last_check: text({ mode: "json" }).$type<Checked>(),
});

export const fleetAgents = sqliteTable("fleet_agents", {
  slot: text().primaryKey(),
  agent: text().notNull(),
  throwaway: integer({ mode: "boolean" }).notNull(),
  tag: text().notNull(),
  letta_id: text().unique(),
  writes_files: integer({ mode: "boolean" }).notNull(),
  adopted_as: text(),
  revision_id: text(),
  digest: text(),
  projections: integer(),
  fault: text({ mode: "json" }).$type<Fault>(),
  failures: integer().notNull(),
  used_at: integer().notNull(),
});

export const fleetLocks = sqliteTable("fleet_locks", {
  name: text().primaryKey(),
  holder: text().notNull(),
  expires_at: integer().notNull(),
});
