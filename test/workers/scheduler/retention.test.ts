import { expect, test } from "vitest";
import { createApp } from "../../../src/shared/app.ts";
import { crons } from "../../../workers/scheduler/crons.ts";
import { receipt } from "../../support/receipts.ts";
import { type Json, useServer } from "../../support/server.ts";

const OLD = "2020-01-01T00:00:00.000Z";
const server = useServer({ variables: { MAZDA_EXECUTOR_URL: "" } });

const database = () => server.miniflare.getD1Database("DB");
const query = async (text: string): Promise<Json[]> => (await (await database()).prepare(text).all()).results;
const ids = async (from: string) => (await query(`select id from ${from} order by 1`)).map(({ id }) => id);

async function prune() {
  await query("insert or replace into jobs (id, kind, status, next_attempt_at) values ('prune', 'prune', 'queued', 0)");
  await server.ok("POST", "/v1/jobs/prune/retry");
  await server.idle();
  expect((await server.get("/v1/failures")).items).toEqual([]);
}

/** Stores runs as the agent `clerk` might have made them. `names` is a query. */
const storeRuns = (names: string, { mode = "live", revision = "rev-1", at = OLD } = {}) =>
  query(`insert into traces (id, agent, mode, subject, revision_id, versions, tool_calls, usage, started_at, duration_ms, judgement)
    select value, 'clerk', '${mode}', value, '${revision}', '{}', '[]', '{}', '${at}', 0, '{}' from (${names})`);
const named = (...names: string[]) => `select value from json_each('${JSON.stringify(names)}')`;

test("the default prunes nothing that was stored before it began", async () => {
  await storeRuns(named("before", "before-too"));
  await prune();
  expect(await server.get("/v1/retention")).toEqual({ days: 90, kept_before: expect.any(String), pruned_before: null });

  await query("update retention set kept_before = '2021-01-01T00:00:00.000Z'");
  await storeRuns(named("restored"));
  await storeRuns(named("since"), { at: "2022-01-01T00:00:00.000Z" });
  await storeRuns(named("today"), { at: new Date().toISOString() });
  await prune();
  expect(await ids("traces")).toEqual(["before", "before-too", "restored", "today"]);

  await server.ok("PUT", "/v1/retention", { days: null });
  await prune();
  expect(await ids("traces")).toHaveLength(4);
  expect((await server.call("PUT", "/v1/retention", { days: 0 })).status).toBe(422);
});

test("a chosen retention prunes every old run but those that open work rests on", async () => {
  await storeRuns("with recursive n(value) as (select 1 union all select value + 1 from n limit 1100) select * from n");
  await storeRuns(named("escalated", "dismissed", "unreviewed", "message:waits"));
  await storeRuns(named("watched"), { revision: "rev-3" });
  await storeRuns(named("parent"), { revision: "rev-2" });
  await storeRuns(named("open-pair", "closed-pair", "last-of-its-mode"), { mode: "experiment" });
  await storeRuns(named("tonight"), { at: new Date().toISOString() });
  const files = await server.miniflare.getR2Bucket("FILES");
  for (const id of ["open", "closed"]) await files.put(`experiments/${id}/1/world.json`, "{}");
  const proposals = "json_each(json_object('open', 'awaiting_approval', 'closed', 'rejected'))";
  await query(`
    insert into proposals (id, agent, status, reason, commands, inverse, baseline_id, unproven, created_by, created_at)
      select key, 'clerk', value, '', '[]', '[]', 'rev-1', 0, 'operator', '${OLD}' from ${proposals};
    insert into pairs (proposal_id, replay, subject, version, pair)
      select key, 0, 'case', 1, json_object('candidate', json_object('run_id', key || '-pair')) from ${proposals};
    insert into escalations (id, defect, bug_id, run_id, status, bug_description, metadata, sightings, round, first_seen_at, last_seen_at)
      select key, key, key, key, value, '', '{}', 1, 1, '${OLD}', '${OLD}'
      from json_each(json_object('escalated', 'needs_review', 'dismissed', 'dismissed'));
    insert into owed_reviews (id, due_at) values ('unreviewed', 9e15);
    insert into letters (agent, id, "from", text, thread, origin, received_at, status)
      values ('clerk', 'waits', '', '', '', '{}', '${OLD}', 'queued');
    insert into jobs (id, kind, status, next_attempt_at) values ('watch:clerk', 'watch', 'queued', 9e15);
    insert into watches values ('clerk', 'rev-3', 'watching', '{"baseline":{"revision_id":"rev-2"}}', (select max(seq) from traces), 0);
    insert into notices (id, kind, title, detail, raised_at, closed_at)
      values ('shut', 'upkeep', '', '', '${OLD}', '${OLD}'), ('unread', 'upkeep', '', '', '${OLD}', null);
    insert into regressions (id, agent, revision_id, report, results)
      select value, 'clerk', 'rev-1',
        json_object('finished_at', '${OLD}', 'outcome', iif(value in ('first', 'worse'), value, 'steady')), '[]'
      from (${named("first", "worse", "earlier", "latest")});
    insert into sessions values ('expired', 'cookie', '', 1)`);

  await server.ok("PUT", "/v1/retention", { days: 30 });
  await prune();
  const needed = ["escalated", "last-of-its-mode", "message:waits", "open-pair", "parent", "unreviewed", "watched"];
  expect(await ids("traces")).toEqual([...needed, "today", "tonight"].sort());
  expect([await ids("proposals"), await ids("notices"), await ids("regressions")]).toEqual([
    ["closed", "open"],
    ["unread"],
    ["latest", "worse"],
  ]);
  expect(await query("select proposal_id from pairs union all select hash from sessions")).toEqual([
    { proposal_id: "open" },
  ]);
  expect((await files.list({ prefix: "experiments/" })).objects.map(({ key }) => key)).toEqual([
    "experiments/open/1/world.json",
  ]);
  await query("delete from watches; delete from jobs; delete from escalations");
});

