// State is a code, and a sentence is only for people: with every sentence scrambled, Mazda decides as she always does.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { runInNewContext } from "node:vm";
import { afterAll, expect, test } from "vitest";
import { startModel } from "./support/model.ts";
import { receipt } from "./support/receipts.ts";
import { reviewsOf } from "./support/reviews.ts";
import { scramble, scrambledWorkers } from "./support/scramble.ts";
import { type Json, startServer } from "./support/server.ts";

const model = await startModel();
const tunnel = createServer((_, response) => response.writeHead(502, { "retry-after": "300" }).end());
await new Promise<void>((listening) => tunnel.listen(0, "127.0.0.1", listening));
const server = await startServer({
  rewire: await scrambledWorkers(),
  variables: {
    ...model.variables,
    MAZDA_EXECUTOR_URL: `http://127.0.0.1:${(tunnel.address() as Json).port}`,
    MAZDA_RATE_LIMIT_WRONG_TOKENS: "1",
  },
});
afterAll(() => Promise.all([server.close(), model.close(), tunnel.close()]));

const asked = async (entity: string) =>
  (await server.get(`/v1/review?entity=${entity}`)).questions.map(({ sort, id }: Json) => [sort, id]);
const pageOf = async (path: string) => (await server.send(path, { headers: { accept: "text/html" } })).text();
const openNotices = async () => {
  await server.fire("* * * * *");
  return (await server.get("/v1/notices?status=open")).items.map(({ id }: Json) => id);
};

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: these are programs
test.each([
  ["a word", '"It may be a duplicate.".includes("duplicate")'],
  ["a pattern", '/^The \\w+ was read/.test(`The ${"total"} was read as 5.`)'],
  ["a copy", '"It is down." === "It is down."'],
  ["a shared prefix", 'const BY = "Voided by"; `${BY} Ann`.startsWith(BY)'],
])("scrambling breaks a match by %s", (_, code) => {
  expect([runInNewContext(code), runInNewContext(scramble({ "code.ts": code })["code.ts"])]).toEqual([true, false]);
});

// biome-ignore-end lint/suspicious/noTemplateCurlyInString: these are programs

test("a voided document is no failure, no question, and takes no correction", async () => {
  const voided = await server.ingest(receipt(), "entity=voids");
  const failed = await server.ingest("{\\rtf1 Petrol}", "entity=voids");
  const { reason } = await server.ok("POST", `/v1/documents/${voided.id}/void`, {});
  expect(reason).not.toMatch(/voided/i);

  expect(await asked("voids")).toEqual([["failed", failed.id]]);
  const failures = (await server.get("/v1/failures")).items.map(({ id }: Json) => id);
  expect(failures).toEqual([`document:${failed.id}`]);
  expect((await server.call("POST", `/v1/failures/document:${voided.id}/retry`)).status).toBe(404);
  expect((await server.call("POST", `/v1/documents/${voided.id}/correction`, {})).status).toBe(409);

  await server.ok("POST", `/v1/documents/${voided.id}/retry`);
  await server.idle();
  expect(await server.get(`/v1/documents/${voided.id}`)).toMatchObject({ status: "posted", reason_code: null });
});

test("a possible duplicate is held, and shown beside the expense that it may repeat", async () => {
  const first = await server.ingest(receipt({ number: null }), "entity=twins");
  const second = await server.ingest(receipt({ number: null, date: "03/15/2026" }), "entity=twins");
  const [twin] = first.expense_ids;
  expect(second).toMatchObject({ status: "held", reason_code: "duplicate", duplicate_of: twin });
  expect(second.reason).not.toContain("duplicate");
  expect(await asked("twins")).toEqual([["held", second.id]]);
  expect(await pageOf("/review?entity=twins")).toContain('data-key="d"');

  const confirmed = await server.ok("POST", `/v1/documents/${second.id}/correction`, {});
  expect(confirmed).toMatchObject({ status: "posted", reason_code: null, duplicate_of: null });
  expect(await asked("twins")).toEqual([]);
});

test("a misreading is blamed on the reader and coached, and a wrong sum on the paper is not", async () => {
  const totals = [2000, 2200];
  const read = { vendor: "Larkspur Paper Supply", date: "2026-03-14", currency: "USD" };
  model.script = ({ user }) =>
    user.includes("Sundries") ? JSON.stringify({ ...read, total_cents: totals.shift() }) : "";
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model" } });
  const misread = await server.ingest(receipt(), "entity=blame");
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "rules" } });
  const wrongSum = await server.ingest(receipt({ cents: 3000, total: 9900 }), "entity=blame");

  const outcomes = async (document: Json) => (await reviewsOf(server, document)).map(({ outcome }: Json) => outcome);
  expect([misread.status, await outcomes(misread)]).toEqual(["posted", ["B", "A"]]);
  expect([wrongSum.status, await outcomes(wrongSum)]).toEqual(["held", ["A"]]);
});

test("a browser with too many wrong tokens is still offered the form to sign in", async () => {
  const wrong = () => server.sendBare("/", { headers: { accept: "text/html", authorization: "Bearer wrong" } });
  await wrong();
  const refused = await wrong();
  expect([refused.status, await refused.text()]).toEqual([429, expect.stringContaining('type="password"')]);
});

// Last, since the scan stays pending.
test("a scan that waits for the executor is an outage, and no question", async () => {
  expect(await openNotices()).not.toContain("executor");
  const id = await server.upload(readFileSync("examples/receipts/cafe-scan.png"), "entity=outage");
  await expect.poll(async () => (await server.get(`/v1/documents/${id}`)).reason, { timeout: 30_000 }).toBeTruthy();

  const { questions, waiting } = await server.get("/v1/review?entity=outage");
  expect([questions, waiting]).toMatchObject([[], [{ id, reason_code: "no_executor" }]]);
  expect(waiting[0].reason).not.toMatch(/executor/i);
  expect(await openNotices()).toContain("executor");
});
