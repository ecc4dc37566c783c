import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Escalation, EscalationStatus } from "./contracts/escalation.ts";
import type { Hunt } from "./contracts/hunt.ts";

export const escalations = sqliteTable(
  "escalations",
  {
    /** Renewed at each sighting, so that it orders them by when they were last seen. */
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    /** The `bug_id`, apart from case and separators. */
    defect: text().notNull(),
    bug_id: text().notNull(),
    run_id: text(),
    outcome: text().$type<Escalation["outcome"]>(),
    status: text().$type<EscalationStatus>().notNull(),
    reason: text(),
    repo_path: text(),
    bug_description: text().notNull(),
    metadata: text({ mode: "json" }).$type<Escalation["metadata"]>().notNull(),
    sightings: integer().notNull(),
    round: integer().notNull(),
    approved_command: text(),
    first_seen_at: text().notNull(),
    last_seen_at: text().notNull(),
  },
  (table) => [
    uniqueIndex("escalations_by_defect").on(table.defect, table.repo_path),
    index("escalations_by_status").on(table.status),
  ],
);

/** The sightings that must be counted only once, however often they are filed. */
export const countedSightings = sqliteTable("counted_sightings", { id: text().primaryKey() });

export const hunts = sqliteTable(
  "hunts",
  {
    escalation_id: text().notNull(),
    round: integer().notNull(),
    hunt: text({ mode: "json" }).$type<Hunt>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.escalation_id, table.round] })],
);
