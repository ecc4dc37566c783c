import { join } from "node:path";
import { is } from "drizzle-orm";
import { getTableConfig, SQLiteTable } from "drizzle-orm/sqlite-core";
import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import * as declarations from "../../../durable-objects/books/tables.ts";
import { ROOT } from "../../../src/cli/local/build.ts";

const BOOKS = join(ROOT, "durable-objects/books");

const WORKER = `
  import { migrate } from "../migrate.ts";
  import { SCHEMA } from "./schema.ts";
  export class Migrated {
    constructor({ storage }) {
      migrate(storage, SCHEMA);
      this.sql = storage.sql;
    }
    async fetch(request) {
      const columnsOf = (table) => [table, this.sql.exec("pragma table_xinfo(" + table + ")").toArray()];
      return Response.json(Object.fromEntries((await request.json()).map(columnsOf)));
    }
  }
  export default { fetch: (request, { BOOKS }) => BOOKS.getByName("new").fetch(request) };`;

/** What SQLite says of these tables' columns in an object that has had every migration. */
async function migrated(tables: string[]) {
  const stdin = { contents: WORKER, resolveDir: BOOKS };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, format: "esm" });
  const worker = new Miniflare(
    convertV4MiniflareOptions({
      cf: false,
      modules: [{ type: "ESModule", path: "worker.js", contents: outputFiles[0].text }],
      compatibilityDate: "2026-12-01",
      durableObjects: { BOOKS: { className: "Migrated", useSQLite: true } },
    }),
  );
  onTestFinished(() => worker.dispose());
  return (await worker.dispatchFetch("http://localhost/", { method: "POST", body: JSON.stringify(tables) })).json();
}

function defaultOf(column) {
  if (column.default === undefined) return null;
  const value = column.mapToDriverValue(column.default);
  return typeof value === "string" ? `'${value}'` : String(value);
}

test("every declared table has the columns, types, keys and defaults that the migrations give it", async () => {
  const tables = Object.values(declarations)
    .filter((value) => is(value, SQLiteTable))
    .map(getTableConfig);
  expect(tables.map(({ name }) => name)).toContain("lessons");
  const made = await migrated(tables.map(({ name }) => name));

  for (const { name, columns, primaryKeys } of tables) {
    const keys = primaryKeys.flatMap((key) => key.columns.map((column) => column.name));
    const declared = columns.map((column) => [
      column.name,
      {
        type: column.getSQLType(),
        required: column.notNull,
        key: column.primary || keys.includes(column.name),
        default: defaultOf(column),
      },
    ]);
    const actual = made[name].map(({ name, type, notnull, pk, dflt_value }) => [
      name,
      { type: type.toLowerCase(), required: notnull + pk > 0, key: pk > 0, default: dflt_value },
    ]);
    expect.soft(Object.fromEntries(declared), name).toEqual(Object.fromEntries(actual));
  }
});
