import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { NOTHING_SPENT } from "../../../src/shared/core/conversation.ts";
import { useMazda } from "../../cli/mazda.ts";
import { sql } from "../../support/reviews.ts";
import { type Json, useServer } from "../../support/server.ts";

/** Stands in for the executor, and knows only whether the live checkout has the fix. */
let isMerged = false;
const executor = createServer((request, response) => {
  const step = { status: "ended", text: JSON.stringify(isMerged), spent: NOTHING_SPENT, error: null };
  response.writeHead(request.url === "/workshop/merged" ? 200 : 503, { "content-type": "application/json" });
  response.end(JSON.stringify(step));
});
await once(executor.listen(0, "127.0.0.1"), "listening");
afterAll(() => void executor.close());

const MAZDA_EXECUTOR_URL = `http://127.0.0.1:${(executor.address() as AddressInfo).port}`;
const server = useServer({ variables: { MAZDA_EXECUTOR_URL, MAZDA_EXECUTOR_TOKEN: "an-executor-token" } });
const mazda = useMazda({ inProcess: true });

const CRASH = { repo_path: "/srv/books", bug_description: "The importer raises KeyError: 'memo'." };
const block = (words: string) => `## Escalation\nrepo_path: /srv/books\nbug_description: |\n  ${words}\n`;
const file = async (request: object) => (await server.ok("POST", "/escalate", { ...CRASH, ...request })).escalations[0];
const shown = ({ id }: Json) => server.get(`/v1/escalations/${id}`);
const decide = ({ id }: Json, action: string, body = {}) =>
  server.call("POST", `/v1/escalations/${id}/${action}`, body);
const noticed = async ({ id }: Json) =>
  (await server.get("/v1/notices")).items.some((notice: Json) => notice.id.includes(id));

async function post(body: string | Uint8Array, type?: string, query = "") {
  const headers: Record<string, string> = type ? { "content-type": type } : {};
  const response = await server.send(`/escalate${query}`, { method: "POST", headers, body: Buffer.from(body) });
  return { status: response.status, body: (await response.json()) as Json };
}

test("a GET is 405 with or without a token, a POST without one 401, and an empty body 422", async () => {
  const bare = (method: string) => fetch(`${server.url}/escalate`, { method });
  const replies = [
    bare("GET"),
    server.send("/escalate?run_id=1"),
    bare("POST"),
    post(""),
    post(" \n", "text/markdown"),
    post("{}"),
  ];
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([405, 405, 401, 422, 422, 422]);
});

test("what is too large, too deep or not JSON is refused with its cause, and nothing of it is stored", async () => {
  const deep = `{"bug_description":"x","metadata":{"a":${"[".repeat(5_000)}${"]".repeat(5_000)}}}`;
  const bodies = [
    "x".repeat(1_100_000),
    "x\n".repeat(20_001),
    block("It crashed.") + block("x".repeat(200_001)),
    block("It crashed.").repeat(101),
    deep,
    '{"password": hunter2',
  ];
  const replies = await Promise.all(bodies.map((body) => post(body)));
  expect(replies.map(({ status }) => status)).toEqual([413, 413, 413, 422, 422, 422]);
  expect(JSON.stringify(replies)).not.toContain("hunter2");
  expect((await server.get("/v1/escalations")).items).toEqual([]);
});

test("a report is the same report whatever its type, line ends or encoding, and one with no block gives 200", async () => {
  const report = block("The café importer crashes.");
  const windows = `\ufeff${report.replaceAll("\n", "\r\n")}`;
  const replies = await Promise.all([
    ...["text/markdown", "text/plain", "application/x-www-form-urlencoded", undefined].map((type) =>
      post(report, type, "?run_id=r-1"),
    ),
    ...[windows, Buffer.from(windows, "utf16le")].map((body) => post(body, "text/markdown", "?run_id=r-1")),
  ]);
  expect(new Set(replies.map(({ status, body }) => `${status} ${body.escalations[0].id}`)).size).toBe(1);
  expect(replies[0]?.status).toBe(202);
  await server.idle();
  expect(await shown(replies[0]?.body.escalations[0])).toMatchObject({
    ...{ outcome: "C", status: "waiting", reason: expect.stringMatching(/model/i), run_id: "r-1", sightings: 6 },
    ...{ bug_description: "The café importer crashes.", stages: [], result: null },
  });
  expect(await post("# Review\n## Escalation\nNone")).toEqual({ status: 200, body: { escalations: [] } });
});

test("a defect filed many times at once is one escalation, and another repository's is another", async () => {
  const filed = await Promise.all(
    Array.from({ length: 12 }, (_, at) => file({ bug_id: "memo", bug_description: `Crash ${at}` })),
  );
  expect(new Set(filed.map(({ id }) => id)).size).toBe(1);
  expect(await file({ bug_id: "Memo", repo_path: "/srv/books/" })).toMatchObject({
    id: filed[0].id,
    sightings: 13,
    round: 1,
  });
  expect(await file({ bug_id: "memo", repo_path: "/srv/other" })).toMatchObject({ sightings: 1 });
});

test("a sighting adds the document that a proof needs, and swaps none", async () => {
  const seen = (document_path?: string) => file({ bug_id: "undocumented", metadata: { document_path } });
  await seen();
  await seen("march.csv");
  expect((await seen("april.csv")).metadata).toEqual({ document_path: "march.csv" });
});

