import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Checked, Fault } from "./contracts/fleet.ts";

/** One row. */
export const fleetInstall = sqliteTable("fleet_install", {
  one: integer().primaryKey(),
  id: text().notNull(),
  last_check: text({ mode: "json" }).$type<Checked>(),
});

export const fleetAgents = sqliteTable("fleet_agents", {
  /** The agent's name for the fleet's own; anything else is a throw-away. */
  slot: text().primaryKey(),
  agent: text().notNull(),
  throwaway: integer({ mode: "boolean" }).notNull(),
  /** Recorded before the agent is made, so that one whose id was lost in a crash can be found. */
  tag: text().notNull(),
  letta_id: text().unique(),
  writes_files: integer({ mode: "boolean" }).notNull(),
  /** The revision that it was adopted as; null for one that we made. */
  adopted_as: text(),
  /** The revision, and the digest of its projection, last read back. Null from the moment that a write begins. */
  revision_id: text(),
  digest: text(),
  projections: integer(),
  fault: text({ mode: "json" }).$type<Fault>(),
  /** Pushes that have failed in a row. */
  failures: integer().notNull(),
  used_at: integer().notNull(),
});

export const fleetLocks = sqliteTable("fleet_locks", {
  name: text().primaryKey(),
  holder: text().notNull(),
  expires_at: integer().notNull(),
});
