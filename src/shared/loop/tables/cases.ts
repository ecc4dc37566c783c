import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Split } from "../contracts/case.ts";

export const cases = sqliteTable(
  "cases",
  {
    seq: integer().primaryKey(),
    agent: text().notNull(),
    id: text().notNull(),
    identity: text().notNull(),
    split: text().$type<Split>().notNull(),
    input: text({ mode: "json" }),
    /** Finds the case of a run, whose input may have its keys in another order. */
    input_digest: text(),
    expected: text({ mode: "json" }),
    slice: text(),
    critical: integer({ mode: "boolean" }).notNull(),
    version: integer().notNull().default(1),
  },
  (table) => [
    uniqueIndex("cases_by_id").on(table.agent, table.id),
    index("cases_by_input").on(table.agent, table.input_digest),
  ],
);
