import { readdirSync, readFileSync } from "node:fs";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, beforeAll, expect, test } from "vitest";
import * as ops from "../../../src/shared/loop/operations.ts";
import { builtWorker } from "../../support/built-worker.ts";
import { migrations } from "../../support/migrations.ts";

let miniflare: Miniflare;
beforeAll(async () => {
  const { cf, ...toy } = await builtWorker("test/support/toy-worker.ts");
  const { modules } = await builtWorker("durable-objects/agent/agent.ts");
  const shared = { ...toy, d1Databases: ["DB"], queueProducers: { JOBS: "jobs", NOTICES: "notices" } };
  const AGENT = { className: "Agent", useSQLite: true };
  const workers = [
    {
      ...shared,
      name: "toy",
      r2Buckets: ["FILES"],
      queueConsumers: { jobs: { maxBatchTimeout: 0 } },
      durableObjects: { AGENT: { ...AGENT, scriptName: "objects" } },
    },
    { ...shared, name: "objects", modules, durableObjects: { AGENT } },
  ];
  miniflare = new Miniflare(convertV4MiniflareOptions({ cf, workers }));
  await (await miniflare.getD1Database("DB")).prepare(migrations()).run();
}, 60_000);
afterAll(() => miniflare.dispose());

const send = ({ route }, input = {}, id?: string) =>
  miniflare.dispatchFetch("http://localhost/", {
    method: "POST",
    body: JSON.stringify({ route, params: { agent: "crier", id }, input }),
  });
const call = async (...given: Parameters<typeof send>) => (await send(...given)).json();
const idle = () => expect.poll(() => call({ route: "pending" }), { timeout: 30_000 }).toBe(0);

test("an agent that is only a package learns, is proven, approved, watched and rolled back", async () => {
  const first = await call(ops.addRun, { input: "hear ye", expected: "HEAR YE" });
  expect(first).toMatchObject({ output: "hear ye", verdict: "fail", revision_id: "rev_1" });
  expect(await call(ops.correctRun, { expected: "HEAR YE" }, first.id)).toMatchObject({ input: "hear ye" });
  const words = Array.from({ length: 60 }, (_, at) => `word ${at}`);
  await call(ops.addCases, { cases: words.map((input) => ({ id: input, input, expected: input.toUpperCase() })) });

  await call(ops.improveAgent);
  await idle();
  const { items } = await call(ops.listProposals);
  expect(items).toMatchObject([
    { status: "awaiting_approval", commands: [{ rule: { value: "upper" } }], experiment: { losses: 0 } },
  ]);
  const [{ id, gates }] = items;
  expect(gates.map(({ passed }) => passed)).toEqual([true, true, true, true]);
  expect(await (await send(ops.getProposalReport, {}, id)).text()).toContain("add the rule spelling");

  const commands = [{ type: "context_rule_patch", rule: { kind: "spelling", value: "reversed" } }];
  const useless = await call(ops.addProposal, { reason: "A guess.", commands });
  await idle();
  expect(await call(ops.getProposal, {}, useless.id)).toMatchObject({ status: "rejected" });
  expect((await send(ops.approveProposal, {}, useless.id)).status).toBe(409);

  expect(await call(ops.approveProposal, {}, id)).toMatchObject({ status: "active", revision_id: "rev_2" });
  expect(await call(ops.addRun, { input: "oyez", expected: "OYEZ" })).toMatchObject({ verdict: "pass" });
  await idle();
  expect((await call(ops.listWatches)).items).toMatchObject([{ status: "watching", runs: 1, failures: 0 }]);
  expect((await call(ops.listPostedRuns, {}, "rev_2")).items).toMatchObject([{ output: "OYEZ", name: null }]);

  await call(ops.rollBack, { revision_id: "rev_1" });
  expect(await call(ops.addRun, { input: "oyez" })).toMatchObject({ output: "oyez", revision_id: "rev_1" });
  expect(await call(ops.getProposal, {}, id)).toMatchObject({ status: "rolled_back" });
}, 90_000);

test("the loop names no agent, host or bookkeeping, but for the values that a profile may hold", () => {
  const files = readdirSync("src/shared/loop", { recursive: true, withFileTypes: true }).filter((file) =>
    file.isFile(),
  );
  const lines = files.flatMap(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, "utf8").split("\n"));
  const naming = lines.filter((line) => /letta|minion|suzuki|receipt|invoice|vendor|\bbooks\b|financ/i.test(line));
  expect(naming.filter((line) => !/^ +(llm: z)?\.enum\(/.test(line))).toEqual([]);
});