test("no table holds a secret that a request quoted", async () => {
  const secret = "q7hunter2hunter2hunter2";
  const metadata = { failing_command: `API_KEY=${secret} pytest`, env: { password: secret } };
  const filed = await file({ bug_description: `Bearer ${secret} crashes it`, run_id: `token=${secret}`, metadata });
  expect((await decide(filed, "approve", { command: filed.metadata.failing_command })).status).toBe(409);
  await decide(filed, "dismiss", { reason: `password=${secret}` });
  const db = await server.miniflare.getD1Database("DB");
  for (const table of ["escalations", "jobs", "notices", "audit"]) {
    expect(JSON.stringify((await db.prepare(`select * from ${table}`).all()).results)).not.toContain(secret);
  }
});

test("B asks for a study and no hunt, until a sighting shows a crash and then names the repository", async () => {
  const before = (await server.get("/v1/agents/mazda")).last_study;
  const misread = await file({ bug_id: "totals", repo_path: null, bug_description: "The model misread the total." });
  expect(misread).toMatchObject({ outcome: "B", status: "returned" });
  await server.idle();
  expect((await server.get("/v1/agents/mazda")).last_study).not.toEqual(before);
  expect(JSON.stringify(await server.get("/v1/jobs"))).not.toContain(misread.id);

  const { id } = misread;
  expect(await file({ bug_id: "totals", repo_path: null })).toMatchObject({ id, outcome: "C", status: "needs_review" });
  expect(await noticed(misread)).toBe(true);
  expect(await file({ bug_id: "totals" })).toMatchObject({ id, status: "waiting", ...CRASH, sightings: 3 });
  expect(await noticed(misread)).toBe(false);
  expect(JSON.stringify(await server.get("/v1/jobs"))).toContain(`hunt:${id}`);
});

test("a block that is not understood is kept, and a person can have it hunted with the right fields", async () => {
  const [kept] = (await post("## Escalation\nSomeone should look at Tuesday.")).body.escalations;
  expect(kept).toMatchObject({ outcome: null, status: "needs_review", reason: expect.stringContaining("keys") });
  expect((await decide(kept, "hunt")).status).toBe(422);
  expect((await decide(kept, "hunt", CRASH)).body).toMatchObject({
    outcome: "C",
    status: "waiting",
    round: 1,
    ...CRASH,
  });
  expect((await server.get("/v1/audit")).items[0]).toMatchObject({
    action: "escalation.hunt_ordered",
    subject: kept.id,
  });
});

test("an approval is of one exact command, which no sighting can swap", async () => {
  const withCommand = (failing_command: string) => file({ bug_id: "approval", metadata: { failing_command } });
  const filed = await withCommand("make check");
  expect((await withCommand("make other")).metadata.failing_command).toBe("make check");
  expect((await decide(filed, "approve", { command: "make other" })).status).toBe(409);
  expect((await decide(filed, "approve", { command: "make check" })).body.approved_command).toBe("make check");
  await decide(filed, "merged");
  expect(await withCommand("make other")).toMatchObject({ round: 2, status: "waiting", approved_command: null });
});

test("a dismissed defect is still counted, and stays dismissed", async () => {
  await decide(await file({ bug_id: "dismissed" }), "dismiss");
  expect(await file({ bug_id: "dismissed" })).toMatchObject({ status: "dismissed", sightings: 2 });
});

async function proven(bug_id: string) {
  const { id } = await file({ bug_id });
  await server.idle();
  const hunt = { id: `${id}-1`, stages: [], result: { branch: { name: "fix", commit: "a".repeat(40) } } };
  await sql(server, "insert into hunts values (?, 1, ?)", id, JSON.stringify(hunt));
  await sql(server, "update escalations set status = 'proven' where id = ?", id);
  return { id };
}

test("a sighting reopens a proven fix only once the live checkout has it, and the sweep finds a merge by itself", async () => {
  const [seen, quiet] = [await proven("seen-again"), await proven("quiet")];
  await file({ bug_id: "seen-again" });
  await server.idle();
  expect(await shown(seen)).toMatchObject({ status: "proven", round: 1, sightings: 2 });

  isMerged = true;
  await file({ bug_id: "seen-again", run_id: "later" });
  await server.fire("* * * * *");
  await server.idle();
  expect(await shown(seen)).toMatchObject({
    status: "waiting",
    round: 2,
    run_id: "later",
    result: null,
    earlier: [{ id: `${seen.id}-1` }],
  });
  expect(await shown(quiet)).toMatchObject({ status: "merged", round: 1 });
});

test("the command files a folder of reports, goes on past a bad one, and shows and decides", async () => {
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  mkdirSync(join(mazda.cwd, "reports"));
  const files = { "a.md": "", "b.md": block("The exporter crashes."), "c.MD": "# All is well", "d.png": "x" };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(mazda.cwd, "reports", name), text);
  const { code, body } = await mazda.json(["escalate", "reports"], env);
  expect([code, body.items.map(({ error }: Json) => error)]).toEqual([
    1,
    [expect.stringContaining("empty"), null, null],
  ]);

  const { id } = body.escalations[0];
  expect((await mazda.run(["escalations", id, "--dismiss", "known"], env)).stdout).toContain("dismissed it: known");
  expect((await mazda.run(["escalations", id], env)).stdout).toContain("The exporter crashes.");
  expect((await mazda.run(["escalations", "--status", "dismissed"], env)).stdout).toContain(id);
});

test("filing one escalation rewrites no other's notice", async () => {
  const unplaced = (bug_id: string) => file({ bug_id, repo_path: null });
  const first = await unplaced("unplaced-1");
  expect(await noticed(first)).toBe(true);
  const db = await server.miniflare.getD1Database("DB");
  const refuse = `create trigger untouched before update of title on notices when instr(old.id, '${first.id}')
    begin select raise(abort, 'It was rewritten.'); end`;
  await db.prepare(refuse).run();
  const second = await unplaced("unplaced-2").finally(() => db.prepare("drop trigger untouched").run());
  expect([await noticed(first), await noticed(second)]).toEqual([true, true]);
});
