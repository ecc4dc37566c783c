import { readFileSync } from "node:fs";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { splitOf } from "../../../src/shared/loop/cases.ts";
import { concluded } from "../../support/experiments.ts";
import { type Asked, type Script, type StandInLetta, startLetta } from "../../support/letta.ts";
import { receipt } from "../../support/receipts.ts";
import { type SdkScript, startSdk } from "../../support/sdk.ts";
import { borrowServer, type Server } from "../../support/server.ts";
import {
  calling,
  delegationsOf,
  MINIONS,
  playMazda,
  playMinion,
  resultsOf,
  roleOf,
  sdkJob,
} from "../../support/team.ts";

/** At these prices a step of Letta's costs 90 microdollars. A run of the SDK costs 4,500. */
const PRICES = JSON.stringify({ scripted: { input: 1, cached_input: 0, output: 2 } });
const [STEP, SDK_RUN] = [90, 4_500];

const diligent: SdkScript = async ({ prompt, files, call }) => {
  const { tool, input, answer } = sdkJob(prompt, String(files["document.txt"]));
  return answer((await call(tool, input)).text);
};

let server: Server;
let letta: StandInLetta;
let sdk: Awaited<ReturnType<typeof startSdk>>;
let play: { mazda: Script; minion: Script; sdk: SdkScript };
let asked: Asked[];

beforeAll(async () => {
  letta = await startLetta({
    script(turn) {
      asked.push(turn);
      return roleOf(turn) === "mazda" ? play.mazda(turn) : play.minion(turn);
    },
  });
  sdk = await startSdk((run) => play.sdk(run));
  server = await borrowServer({ variables: { ...letta.variables, ...sdk.variables, MAZDA_MODEL_PRICES: PRICES } });
});
afterAll(() => server.close().then(() => Promise.all([letta.close(), sdk.close()])));
beforeEach(() => {
  play = { mazda: (turn) => playMazda(turn, ["parser"]), minion: playMinion, sdk: diligent };
  asked = [];
  sdk.runs.length = 0;
});

const runOf = ({ run_id }) => server.get(`/v1/runs/${run_id}`);
const spentBy = async (agent: string) => (await server.get(`/v1/agents/${agent}/spend`)).total_microdollars;
const configure = (agent: string, settings: object) => server.ok("PATCH", `/v1/agents/${agent}`, { settings });
const byHand = (agent: string, input: string) => server.ok("POST", `/v1/agents/${agent}/runs`, { input });

async function waiting(id: string, reason: RegExp) {
  const check = async () =>
    expect(await server.get(`/v1/documents/${id}`)).toMatchObject({
      status: "queued",
      reason: expect.stringMatching(reason),
    });
  await vi.waitFor(check, { timeout: 60_000, interval: 50 });
}

async function finished(id: string) {
  await server.idle();
  return server.get(`/v1/documents/${id}`);
}

test("until the fleet is set up there are no minions, and a receipt for Letta waits for it", async () => {
  expect((await server.get("/v1/agents")).items.map(({ name }) => name)).not.toContain("parser");
  expect((await server.call("GET", "/v1/agents/parser/wrapper")).status).toBe(404);
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "letta" } });
  const id = await server.upload(receipt({ cents: 1000 }));
  await waiting(id, /fleet setup/);

  await server.ok("POST", "/v1/fleet/setup", { team: "mazda" });
  expect((await finished(id)).status).toBe("posted");
  expect((await server.get("/v1/agents")).items.map(({ name }) => name)).toEqual(expect.arrayContaining(MINIONS));
  expect((await server.call("PATCH", "/v1/agents/parser", { profile: { llm: "rules" } })).status).toBe(422);
});

