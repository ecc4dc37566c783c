import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test } from "vitest";
import { databaseFile, migrate } from "../../../src/cli/local/migrate.ts";

const ALL = readdirSync("d1/migrations").filter((name) => name.endsWith(".sql"));

function migrated() {
  const state = mkdtempSync(join(tmpdir(), "mazda-"));
  migrate(state);
  const db = new DatabaseSync(databaseFile(state));
  onTestFinished(() => {
    db.close();
    rmSync(state, { recursive: true });
  });
  const column = (sql: string) => db.prepare(sql).all().flatMap(Object.values);
  return { state, db, column };
}

test("each migration is applied once, in order", () => {
  const { state, column } = migrated();
  migrate(state);
  expect(column("select name from d1_migrations order by id")).toEqual(ALL.toSorted());
});

test("a migration that fails part way leaves nothing behind", () => {
  const { state, db, column } = migrated();
  db.exec(
    "drop table counted_sightings; drop table escalations; delete from d1_migrations where name = '0002_escalations.sql'",
  );
  expect(() => migrate(state)).toThrow(/hunts.* already exists/);
  expect(column("select name from sqlite_master")).not.toContain("escalations");
  expect(column("select name from d1_migrations")).not.toContain("0002_escalations.sql");
});

test("data from a newer release is refused", () => {
  const { state, db } = migrated();
  db.exec("insert into d1_migrations (name) values ('9999_later.sql')");
  expect(() => migrate(state)).toThrow(/newer Mazda.*9999_later/);
});
