// Replacing all that an object holds. Call each of these inside a transaction.

import { Buffer } from "node:buffer";
import { z } from "zod";
import { parseRows } from "../../src/shared/backup/cells.ts";
import type { Load, StorePlan } from "../../src/shared/backup/contracts/backup.ts";
import { afterRows, checkCounts, countRows, insertRows, newerRelease } from "../../src/shared/backup/rows.ts";
import { quoted, SHAPES, type Shape, shapeOf, toShapes } from "../../src/shared/backup/shapes.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { MIGRATIONS, migrate } from "../migrate.ts";
import { OUTBOX_TABLE } from "../outbox.ts";

const Pieces = z.array(z.object({ bytes: z.instanceof(ArrayBuffer) }));
const Definitions = z.array(z.object({ name: z.string(), sql: z.string() }));

/** The pages of a restore wait here, unread, so that an object is never seen half loaded. */
const STAGING = "_staged_pages";

/** A page can be larger than a row may be. */
const PIECE_BYTES = 1_000_000;

const create = (sql: SqlStorage): void =>
  void sql.exec(`create table if not exists ${STAGING} (
    "table" text not null, page integer not null, piece integer not null, bytes blob not null,
    primary key ("table", page, piece))`);

export function stage(sql: SqlStorage, { table, page, rows }: Load): void {
  create(sql);
  const bytes = new TextEncoder().encode(rows);
  for (let piece = 0; piece < bytes.length; piece += PIECE_BYTES) {
    const values = [table.name, page, piece, bytes.slice(piece, piece + PIECE_BYTES).buffer];
    sql.exec(`insert or replace into ${STAGING} values (?, ?, ?, ?)`, ...values);
  }
}

/** Takes a table's pages out in order, so that their room is free for the rows. */
function* takeStaged(sql: SqlStorage, table: string): Generator<string> {
  create(sql);
  const where = `from ${STAGING} where "table" = ? and page = ?`;
  for (let page = 0; ; page++) {
    const pieces = Pieces.parse(sql.exec(`select bytes ${where} order by piece`, table, page).toArray());
    if (pieces.length === 0) return;
    sql.exec(`delete ${where}`, table, page);
    yield Buffer.concat(pieces.map(({ bytes }) => new Uint8Array(bytes))).toString();
  }
}

export const dropStaged = (sql: SqlStorage): void => void sql.exec(`drop table if exists ${STAGING}`);

export const shapesIn = (sql: SqlStorage): Shape[] =>
  toShapes([...sql.exec(SHAPES).raw()]).filter(({ name }) => name !== STAGING);

/** Gives the SQL that made each. */
function dropAll(sql: SqlStorage, type: "trigger" | "view"): string[] {
  const found = Definitions.parse(sql.exec("select name, sql from sqlite_master where type = ?", type).toArray());
  for (const { name } of found) sql.exec(`drop ${type} ${quoted(name)}`);
  return found.map((each) => each.sql);
}

/** Leaves the object as these steps alone would make it. */
export function rebuild(storage: DurableObjectStorage, steps: readonly string[]): void {
  const { sql, kv } = storage;
  // Rows may point to rows that come later.
  sql.exec("pragma defer_foreign_keys = on");
  dropAll(sql, "trigger");
  dropAll(sql, "view");
  for (const { name } of shapesIn(sql).reverse()) sql.exec(`drop table ${quoted(name)}`);
  for (const [key] of [...kv.list()]) kv.delete(key);
  sql.exec(OUTBOX_TABLE);
  migrate(storage, steps);
}

/** Goes back to the schema that the backup was made at, and checks the backup's names against it. */
export function rewind(
  storage: DurableObjectStorage,
  steps: readonly string[],
  { store, schema, tables }: StorePlan,
): Shape[] {
  if (Array.isArray(schema)) throw new Refusal(422, `The backup does not say which step ${store} was at.`);
  if (schema > steps.length) throw newerRelease(`${store} is at step ${schema}, and this release has ${steps.length}`);
  rebuild(storage, steps.slice(0, schema));
  const shapes = shapesIn(storage.sql);
  for (const table of tables) shapeOf(shapes, table);
  return shapes;
}

/** Loads the staged rows at their own schema, and then migrates them as a start would. */
export function load(storage: DurableObjectStorage, steps: readonly string[], plan: StorePlan): void {
  const { sql, kv } = storage;
  const shapes = rewind(storage, steps, plan);
  // What a trigger wrote is in the backup already, and so is what a migration seeded.
  const triggers = dropAll(sql, "trigger");
  for (const { name, derived } of shapes) if (!derived) sql.exec(`delete from ${quoted(name)}`);
  for (const table of plan.tables) {
    for (const page of takeStaged(sql, table.name)) {
      for (const statement of insertRows(shapes, table, parseRows(page))) sql.exec(...statement);
    }
  }
  checkCounts(plan, [...sql.exec(countRows(plan.tables)).raw()]);
  // Left to the commit, this would reset the object and tell nobody why.
  const [dangling] = sql.exec("pragma foreign_key_check").toArray();
  if (dangling) throw new Refusal(422, `In ${plan.store}, a row of ${dangling.table} points to one that is missing.`);
  for (const statement of afterRows(shapes, plan)) sql.exec(...statement);
  for (const trigger of triggers) sql.exec(trigger);
  for (const [key, value] of Object.entries(plan.values)) if (key !== MIGRATIONS) kv.put(key, value);
  dropStaged(sql);
  migrate(storage, steps);
}
