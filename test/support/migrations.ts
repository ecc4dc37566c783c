import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../src/cli/local/build.ts";

const FOLDER = join(ROOT, "d1/migrations");

const RECORD = "create table if not exists d1_migrations (id integer primary key autoincrement, name text unique);";
const recorded = (name: string) => `${RECORD} insert or ignore into d1_migrations (name) values ('${name}');`;

/** Every migration as one script, which the local D1 takes at once. A backup reads their record. */
export const migrations = () =>
  readdirSync(FOLDER)
    .filter((name) => name.endsWith(".sql"))
    .sort()
    .map((name) => `${recorded(name)}\n${readFileSync(join(FOLDER, name), "utf8")}`)
    .join("\n");