test("a receipt goes through five minions and the verifiers into the books, in one trace with its cost", async () => {
  play.mazda = playMazda;
  play.minion = (turn) => playMinion(turn, { working_dir: "/chosen-by-the-model" });
  const { vendor_key } = await server.ok("POST", "/v1/vendors", { name: "Heron Hardware" });
  const before = await Promise.all(["mazda", "parser"].map(spentBy));
  const document = await server.ingest(receipt({ vendor: "Heron Hardware" }));
  expect(document).toMatchObject({ status: "posted", verdict: "pass", fields: { vendor_key, total_cents: 2200 } });

  const run = await runOf(document);
  expect(delegationsOf(run)).toEqual([
    ["router", run.revision_id, "check_vendor_key"],
    ["parser", run.revision_id, "verify_statement_totals"],
    ["vendor-identity", run.revision_id, "check_vendor_key"],
    ["receipt-linker", run.revision_id, "check_duplicates"],
    ["categorization", run.revision_id, "check_category"],
  ]);
  expect(run.usage.cost_microdollars).toBe(6 * STEP + 5 * (2 * STEP + SDK_RUN));
  expect([await spentBy("mazda"), await spentBy("parser")]).toEqual([
    before[0] + 6 * STEP,
    before[1] + 2 * STEP + SDK_RUN,
  ]);
  const calls = await server.get(`/v1/agents/parser/model-calls?subject=${document.id}`);
  expect(calls.items.map(({ cost_microdollars }) => cost_microdollars)).toEqual([STEP, SDK_RUN, STEP]);

  const offers = new Set(asked.map((turn) => `${roleOf(turn) === "mazda"} ${turn.tools.map(({ name }) => name)}`));
  expect([...offers]).toEqual(["true delegate", "false run_claude_code_sdk"]);
  expect(asked[0].messages[0].content).toMatch(/^Rules:[\s\S]*one of these keys[\s\S]*<document>/);
  expect(sdk.runs.map(({ tools }) => tools.length)).toEqual([4, 4, 4, 4, 4]);
  expect(sdk.runs.map(({ cwd, prompt }) => cwd + prompt).join()).not.toContain("chosen-by-the-model");
  for (const path of [`/runs/${run.id}`, `/v1/runs/${run.id}/report`]) {
    expect(await (await server.send(path)).text()).toMatch(/receipt-linker[\s\S]*claude-agent-sdk[\s\S]*check_dupl/);
  }
});

test("the SDK finds the original file beside its text", async () => {
  const pdf = readFileSync("examples/receipts/printer-invoice.pdf");
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "rules" } });
  const { fields } = await server.ingest(pdf, "entity=by-rules");
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "letta" } });
  play.sdk = () => JSON.stringify(fields);
  expect((await server.ingest(pdf)).status).toBe("posted");
  expect(Object.keys(sdk.runs[0].files).sort()).toEqual(["document.pdf", "document.txt"]);
  expect(sdk.runs[0].files["document.pdf"].equals(pdf)).toBe(true);
});

test("the judge holds a total that a minion made up, and each coached reading runs afresh", async () => {
  play.sdk = async (run) =>
    sdk.runs.length > 1 ? diligent(run) : '{"date": "2026-03-14", "total_cents": 999, "currency": "USD"}';
  const document = await server.ingest(receipt({ cents: 3000 }));
  expect(document).toMatchObject({ status: "posted", fields: { total_cents: 3300 } });
  expect(sdk.runs).toHaveLength(2);
  expect(asked.at(-1).messages[0].content).toContain("A reviewer found fault");
});

test("a malformed envelope is told back to its sender, and the SDK is not run again for it", async () => {
  play.mazda = (turn) => {
    const [refusal, ...rest] = turn.messages.filter(({ role }) => role === "tool");
    return refusal ? playMazda({ ...turn, messages: rest }, ["parser"]) : calling("delegate", { minion: "nobody" });
  };
  play.minion = (turn) => {
    const told = /not the JSON[\s\S]*total_cents/.test(turn.messages[0].content.split("</document>").at(-1));
    if (told) return playMinion(turn, { context: "In other words." });
    return resultsOf(turn).length > 0 ? { text: '{"total_cents": "a lot"}' } : playMinion(turn);
  };
  const document = await server.ingest(receipt({ cents: 4000 }));
  expect(document.status).toBe("posted");
  expect((await runOf(document)).tool_calls[0]).toMatchObject({ decision: "refused", result: { error: /minion/ } });
  expect(sdk.runs).toHaveLength(1);
});

test("when Mazda must start over in other words, a finished SDK run is neither run nor paid for again", async () => {
  const before = await spentBy("parser");
  let attempts = 0;
  play.mazda = (turn) => {
    if (resultsOf(turn).length === 0) return calling("delegate", { minion: "parser", message: `Try ${++attempts}.` });
    return attempts === 1 ? { status: 503 } : playMazda(turn, ["parser"]);
  };
  const id = await server.upload(receipt({ cents: 5000 }));
  await waiting(id, /./);
  await server.fire("@reboot");
  expect((await finished(id)).status).toBe("posted");
  expect([attempts, sdk.runs.length, await spentBy("parser")]).toEqual([2, 1, before + 2 * STEP + SDK_RUN]);
});

test.each([
  ["automation is off", { automation: false }, /automation of parser/, 6000],
  ["cap leaves nothing for the SDK", { daily_cap_cents: 40 }, /parser has too little left/, 7000],
])("while a minion's %s the document waits, and then goes on where it stopped", async (_, settings, reason, cents) => {
  await configure("parser", settings);
  const id = await server.upload(receipt({ cents }));
  await waiting(id, reason);
  expect([sdk.runs.length, asked.flatMap(resultsOf)]).toEqual([0, []]);

  await configure("parser", { automation: true, daily_cap_cents: 2_000 });
  expect((await finished(id)).status).toBe("posted");
  expect(asked.map(roleOf)).toEqual(["mazda", "parser", "parser", "mazda"]);
});

