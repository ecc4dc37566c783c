import { getTableColumns, getTableName, type SQL, sql } from "drizzle-orm";
import type { DrizzleD1Database } from "drizzle-orm/d1";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { inParts } from "../page.ts";

export type Database = DrizzleD1Database & { $client: D1Database };

/** D1 takes 100 parameters and strings of 2 MB. A character is at most three bytes, so this many always fit. */
const CHUNK_CHARACTERS = 600_000;

/** Rows as JSON arrays that each fit one parameter, for `json_each`. */
export function jsonChunks(rows: readonly unknown[]): string[] {
  const texts = rows.map((row) => JSON.stringify(row));
  const chunks = inParts(texts, CHUNK_CHARACTERS, { toJson: (text) => text });
  return chunks.map((chunk) => `[${chunk.join(",")}]`);
}

/** `column IN values`, in one parameter however many values there are. */
export const among = (column: SQLiteColumn, values: readonly (string | number)[]): SQL =>
  sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;

/** Statements that insert any number of rows, which must all have the same keys. */
export function insertions<Table extends SQLiteTable>(
  db: Database,
  table: Table,
  rows: readonly Table["$inferInsert"][],
  onConflict = "do nothing",
): D1PreparedStatement[] {
  const columns = Object.entries(getTableColumns(table)).filter(([key]) => key in (rows[0] ?? {}));
  const names = columns.map(([, column]) => `"${column.name}"`);
  const values = columns.map(([key, column]) => `value ${column.dataType === "json" ? "->" : "->>"} '$.${key}'`);
  // Without a WHERE, SQLite reads the ON of ON CONFLICT as the start of a join.
  const text = `insert into ${getTableName(table)} (${names}) select ${values} from json_each(?) where true
    on conflict ${onConflict}`;
  return jsonChunks(rows).map((chunk) => db.$client.prepare(text).bind(chunk));
}

/** Runs statements in one round trip and one transaction. */
export async function runAll(db: Database, statements: D1PreparedStatement[]): Promise<void> {
  if (statements.length > 0) await db.$client.batch(statements);
}
