import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { createApi } from "../../../src/cli/api.ts";
import { restoreBackup } from "../../../src/cli/backup/restore.ts";
import { verifyBackup } from "../../../src/cli/backup/verify.ts";
import { CODES_FROM_SENTENCES } from "../../../src/shared/backup/upgrades.ts";
import { openBackup, RELEASES } from "../../support/backups.ts";
import { type Json, useServer } from "../../support/server.ts";

const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });
const MIGRATION = "0014_reason_codes.sql";
const sqlOf = (name: string) => readFileSync(join("d1/migrations", name), "utf8");

/** As release 0.1.0 worded them, with the code and the expense that each must get. */
const DOCUMENTS = [
  ["failed", "Voided by operator: it may be a duplicate of expense exp_9: so", "voided", null],
  ["failed", "The file is blank. Voided by nobody.", null, null],
  ["held", "The date is open. It may be a duplicate of expense exp_1a: the amount is the same.", "duplicate", "exp_1a"],
  ["held", "This may be a duplicate of the expense exp_2b (Twine, 2026-03-14, 3.00 USD).", "duplicate", "exp_2b"],
  ["held", 'The line "duplicate copy" has no amount.', null, null],
  ["queued", "The executor is not working: it cannot be reached.", "no_executor", null],
  ["queued", "It is a picture, and waits for OCR: set MAZDA_EXECUTOR_URL to an executor.", "no_executor", null],
  ["queued", "The executor is busy with other files.", null, null],
];

/** The released database, with these rows. A column that is not given, and may not be null, gets a filler. */
function migrated(table: string, rows: Json[]): Json[] {
  using db = new DatabaseSync(":memory:");
  for (const name of readdirSync("d1/migrations").sort()) if (name < MIGRATION) db.exec(sqlOf(name));
  const needed = db.prepare(`select name from pragma_table_info(?) where "notnull" and dflt_value is null`).all(table);
  for (const [at, given] of rows.entries()) {
    const row = { ...Object.fromEntries(needed.map(({ name }) => [name, at])), ...given };
    const values = Object.values(row).map((value: Json) =>
      value && typeof value === "object" ? JSON.stringify(value) : value,
    );
    db.prepare(`insert into ${table} (${Object.keys(row)}) values (${values.map(() => "?")})`).run(...values);
  }
  db.exec(sqlOf(MIGRATION));
  return db.prepare(`select * from ${table} order by rowid`).all();
}

test("the migration gives each document the code of its old reason", () => {
  const rows = DOCUMENTS.map(([status, reason]) => ({
    status,
    reason,
    next_attempt_at: status === "queued" ? 1 : null,
  }));
  const now = migrated("documents", rows).map((row) => [row.status, row.reason, row.reason_code, row.duplicate_of]);
  expect(now).toEqual(DOCUMENTS);
});

test("the migration marks misreadings and partial sums in old runs, and changes nothing else in them", () => {
  const check = (name: string, detail: string) => ({ name, result: "fail", detail, evidence: ["TOTAL 5.00"] });
  const scorecard = [
    check("total", "The total was read as 4.00, but the document points to 5.00."),
    check("date", "No date was read, but the document is dated 2026-03-14."),
    check("total", "The total is printed as 5.00, but the subtotal is 3.00."),
    check("document", "No total was read, so far."),
  ];
  const unsummed = "Rows with no amount in cents are in no total: 2.";
  const more = "More rows: repeat with `offset`. The totals count them all.";
  const tool_calls = [[unsummed], [more, unsummed], [more]].map((left_out) => ({ result: { rows: [], left_out } }));
  const [row] = migrated("traces", [{ judgement: { scorecard, hold: null }, tool_calls }]);
  expect(JSON.parse(row.judgement)).toEqual({
    scorecard: scorecard.map((each, at) => (at < 2 ? { ...each, code: "misread" } : each)),
    hold: null,
  });
  expect(JSON.parse(row.tool_calls).map(({ result }: Json) => result.partial)).toEqual([true, true, undefined]);
});

test("the migration marks an experiment whose step failed, and gives an old suggestion its amount", () => {
  const waits = [{ reason: "A step failed: no room" }, { reason: "The model is busy." }, null];
  const experiments = migrated(
    "experiments",
    waits.map((waiting) => ({ summary: { waiting } })),
  );
  expect(experiments.map(({ summary }) => JSON.parse(summary).waiting?.code)).toEqual([
    "step_failed",
    undefined,
    undefined,
  ]);

  const suggestion = (amount: string, more = {}) => ({
    summary: `File Twine (2026-03-14, ${amount} USD) under supplies`,
    impact_cents: 6305,
    posting: { date: "2026-03-14", ...more },
  });
  const actions = migrated("actions", [
    suggestion("63.05"),
    suggestion("-63.05"),
    suggestion("63.05", { amount_cents: 1 }),
    {},
  ]);
  expect(actions.map(({ posting }) => JSON.parse(posting)?.amount_cents)).toEqual([6305, -6305, 1, undefined]);
});

test("a backup from before the migration is restored with the same codes", async () => {
  for (const statement of CODES_FROM_SENTENCES) expect(sqlOf(MIGRATION)).toContain(statement);
  const settled = DOCUMENTS.filter(([status]) => status !== "queued");
  const backup = await openBackup(RELEASES[0].backup);
  const rows = backup.rows("d1", "documents");
  for (const [at, [status, reason]] of settled.entries()) Object.assign(rows[at], { status, reason });
  backup.setRows("d1", "documents", rows);
  const path = await backup.save(join(mkdtempSync(join(tmpdir(), "mazda-")), "old.tar.gz"));
  await restoreBackup(createApi(server), path, await verifyBackup(path));

  const now = await Promise.all(settled.map((_, at) => server.get(`/v1/documents/${rows[at].id}`)));
  expect(now.map((row) => [row.status, row.reason, row.reason_code, row.duplicate_of])).toEqual(settled);
});