test("a minion's kill switch stops the SDK at its next tool call, which is answered once it is off", async () => {
  const stop = (stopped: boolean) => server.ok("PATCH", "/v1/agents/parser/controls", { stopped });
  const errors: boolean[] = [];
  play.sdk = async (run) => {
    await stop(true);
    errors.push((await run.call("check_category", { category: "meals" })).is_error);
    return diligent(run);
  };
  const id = await server.upload(receipt({ cents: 6150 }));
  await waiting(id, /kill switch/);
  expect(errors).toEqual([]);
  await stop(false);
  expect(await finished(id)).toMatchObject({ status: "posted", fields: { total_cents: 6765 } });
  expect(errors).toEqual([false]);
});

test("an outage of the SDK is no model's to work around: the document waits", async () => {
  play.sdk = () => ({ is_error: true, api_error_status: 529, result: "Overloaded" });
  const id = await server.upload(receipt({ cents: 7500 }));
  await waiting(id, /Overloaded/);
  expect(asked.flatMap(resultsOf)).toEqual([]);
  play.sdk = diligent;
  await server.fire("@reboot");
  expect((await finished(id)).status).toBe("posted");
});

test.each([
  ["the SDK", () => (play.sdk = () => ({ is_error: true, api_error_status: 400, result: "No." })), 7600],
  ["Letta", () => (play.mazda = () => ({ status: 400 })), 7700],
])("while the model behind %s refuses every request, the document waits", async (_, refuse, cents) => {
  const usual = { ...play };
  refuse();
  const id = await server.upload(receipt({ cents }));
  await waiting(id, /refuses the simplest request/);
  play = usual;
  await server.fire("@reboot");
  expect((await finished(id)).status).toBe("posted");
});

test("while Letta is down a document waits, however often it is tried", async () => {
  await letta.stop();
  const id = await server.upload(receipt({ cents: 8000 }));
  for (let tries = 0; tries < 6; tries++) {
    await waiting(id, /Letta/);
    await server.fire("@reboot");
    await new Promise((resolve) => setTimeout(resolve, 150));
  }
  await waiting(id, /Letta/);
  await letta.start();
  await server.fire("@reboot");
  expect((await finished(id)).status).toBe("posted");
});

test("an agent that never stops calling is stopped", async () => {
  play.minion = () => calling("run_claude_code_sdk", {});
  const run = await byHand("parser", receipt());
  expect(run.judgement.hold).toMatch(/still calling tools after 3 calls/);
  expect(run.tool_calls).toHaveLength(3);
});

test("a bank export never reaches Letta, even when it is called a receipt", async () => {
  const rows = "Date,Description,Amount\n03/01/2026,RENT,-500.00\n03/02/2026,GIFT,20.00\n03/03/2026,FEE,-2.00";
  await byHand("mazda", rows);
  expect((await byHand("parser", rows)).judgement.hold).toMatch(/never sent to a model/);
  expect(asked).toEqual([]);
});

test("Mazda's corrections are a minion's cases where they label its fields, in the same split", async () => {
  const document = await server.ingest(receipt({ cents: 9000 }));
  await server.ok("POST", `/v1/documents/${document.id}/correction`, { total_cents: 9900 });
  const casesOf = async (agent: string) => (await server.get(`/v1/agents/${agent}/cases`)).items;
  await vi.waitFor(async () => expect(await casesOf("mazda")).toHaveLength(1), { timeout: 30_000 });
  expect(await casesOf("parser")).toEqual(await casesOf("mazda"));
  expect(await casesOf("vendor-identity")).toEqual([]);

  const [{ input }] = await casesOf("router");
  const judged = (agent: string, output: object) => server.ok("POST", `/v1/agents/${agent}/runs`, { input, output });
  const reading = { date: "2026-03-14", total_cents: 9900, currency: "USD" };
  const runs = [
    await judged("router", { kind: "other", is_purchase: false }),
    await judged("parser", { ...reading, total_cents: 9000 }),
    await judged("parser", reading),
  ];
  expect(runs.map(({ judgement }) => judgement.verdict)).toEqual(["fail", "fail", "pass"]);
});

