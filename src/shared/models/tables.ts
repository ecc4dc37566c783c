import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Purpose } from "../loop/contracts/model.ts";

export const modelCalls = sqliteTable(
  "model_calls",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    purpose: text().$type<Purpose>().notNull(),
    subject: text().notNull(),
    model: text().notNull(),
    at: text().notNull(),
    duration_ms: real().notNull(),
    request: text({ mode: "json" }),
    reply: text({ mode: "json" }),
    error: text(),
    input_tokens: integer().notNull(),
    cached_tokens: integer().notNull(),
    output_tokens: integer().notNull(),
    cost_microdollars: integer().notNull(),
    estimated: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("model_calls_by_agent").on(table.agent)],
);
