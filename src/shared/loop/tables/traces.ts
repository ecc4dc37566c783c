import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Judgement } from "../../core/verdict.ts";
import type { RunMode, ToolCallRecord, Trace, Usage } from "../contracts/trace.ts";
import type { PartVersions } from "../contracts/wrapper.ts";

export const traces = sqliteTable(
  "traces",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    mode: text().$type<RunMode>().notNull(),
    subject: text().notNull(),
    revision_id: text().notNull(),
    versions: text({ mode: "json" }).$type<PartVersions>().notNull(),
    input: text({ mode: "json" }),
    output: text({ mode: "json" }),
    tool_calls: text({ mode: "json" }).$type<ToolCallRecord[]>().notNull(),
    usage: text({ mode: "json" }).$type<Usage>().notNull(),
    started_at: text().notNull(),
    duration_ms: real().notNull(),
    judgement: text({ mode: "json" }).$type<Judgement>().notNull(),
    outage: text({ mode: "json" }).$type<Trace["outage"]>(),
  },
  (table) => [index("traces_by_agent").on(table.agent, table.mode), index("traces_by_subject").on(table.subject)],
);
