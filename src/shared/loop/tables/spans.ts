import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Step } from "../contracts/spans.ts";

export const spans = sqliteTable(
  "spans",
  {
    trace_id: text().notNull(),
    span_id: text().notNull(),
    parent_id: text(),
    step: text({ mode: "json" }).$type<Step>(),
    seen_at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.trace_id, table.span_id] }), index("spans_by_age").on(table.seen_at)],
);
