import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type Api, createApi } from "../../src/cli/api.ts";
import { backUp } from "../../src/cli/backup/backup.ts";
import { restoreBackup } from "../../src/cli/backup/restore.ts";
import { verifyBackup } from "../../src/cli/backup/verify.ts";
import { completeRestore, readStoreRows } from "../../src/shared/backup/operations.ts";
import { upgraded, upgradesSince } from "../../src/shared/backup/upgrades.ts";
import { type OpenBackup, openBackup, RELEASES, tablesOnDisk } from "../support/backups.ts";
import { receipt } from "../support/receipts.ts";
import { type Json, type Server, startServer, withClient } from "../support/server.ts";
import { borrowInstance } from "../support/spare.ts";
import { useMazda } from "./mazda.ts";

const MANAGER = "/v1/agents/accounting-manager";
/** As the fixtures were made, so that work which waits gives the same reason. */
const variables = { MAZDA_EXECUTOR_URL: "" };
const [FIRST] = RELEASES;
const mazda = useMazda();
const at = (name: string) => join(mazda.cwd, name);
const envOf = ({ url, token }: Server) => ({ MAZDA_URL: url, MAZDA_TOKEN: token });
const restore = async (api: Api, path: string) => restoreBackup(api, path, await verifyBackup(path));
const d1 = async (server: Server, sql: string) => (await server.miniflare.getD1Database("DB")).prepare(sql).raw();

/** An empty server for the tests of a `describe`. */
function useEmpty() {
  const server = {} as Server & { data: string };
  beforeAll(async () => void Object.assign(server, withClient(await borrowInstance({ variables }))));
  afterAll(() => server.close());
  return server;
}

async function edited(edit: (backup: OpenBackup) => unknown) {
  const backup = await openBackup(FIRST.backup);
  edit(backup);
  return backup.save(at("edited.tar.gz"));
}

/** A later release may add to an answer, and may not change what was in it. */
async function expectAnswers(server: Server, answers: Record<string, Json>) {
  await server.idle();
  expect(Object.keys(answers).length).toBeGreaterThan(30);
  for (const [path, answer] of Object.entries(answers)) expect(await server.get(path), path).toMatchObject(answer);
}