test("a document whose run was pruned says so, and can still be corrected into a case", async () => {
  const held = await server.ingest(receipt({ cents: 1_000, total: 99_999 }));
  const posted = await server.ingest(receipt({ cents: 2_000 }));
  const sampled = await server.ingest(receipt({ cents: 3_000 }));
  await server.ingest(receipt({ cents: 4_000 }));
  const correct = (total_cents: number) => server.ok("POST", `/v1/documents/${posted.id}/correction`, { total_cents });
  await correct(2_300);
  await server.idle();
  const cases = await query("select id, input from cases");
  await query(`update traces set started_at = '${OLD}'; delete from cases`);
  await prune();

  const statusOf = async ({ run_id }: Json) => (await server.call("GET", `/v1/runs/${run_id}`)).status;
  expect(await Promise.all([held, posted, sampled].map(statusOf))).toEqual([200, 404, 200]);
  expect(await query(`select 1 from reviews where id = '${posted.run_id}'`)).toEqual([]);
  const run = `/runs/${posted.run_id}`;
  for (const path of [`/v1${run}`, `/v1${run}/report`, `/v1${run}/review`, run, `/documents/${posted.id}`]) {
    expect(await (await server.send(path)).text()).toContain("was pruned");
  }
  await correct(2_400);
  await server.idle();
  const parsed = (rows: Json[]) => rows.map(({ id, input }) => [id, JSON.parse(input)]);
  expect(parsed(await query("select id, input from cases"))).toEqual(parsed(cases));
});

test("a snapshot goes once it is old, unless it is the current one", async () => {
  const take = async () => (await server.get("/v1/snapshot")).snapshot_id;
  const first = await take();
  await server.ok("POST", "/v1/vendors", { name: "Orchard Feed" });
  const second = await take();
  const statuses = () =>
    Promise.all([first, second].map(async (id) => (await server.call("GET", `/v1/snapshots/${id}`)).status));
  await prune();
  expect(await statuses()).toEqual([200, 200]);
  await query("update retention set days = 0");
  await prune();
  expect(await statuses()).toEqual([404, 200]);
});

test("neither the minute's sweep nor the status reads a table that grows with the documents", async () => {
  const db = await database();
  const statements = new Set<string>();
  const prepare = (text: string) => statements.add(text) && db.prepare(text);
  const env = await server.miniflare.getBindings<Json>("mazda-scheduler");
  const services = createApp({ ...env, DB: { prepare, batch: (all: Json) => db.batch(all) } });
  await crons["* * * * *"](services);
  await Promise.all([services.upkeep.pending(), services.entities.list()]);
  await server.idle();

  const steps = [];
  for (const text of statements) {
    const blanks = Array.from(text.matchAll(/\?/g), () => 1);
    const { results } = await db
      .prepare(`explain query plan ${text}`)
      .bind(...blanks)
      .all();
    steps.push(...results.map(({ detail }: Json) => detail));
  }
  expect(steps).toContainEqual(expect.stringMatching(/^SEARCH documents /));
  const growing = /^SCAN (documents|traces|reviews|model_calls|audit|filed_texts|cases|letters)\b(?!.* documents_owed)/;
  expect(steps.filter((step) => growing.test(step))).toEqual([]);
});
