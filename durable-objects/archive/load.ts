// Replacing all that an object holds. Call each of these inside a transaction.
import { parseRows } from "../../src/shared/backup/cells.ts";
import type { StorePlan } from "../../src/shared/backup/contracts/backup.ts";
import { quoted, SHAPES, type Shape, shapeOf, toShapes } from "../../src/shared/backup/shapes.ts";
import { afterRows, checkCounts, countRows, insertRows, newerRelease } from "../../src/shared/backup/write.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import { MIGRATIONS, migrate } from "../migrate.ts";
import { OUTBOX_TABLE } from "../outbox.ts";
import { dropStaged, STAGING, takeStaged } from "./staging.ts";

export const shapesIn = (sql: SqlStorage): Shape[] =>
  toShapes([...sql.exec(SHAPES).raw()]).filter(({ name }) => name !== STAGING);

/** Gives the SQL that made each. */
function dropAll(sql: SqlStorage, type: "trigger" | "view"): string[] {
  const found = sql
    .exec<{ name: string; sql: string }>("select name, sql from sqlite_master where type = ?", type)
    .toArray();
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
  const [dangling] = sql.exec<{ table: string }>("pragma foreign_key_check").toArray();
  if (dangling) throw new Refusal(422, `In ${plan.store}, a row of ${dangling.table} points to one that is missing.`);
  for (const statement of afterRows(shapes, plan)) sql.exec(...statement);
  for (const trigger of triggers) sql.exec(trigger);
  for (const [key, value] of Object.entries(plan.values)) if (key !== MIGRATIONS) kv.put(key, value);
  dropStaged(sql);
  migrate(storage, steps);
}
