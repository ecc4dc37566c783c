import { createHash, createHmac } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { ROOT } from "../package.ts";

const FOLDER = join(ROOT, "d1/migrations");
const NAMESPACE = "miniflare-D1DatabaseObject";
const DATABASE = "DB";

/**
 * Miniflare keeps a D1 database as a Durable Object, in a file named by workerd's `idFromName`. Neither can change that
 * without losing everyone's local data.
 */
export function databaseFile(state: string): string {
  const key = createHash("sha256").update(NAMESPACE).digest();
  const half = (data: string | Buffer): Buffer => createHmac("sha256", key).update(data).digest().subarray(0, 16);
  const name = half(DATABASE);
  return join(state, "d1", NAMESPACE, `${Buffer.concat([name, half(name)]).toString("hex")}.sqlite`);
}

/** The migrations that the database lacks, in order. It throws if a newer release has been at it. */
export function unapplied(db: DatabaseSync): string[] {
  const applied = db
    .prepare("select name from d1_migrations")
    .all()
    .map(({ name }) => String(name));
  const known = readdirSync(FOLDER).filter((name) => name.endsWith(".sql"));
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown)
    throw new Error(`This data was written by a newer Mazda (it has the migration ${unknown}). Upgrade first.`);
  return known.filter((name) => !applied.includes(name)).sort();
}

/**
 * Applies D1's migrations, each whole or not at all, and records them in the table that wrangler uses. It works on the
 * file, before workerd starts, so that no request ever meets a table that is missing or old.
 */
export function migrate(state: string): void {
  const file = databaseFile(state);
  mkdirSync(dirname(file), { recursive: true });
  using db = new DatabaseSync(file);
  db.exec(`pragma journal_mode = wal; create table if not exists d1_migrations (
    id integer primary key autoincrement, name text unique, applied_at timestamp default current_timestamp not null)`);

  // If one fails, closing the database rolls it back.
  for (const name of unapplied(db)) {
    db.exec("begin");
    db.exec(readFileSync(join(FOLDER, name), "utf8"));
    db.prepare("insert into d1_migrations (name) values (?)").run(name);
    db.exec("commit");
  }
}