describe.each(RELEASES)("what release $name stored", (release) => {
  const data = mkdtempSync(join(tmpdir(), "mazda-"));
  const target = useEmpty();
  let source: Server;
  beforeAll(async () => {
    await release.layDown(data);
    source = await startServer({ data, variables });
  });
  afterAll(async () => {
    await source.close();
    rmSync(data, { recursive: true });
  });

  test("is answered as it was then, once its data folder has been migrated", async () => {
    await expectAnswers(source, release.answers());
  });

  test.runIf(release === FIRST)("comes back table by table, with every value and file exact", async () => {
    // As a later migration would add it. It takes several pages, one of them a row that is larger than a page.
    const table = "create table added_later (name text, part integer, value, primary key (name, part)) without rowid";
    await Promise.all([d1(source, table), d1(target, table)]);
    const awkward = `(9223372036854775807), (-9223372036854775808), (9007199254740993), (7), (7.0), (0.1 + 0.2), (5e-324),
      (9e999), (-9e999), (x'00ff80'), (x''), (''), ('7'), ('a' || char(0) || 'b😀"\\'), (null), (hex(randomblob(900000)))`;
    await d1(source, `insert into added_later select 'odd', row_number() over (), column1 from (values ${awkward})`);
    await d1(
      source,
      `with recursive n (n) as (values (1) union all select n + 1 from n where n < 14000)
       insert into added_later select 'many', 9007199254740000 + n, n from n`,
    );
    await source.ok("PUT", "/v1/rules", { text: "Before\u0000after", based_on: 1 });
    // The library's sequence is then past its last row.
    const shelved: Json = await (await source.send("/v1/library?name=old.txt", { method: "POST", body: "Old" })).json();
    await source.ok("DELETE", `/v1/library/${shelved.id}`);
    const [key, labels] = [`notes/${"é &?".repeat(40)}`, { customMetadata: { "a b": "ç=&" } }];
    const put = { ...labels, httpMetadata: { contentType: "text/x-note", cacheExpiry: new Date(2e12) } };
    await (await source.miniflare.getR2Bucket("FILES")).put(key, "", put);
    await source.ok("POST", "/v1/sign-in-links");
    // An edit delivers what these books still owe D1, which the restored copy would otherwise be first to do.
    await source.ok("POST", "/v1/vendors?entity=hall", { name: "Quillon Ferries" });
    await source.idle();

    const file = at("whole.tar.gz");
    expect(await mazda.run(["backup", file], envOf(source))).toMatchObject({ code: 0, stderr: "" });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(readdirSync(mazda.cwd).filter((name) => name.includes(".part"))).toEqual([]);
    const backup = await openBackup(file);
    expect(backup.table("d1", "added_later").pages.length).toBeGreaterThan(2);
    expect(backup.store("quickbooks/garden").values.grant).toBe("lapsed");

    const before = tablesOnDisk(data);
    // What the target has in memory must not outlive the restore.
    expect((await target.get("/v1/settings")).currency).toBe("USD");
    const restored = await mazda.run(["restore", file], envOf(target));
    expect(restored.stdout).toContain("mazda controls --agent accounting-manager --resume");
    expect(restored.stdout).toContain("mazda quickbooks --connect --entity garden");
    expect((await target.get("/v1/settings")).currency).toBe("NZD");
    expect(await target.get(`${MANAGER}/controls`)).toMatchObject({ mode: "live", stopped: true });
    await target.idle();

    const after = tablesOnDisk(target.data);
    expect(after["d1/sessions"]).toBeUndefined();
    expect(after["d1/audit"]?.slice(0, -1)).toEqual(before["d1/audit"]);
    // The start and the restore have each swept the jobs.
    expect(after["d1/jobs"]?.length).toBe(before["d1/jobs"]?.length);
    const compared = [...new Set([before, after].flatMap(Object.keys))].filter(
      (name) => !/^d1\/(sessions|tokens|audit|jobs|d1_migrations)$/.test(name),
    );
    expect(compared.length).toBeGreaterThan(60);
    for (const name of compared) expect(after[name], name).toEqual(before[name]);

    const listed = async (server: Server) => (await server.get("/v1/backup/files")).items;
    expect(await listed(target)).toEqual(await listed(source));
    const kept = await (await target.miniflare.getR2Bucket("FILES")).head(key);
    expect({ httpMetadata: kept?.httpMetadata, customMetadata: kept?.customMetadata }).toEqual(put);
  });

  test.runIf(release === FIRST)("is not restored over what a server holds", async () => {
    const before = tablesOnDisk(target.data);
    await expect(restore(createApi(target), release.backup)).rejects.toThrow(/not empty \(it holds: .*documents/);
    expect(tablesOnDisk(target.data)).toEqual(before);
  });
});

describe.each(RELEASES)("the backup that release $name made", (release) => {
  const server = useEmpty();

  test("goes into a server that only its crons have used, and is answered as it was then", async () => {
    await server.fire("0 8 * * *");
    await server.fire("* * * * *");
    await server.idle();
    await restore(createApi(server), release.backup);
    const answers = release.answers();
    // A restore suspends each named token, since it may have been revoked after the backup.
    for (const token of answers["/v1/tokens"].items) token.suspended_at = expect.any(String);
    await expectAnswers(server, answers);
  });
});

describe("a restore", () => {
  const server = useEmpty();

  test("of a file that is damaged is refused before the server is asked", async () => {
    const whole = readFileSync(FIRST.backup);
    const flipped = Buffer.from(whole).fill(0x55, 9_000, 9_001);
    for (const bytes of [whole.subarray(0, -4), whole.subarray(0, 9_000), flipped, Buffer.from("date,amount"), ""]) {
      writeFileSync(at("bad.tar.gz"), bytes);
      await expect(verifyBackup(at("bad.tar.gz"))).rejects.toThrow(/is damaged, or is not a backup of Mazda: \w/);
    }
    const page = "tables/books/hall/expenses/0.json";
    const faults: [string, (backup: OpenBackup) => unknown][] = [
      [`${page} does not match`, ({ entries }) => entries.set(page, Buffer.from("[]"))],
      ["is missing", ({ entries, manifest }) => entries.delete(`r2/${manifest.files[0].key}`)],
      ["r2/extra is not in its manifest", ({ entries }) => entries.set("r2/extra", Buffer.from("x"))],
      ["no manifest", ({ entries }) => entries.delete("manifest.json")],
      ["the rows of traces", ({ table }) => table("d1", "traces").rows++],
      ["the rows of entities", ({ setRows }) => setRows("d1", "entities", [{ key: "a", name: ["b"] }])],
      ["name of a table", ({ table }) => table("d1", "traces").columns.push('x"); drop table traces; --')],
      ["newer Mazda", ({ manifest }) => manifest.format++],
    ];
    for (const [cause, edit] of faults) await expect(verifyBackup(await edited(edit))).rejects.toThrow(cause);
  });

  test("that is typed as `backup` does not replace the file with the empty server's", async () => {
    const whole = readFileSync(FIRST.backup);
    writeFileSync(at("only.tar.gz"), whole);
    await expect(backUp(createApi(server), at("only.tar.gz"), 60)).rejects.toThrow("was not replaced");
    expect(readFileSync(at("only.tar.gz")).equals(whole)).toBe(true);
    for (const _ of [1, 2]) await backUp(createApi(server), at("empty.tar.gz"), 60);
  });

  test("from a newer release, or with names that the schema lacks, writes nothing", async () => {
    const faults: [RegExp, (backup: OpenBackup) => unknown][] = [
      [/newer Mazda .*9999_later/, ({ store }) => store("d1").schema.push("9999_later.sql")],
      [/newer Mazda .*books\/hall/, ({ store }) => Object.assign(store("books/hall"), { schema: 999 })],
      [/no table sessions/, ({ setRows }) => setRows("d1", "sessions", [{ hash: "a" }])],
      [/no table sqlite_master/, ({ setRows }) => setRows("books/hall", "sqlite_master", [{ sql: "select 1" }])],
      [/column colour/, ({ setRows }) => setRows("library/library", "rules", [{ colour: "red" }])],
    ];
    for (const [cause, edit] of faults)
      await expect(restore(createApi(server), await edited(edit))).rejects.toThrow(cause);
    expect((await server.get("/v1/backup/head?store=books/hall")).tables.map(({ name }: Json) => name)).not.toContain(
      "expenses",
    );
    expect((await server.get("/v1/backup/files")).items).toEqual([]);
  });

  test("that is cut off leaves a server that says so, and does no work", async () => {
    const api = createApi(server);
    const call: Api["call"] = (op, ...given) =>
      op === completeRestore ? Promise.reject(new Error("Killed.")) : api.call(op, ...given);
    const withStray = await edited(({ setRows }) => setRows("d1", "entities", [{ key: "stray", name: "Stray" }]));
    await expect(restore({ ...api, call }, withStray)).rejects.toThrow("Run the same command again");

    const before = tablesOnDisk(server.data);
    for (const [method, path] of [
      ["GET", "/v1/status"],
      ["GET", "/v1/expenses"],
      ["GET", "/v1/backup/stores"],
      ["POST", "/v1/documents"],
      ["PUT", "/v1/settings"],
    ]) {
      const { status, body } = await server.call(method, path, method === "GET" ? undefined : { currency: "EUR" });
      expect([status, body.detail], path).toEqual([503, expect.stringContaining("mazda restore")]);
    }
    for (const cron of ["@reboot", "* * * * *", "0 8 * * *"]) await server.fire(cron);
    expect(tablesOnDisk(server.data)).toEqual(before);
    // Without this, `mazda serve` could not say where it listens.
    await server.ok("POST", "/v1/sign-in-links");
    const page = await server.send("/", { headers: { accept: "text/html" } });
    expect([page.status, await page.text()]).toEqual([503, expect.stringMatching(/<main.*A restore is under way/s)]);
  });

  test("can then be run again, from an older schema, and takes up the work that was owed", async () => {
    let owed: Json;
    const older = await edited(({ store, rows, setRows }) => {
      store("d1").schema.splice(1);
      store("books/garden").schema = 1;
      for (const later of ["_reference_audits", "_snapshots"]) setRows("books/garden", later, []);
      const [first, ...others] = rows("d1", "documents").filter(({ entity }) => entity === "hall");
      // As if it was being read, under a lease that is far from over, by a release that had no `lane`.
      owed = { ...first, status: "running", lease: "gone", next_attempt_at: 9e12, fields: null };
      setRows(
        "d1",
        "documents",
        [owed, ...others].map(({ lane: _, ...row }) => row),
      );
      const message = JSON.stringify({ type: "entity", key: "unsent" });
      setRows("books/garden", "outbox", [{ seq: 99, message }]);
    });
    await restore(createApi(server), older);
    await server.idle();
    const path = `/v1/documents/${owed.id}`;
    const { fields, expense_ids } = FIRST.answers()[path];
    expect(await server.get(path)).toMatchObject({ status: "posted", fields, expense_ids });
    const keys = async () => (await server.get("/v1/entities")).items.map(({ key }: Json) => key);
    await expect.poll(keys, { timeout: 5_000 }).toEqual(["default", "garden", "hall", "unsent"]);

    // These need a table from a later step, the full-text triggers, and the journal's.
    expect((await server.get("/v1/snapshot?entity=garden")).spent).toMatchObject([{ amount_cents: 1250 }]);
    const seeds = { date: "2025-04-01", amount_cents: 300, vendor: "Larkspur Hardware", description: "Poppy seeds" };
    const { change_id } = await server.ok("POST", "/v1/expenses?entity=garden", seeds);
    expect((await server.get("/v1/expenses?entity=garden&q=poppy")).items).toHaveLength(1);
    await server.ok("POST", `/v1/history/${change_id}/undo?entity=garden`);
    expect((await server.get("/v1/expenses?entity=garden")).items).toHaveLength(1);
  });

  test("renames and drops what the migrations since the backup have", () => {
    const all = [
      { migration: "1", moved: { "notes.body": "text" } },
      { migration: "2", moved: { notes: "memos", "notes.colour": null, drafts: null } },
    ];
    const notes = { name: "notes", columns: ["colour", "body"] };
    expect(upgraded(notes, upgradesSince([], all))).toEqual({ name: "memos", columns: ["text"], kept: [1] });
    expect(upgraded(notes, upgradesSince(["1", "2"], all))).toEqual({ ...notes, kept: [0, 1] });
    expect(upgraded({ name: "drafts", columns: ["id"] }, upgradesSince(["1"], all))).toBeNull();
  });
});

describe("a backup of a server at work", () => {
  const server = useEmpty();
  let receipts = 0;
  const another = () => receipt({ cents: 1_000 + 10 * ++receipts });

  /** Does something each time that the backup has read rows of a table. */
  function interleaved(work: (read: Json) => Promise<unknown> | false): Api {
    const api = createApi(server);
    const call: Api["call"] = async (op, ...given) => {
      const reply = await api.call(op, ...given);
      if (op === readStoreRows) await work(given[1]);
      return reply;
    };
    return { ...api, call };
  }

  test("is of one moment, though documents are posted between its reading of one store and the next", async () => {
    await server.ingest(another());
    const left = new Map([
      ["documents", 2],
      ["expenses", 2],
    ]);
    const api = interleaved(async ({ table }) => {
      const times = left.get(table);
      if (!times) return;
      left.set(table, times - 1);
      await server.ingest(another(), table === "documents" ? "" : `entity=new${times}`);
      await server.upload(another());
    });
    await backUp(api, at("busy.tar.gz"), 60);
    await verifyBackup(at("busy.tar.gz"));

    const { rows, entries, manifest } = await openBackup(at("busy.tar.gz"));
    const documents = rows("d1", "documents");
    expect(documents).toHaveLength(9);
    for (const { sha256 } of documents) expect(entries.has(`r2/files/${sha256}`)).toBe(true);
    const booked = manifest.stores
      .filter(({ store }: Json) => store.startsWith("books/"))
      .flatMap(({ store }: Json) => rows(store, "evidence").map(({ document_id }) => document_id));
    expect(documents.map(({ id }) => id)).toEqual(expect.arrayContaining(booked));
    expect(booked).toEqual(
      expect.arrayContaining(documents.flatMap(({ id, status }) => (status === "posted" ? id : []))),
    );
  });

  test("is not held up by the minutely cron", async () => {
    await server.idle();
    const api = interleaved(({ table }) => table === "documents" && server.fire("* * * * *"));
    expect((await backUp(api, at("cron.tar.gz"), 0)).stores.length).toBeGreaterThan(3);
  });

  test("finishes, and restores to whole books, though every reading is followed by an edit and an upload", async () => {
    const typed = await server.ok("POST", "/v1/expenses", { date: "2025-03-14", amount_cents: 1, vendor: "Elm Cafe" });
    let amount_cents = 1;
    // Tables are read several at once, and the amount counts the edits only if none overtakes another.
    const inTurn = pLimit(1);
    const api = interleaved(async ({ table }) => {
      if (!["documents", "expenses", "audit"].includes(table)) return;
      await inTurn(() => server.ok("PATCH", `/v1/expenses/${typed.id}`, { amount_cents: ++amount_cents }));
      await server.upload(another());
    });
    let isBusy = true;
    const stream = (async () => {
      while (isBusy) await server.upload(another()).then(() => sleep(100));
    })();
    await backUp(api, at("steady.tar.gz"), 0).finally(() => {
      isBusy = false;
    });
    await stream;
    await server.idle();
    expect(Object.keys(tablesOnDisk(server.data)).filter((name) => name.includes("_moment_"))).toEqual([]);

    const { rows } = await openBackup(at("steady.tar.gz"));
    const edits = rows("books/default", "changes").filter(({ action }) => action === "expense.changed");
    expect(edits.length).toBeLessThan(amount_cents - 1);
    expect(rows("d1", "audit").filter(({ action }) => action === "expense.changed")).toHaveLength(edits.length);
    const copy = withClient(await borrowInstance({ variables }));
    onTestFinished(() => copy.close());
    await restore(createApi(copy), at("steady.tar.gz"));
    await copy.idle();
    expect(await copy.get(`/v1/expenses/${typed.id}`)).toMatchObject({ amount_cents: edits.length + 1 });
    const documents = (await copy.get("/v1/documents?limit=1000")).items;
    expect(new Set(documents.map(({ status }: Json) => status))).toEqual(new Set(["posted"]));
    expect((await copy.get("/v1/expenses?limit=1000")).items).toHaveLength(documents.length + 1);
  });
});

describe("an earlier file of the same name", () => {
  const [server, other] = [useEmpty(), useEmpty()];
  const SEEDS = { date: "2025-03-14", amount_cents: 1250, vendor: "Orchard Feed" };

  async function expectKept(by: Server, path: string, cause: string) {
    const bytes = readFileSync(path);
    await expect(backUp(createApi(by), path, 0)).rejects.toThrow(cause);
    expect(readFileSync(path).equals(bytes)).toBe(true);
    expect(readdirSync(mazda.cwd).filter((name) => name.includes(".part"))).toEqual([]);
  }

  test("is kept if it is no backup", async () => {
    writeFileSync(at("ledger.csv"), "date,amount");
    await expectKept(server, at("ledger.csv"), "was not replaced");
  });

  test("is kept if it holds anything that the server lacks, of whatever kind", async () => {
    const file = at("ours.tar.gz");
    const contents: [string, () => Promise<unknown>][] = [
      ["messages: 1", () => server.ok("POST", `${MANAGER}/inbox`, { id: "m1", from: "ann", text: "Hello?" })],
      ["audit log", () => server.send("/v1/library?name=bylaws.txt", { method: "POST", body: "Bylaws" })],
      ["changes to the books: 1", () => server.ok("POST", "/v1/expenses", SEEDS)],
    ];
    for (const [cause, add] of contents) {
      await add();
      await backUp(createApi(server), file, 0);
      await expectKept(other, file, cause);
    }
  });

  test("is kept by a copy that was restored from an older backup, though that has more rows by now", async () => {
    const file = at("ours.tar.gz");
    await restore(createApi(other), file);
    await server.ok("POST", "/v1/expenses", SEEDS);
    await backUp(createApi(server), file, 0);
    for (const _ of [1, 2, 3]) await other.ok("POST", "/v1/expenses", SEEDS);
    await expectKept(other, file, "changes to the books: 1");
  });

  test("is replaced after what a person has undone, voided or deleted", async () => {
    const file = at("ours.tar.gz");
    const { change_id } = await server.ok("POST", "/v1/expenses", SEEDS);
    const { id } = await server.ingest(receipt(), "entity=slip");
    await server.ok("POST", `/v1/documents/${id}/correction`, { vendor: "Elm Cafe" });
    await backUp(createApi(server), file, 0);
    await server.ok("POST", `/v1/history/${change_id}/undo`);
    await server.ok("POST", `/v1/documents/${id}/void`);
    await server.ok("DELETE", "/v1/entities/slip");
    await server.ok("DELETE", `/v1/library/${(await server.get("/v1/library")).items[0].id}`);
    const { created_at } = await backUp(createApi(server), file, 0);
    expect(await verifyBackup(file)).toMatchObject({ created_at });
  });
});
