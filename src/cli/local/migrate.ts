import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Miniflare } from "miniflare";
import { ROOT } from "./build.ts";

const FOLDER = join(ROOT, "d1/migrations");

/** Applies D1's migrations, each whole or not at all, and records them in the table that wrangler uses. */
export async function migrate(miniflare: Miniflare): Promise<void> {
  const db = await miniflare.getD1Database("DB");
  await db
    .prepare(`create table if not exists d1_migrations (
      id integer primary key autoincrement, name text unique, applied_at timestamp default current_timestamp not null)`)
    .run();
  const applied: string[] = (await db.prepare("select name from d1_migrations").raw<[string]>()).flat();
  const known = readdirSync(FOLDER).filter((name) => name.endsWith(".sql"));
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown)
    throw new Error(`This data was written by a newer Mazda (it has the migration ${unknown}). Upgrade first.`);

  for (const name of known.filter((file) => !applied.includes(file)).sort()) {
    // The local D1 takes a whole file at once, and each `prepare` is a round trip to workerd.
    await db.batch([
      db.prepare(readFileSync(join(FOLDER, name), "utf8")),
      db.prepare("insert into d1_migrations (name) values (?)").bind(name),
    ]);
  }
}