test("an edit to a minion is tested on throw-aways, reaches its delegations once approved, and is rolled back", async () => {
  const NOTE = "Look at the letterhead.";
  const path = "/v1/agents/vendor-identity";
  const cases = [];
  for (let at = 0; cases.length < 9; at++) {
    if ((await splitOf(`c${at}`)) !== (cases.length < 2 ? "train" : "holdout")) continue;
    const input = receipt({ vendor: "Wren Bakery", cents: 1000 + at });
    cases.push({ id: `c${at}`, identity: `c${at}`, input, expected: { vendor: "Wren Bakery" } });
  }
  await server.ok("POST", `${path}/cases`, { cases });
  play.minion = ({ prompt }) => ({
    text: JSON.stringify({ vendor: prompt.includes(NOTE) ? "Wren Bakery" : "Quarry Road", vendor_key: null }),
  });
  const { revision_id: first } = await server.get(`${path}/wrapper`);
  const commands = [{ type: "memory_note", text: NOTE }];
  const { id } = await server.ok("POST", `${path}/proposals`, { reason: "It names the street.", commands });
  expect(await concluded(server, id)).toMatchObject({ status: "awaiting_approval", experiment: { wins: 7 } });
  const inExperiment = new Set(asked.map(({ agent }) => agent.id));

  play.mazda = (turn) => playMazda(turn, ["vendor-identity"]);
  async function delegated() {
    const [{ run, result }] = (await byHand("mazda", receipt({ vendor: "Wren Bakery" }))).tool_calls;
    return [run.revision_id, result.answer.vendor];
  }
  await server.ok("POST", `/v1/proposals/${id}/approve`, {});
  await server.idle();
  asked = [];
  expect(await delegated()).toEqual([(await server.get(`${path}/wrapper`)).revision_id, "Wren Bakery"]);
  expect(asked.filter(({ agent }) => inExperiment.has(agent.id))).toEqual([]);
  await server.ok("POST", `${path}/rollback`, { revision_id: first });
  await server.idle();
  expect(await delegated()).toEqual([first, "Quarry Road"]);
});

test("in an experiment the verifiers do not see the live books, and no sample replays another", async () => {
  for (let nights = 0; nights < 2; nights++) {
    await server.ok("POST", "/v1/agents/receipt-linker/regressions", {});
    await server.idle();
  }
  const { items } = await server.get("/v1/agents/receipt-linker/model-calls?limit=1");
  expect(items[0].purpose).toBe("experiment");
  const found = () => asked.flatMap(resultsOf).map(({ output }) => JSON.parse(output).expense_id);
  expect(found()).toEqual([null, null]);
  await byHand("receipt-linker", receipt({ cents: 9000 }));
  expect(found()[2]).toEqual(expect.any(String));
});

test("a registered agent can run on Letta", async () => {
  const agent = { name: "greeter", profile: { llm: "letta", evaluation: "exact" }, wrapper: { system_message: "Hi." } };
  await server.ok("POST", "/v1/agents", agent);
  play.mazda = ({ messages, tools }) => ({ text: `${messages[0].content}, with ${tools.length} tools` });
  expect(await byHand("greeter", "Hello")).toMatchObject({
    output: "Hello, with 0 tools",
    usage: { input_tokens: 100, output_tokens: 10, cost_microdollars: STEP },
  });
});

test("a minion's revision is rolled back by its own failures, and Mazda's is not", async () => {
  play.minion = ({ prompt, messages }) => {
    const total = Number(/TOTAL ([\d.]+)/.exec(messages[0].content.replace("SUBTOTAL", ""))?.[1]);
    const total_cents = prompt.includes("Guess.") ? 999 : Math.round(100 * total);
    return { text: JSON.stringify({ date: "2026-03-14", total_cents, currency: "USD" }) };
  };
  const active = async (agent: string) => (await server.get(`/v1/agents/${agent}/wrapper`)).revision_id;
  async function read(count: number, from: number) {
    for (let at = 0; at < count; at++) await server.upload(receipt({ cents: from + 110 * at }));
    await server.idle();
  }
  async function approve(agent: string, text: string) {
    const commands = [{ type: "memory_note", text }];
    const { id } = await server.ok("POST", `/v1/agents/${agent}/proposals`, { reason: "A test.", commands });
    await concluded(server, id);
    await server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "A test." });
    await server.idle();
  }
  const first = await active("parser");
  await read(12, 20_000);
  await approve("mazda", "Be brief.");
  const hers = await active("mazda");
  const usual = play.minion;
  play.minion = (turn) => usual({ ...turn, prompt: "" });
  await approve("parser", "Guess.");
  play.minion = usual;

  await read(16, 30_000);
  expect([await active("parser"), await active("mazda")]).toEqual([first, hers]);
  expect((await server.get("/v1/agents/parser/watches")).items[0].status).toBe("rolled_back");
  expect((await server.get("/v1/agents/mazda/watches")).items[0]).toMatchObject({ status: "watching", failures: 0 });
});
