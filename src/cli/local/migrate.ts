import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { V4SharedOptions } from "miniflare";
import { z } from "zod";
import { ROOT } from "../package.ts";
import { convertV4MiniflareOptions, Miniflare } from "./miniflare.ts";

const FOLDER = join(ROOT, "d1/migrations");

export const APPLIED = "select name from d1_migrations";
const Applied = z.array(z.object({ name: z.string() }));

/** Runs statements as one transaction, and gives the last one's rows. `getD1Database` would cost half a second a start. */
const BATCH_WORKER = `export default {
  async fetch(request, { DB, SECRET }) {
    if (request.headers.get("authorization") !== SECRET) return new Response(null, { status: 404 });
    const statements = (await request.json()).map(([sql, ...values]) => DB.prepare(sql).bind(...values));
    return DB.batch(statements).then(
      (all) => Response.json(all.at(-1).results),
      (error) => new Response(error.message, { status: 500 }),
    );
  },
};`;

/** The migrations that a database lacks, in order, given its rows for `APPLIED`. It throws if a newer release has been at it. */
export function unapplied(rows: unknown): string[] {
  const applied = Applied.parse(rows).map(({ name }) => name);
  const known = readdirSync(FOLDER).filter((name) => name.endsWith(".sql"));
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown)
    throw new Error(`This data was written by a newer Mazda (it has the migration ${unknown}). Upgrade first.`);
  return known.filter((name) => !applied.includes(name)).sort();
}

/**
 * Applies D1's migrations, each whole or not at all, and records them in the table that wrangler uses. It has a runtime
 * of its own, which ends before the server's starts, so that no request ever meets a table that is missing or old.
 */
export async function migrate(
  folders: Pick<V4SharedOptions, "resourcePersistencePath" | "resourceTmpPath">,
): Promise<void> {
  const secret = randomUUID();
  const worker = {
    modules: true,
    script: BATCH_WORKER,
    compatibilityDate: "2026-12-01",
    cacheAPI: false,
    d1Databases: ["DB"],
    bindings: { SECRET: secret },
  };
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({ ...folders, host: "127.0.0.1", port: 0, cf: false, workers: [worker] }),
  );

  async function batch(...statements: string[][]): Promise<unknown> {
    const request = { method: "POST", headers: { authorization: secret }, body: JSON.stringify(statements) };
    const response = await miniflare.dispatchFetch("http://localhost/", request);
    if (!response.ok) throw new Error(`The database could not be brought up to date: ${await response.text()}`);
    return response.json();
  }

  try {
    const table = `create table if not exists d1_migrations (
      id integer primary key autoincrement, name text unique, applied_at timestamp default current_timestamp not null)`;
    for (const name of unapplied(await batch([table], [APPLIED]))) {
      await batch([readFileSync(join(FOLDER, name), "utf8")], ["insert into d1_migrations (name) values (?)", name]);
    }
  } finally {
    await miniflare.dispose();
  }
}
