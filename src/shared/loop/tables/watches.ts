import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Regression, Result } from "../contracts/regression.ts";
import type { Watch } from "../contracts/watch.ts";

export const watches = sqliteTable(
  "watches",
  {
    agent: text().notNull(),
    revision_id: text().notNull(),
    status: text().$type<Watch["status"]>().notNull(),
    watch: text({ mode: "json" }).$type<Watch>().notNull(),
    /** How far the traces and the cases had come when it was last worked out. */
    seen_runs: integer().notNull(),
    seen_cases: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.revision_id] })],
);

export const regressions = sqliteTable(
  "regressions",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    revision_id: text().notNull(),
    report: text({ mode: "json" }).$type<Regression>().notNull(),
    results: text({ mode: "json" }).$type<Result[]>().notNull(),
  },
  (table) => [index("regressions_by_agent").on(table.agent)],
);

export const cronFirings = sqliteTable("cron_firings", {
  cron: text().primaryKey(),
  last_at: integer().notNull(),
  /** Since the last digest. */
  missed: integer().notNull().default(0),
});
