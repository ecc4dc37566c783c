import { cpSync, globSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { MANIFEST, pageEntry } from "../../src/cli/backup/manifest.ts";
import { digestOf, readTar, writeTar } from "../../src/cli/backup/tar.ts";
import type { Json } from "./server.ts";

const FOLDER = join(import.meta.dirname, "../fixtures/releases");

/** What test/fixtures/make-release.ts has kept of each release. */
export const RELEASES = readdirSync(FOLDER).map((name) => ({
  name,
  backup: join(FOLDER, name, "backup.tar.gz"),
  answers: (): Record<string, Json> =>
    JSON.parse(String(gunzipSync(readFileSync(join(FOLDER, name, "answers.json.gz"))))),
  async layDown(data: string) {
    for await (const entry of readTar(join(FOLDER, name, "state.tar.gz"))) {
      mkdirSync(dirname(join(data, entry.name)), { recursive: true });
      writeFileSync(join(data, entry.name), entry.bytes);
    }
  },
}));

export async function openBackup(path: string) {
  const entries = new Map<string, Buffer>();
  for await (const { name, bytes } of readTar(path)) entries.set(name, bytes);
  const manifest: Json = JSON.parse(String(entries.get(MANIFEST)));
  const store = (name: string) => manifest.stores.find((each: Json) => each.store === name);
  const table = (of: string, name: string) => store(of).tables.find((each: Json) => each.name === name);

  return {
    entries,
    manifest,
    store,
    table,
    /** As objects. */
    rows(of: string, name: string): Json[] {
      const { pages = [], columns = [] } = table(of, name) ?? {};
      return pages
        .flatMap((_: string, page: number) => JSON.parse(String(entries.get(pageEntry(of, name, page)))))
        .map((row: Json[]) => Object.fromEntries(row.map((cell, at) => [columns[at], cell])));
    },
    /** Replaces a table's rows, and keeps the manifest true to them. */
    setRows(of: string, name: string, rows: Json[]) {
      for (const page of table(of, name)?.pages.keys() ?? []) entries.delete(pageEntry(of, name, page));
      store(of).tables = store(of).tables.filter((each: Json) => each.name !== name);
      if (rows.length === 0) return;
      const bytes = Buffer.from(JSON.stringify(rows.map(Object.values)));
      entries.set(pageEntry(of, name, 0), bytes);
      store(of).tables.push({ name, columns: Object.keys(rows[0]), rows: rows.length, pages: [digestOf(bytes)] });
    },
    async save(to: string) {
      rmSync(to, { force: true });
      if (entries.has(MANIFEST)) entries.set(MANIFEST, Buffer.from(JSON.stringify(manifest)));
      await writeTar(to, async (add) => {
        for (const [name, bytes] of entries) await add(name, bytes);
      });
      return to;
    },
  };
}

export type OpenBackup = Awaited<ReturnType<typeof openBackup>>;

/** Each row as the type and the bytes of its values, after its rowid where it has one. */
function rowsIn(database: DatabaseSync, table: string, sql: string): string[] {
  const columns = database.prepare("select name from pragma_table_info(?)").all(table);
  const names = [...(/without rowid/i.test(sql) ? [] : ["rowid"]), ...columns.map(({ name }) => `"${name}"`)];
  const cells = names.map(
    (name) => `typeof(${name}) || ':' || iif(typeof(${name}) = 'real', quote(${name}), hex(${name}))`,
  );
  const rows = database.prepare(`select ${cells.join(" || ' ' || ")} as row from "${table}"`).all();
  return rows.map(({ row }) => String(row));
}

/**
 * Every table that has rows, in every database of an idle server, read from its files and not through the product.
 * An object's file is named for its class and name, so two servers' keys agree.
 */
export function tablesOnDisk(data: string): Record<string, string[]> {
  const copy = mkdtempSync(join(tmpdir(), "mazda-"));
  const tables: Record<string, string[]> = {};
  for (const kind of ["d1", "do"]) cpSync(join(data, "state", kind), join(copy, kind), { recursive: true });
  for (const file of globSync("*/*/*.sqlite", { cwd: copy, exclude: ["**/metadata.*"] })) {
    using database = new DatabaseSync(join(copy, file));
    const found =
      database.prepare(`select m.name, m.sql from sqlite_master as m join pragma_table_list as l using (name)
      where l.type = 'table' and m.name not glob '_cf_*' and m.name not glob '__*_do_*' and m.name <> 'writes'`);
    for (const { name, sql } of found.all() as Json[]) {
      const rows = rowsIn(database, name, sql);
      // Nothing goes by the rowid of a sequence.
      const kept = name === "sqlite_sequence" ? rows.map((row) => row.replace(/^\S+/, "")).sort() : rows;
      if (rows.length > 0) tables[`${file.startsWith("d1") ? "d1" : file}/${name}`] = kept;
    }
  }
  rmSync(copy, { recursive: true });
  return tables;
}
