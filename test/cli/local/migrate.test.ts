import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test } from "vitest";
import { databaseFile } from "../../../src/cli/doctor/data.ts";
import { migrate } from "../../../src/cli/local/migrate.ts";

const ALL = readdirSync("d1/migrations").filter((name) => name.endsWith(".sql"));

async function migrated() {
  const data = mkdtempSync(join(tmpdir(), "mazda-"));
  const state = { resourcePersistencePath: join(data, "state") };
  await migrate(state);
  const db = new DatabaseSync(databaseFile(data));
  onTestFinished(() => {
    db.close();
    rmSync(data, { recursive: true });
  });
  const column = (sql: string) => db.prepare(sql).all().flatMap(Object.values);
  return { state, db, column };
}

test("each migration is applied once, in order", async () => {
  const { state, column } = await migrated();
  await migrate(state);
  expect(column("select name from d1_migrations order by id")).toEqual(ALL.toSorted());
});

test("a migration that fails part way leaves nothing behind", async () => {
  const { state, db, column } = await migrated();
  db.exec(
    "drop table counted_sightings; drop table escalations; delete from d1_migrations where name = '0002_escalations.sql'",
  );
  await expect(migrate(state)).rejects.toThrow(/hunts.* already exists/);
  expect(column("select name from sqlite_master")).not.toContain("escalations");
  expect(column("select name from d1_migrations")).not.toContain("0002_escalations.sql");
});

test("data from a newer release is refused", async () => {
  const { state, db } = await migrated();
  db.exec("insert into d1_migrations (name) values ('9999_later.sql')");
  await expect(migrate(state)).rejects.toThrow(/newer Mazda.*9999_later/);
});
