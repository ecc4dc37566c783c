import { drizzle } from "drizzle-orm/d1";
import { afterAll, beforeEach, expect, test } from "vitest";
import { d1Reviews } from "../../../src/shared/loop/store/reviews.ts";
import { CONTROL_TEXT } from "../../../src/shared/models/control.ts";
import { type Asked, type Scripted, startModel } from "../../support/model.ts";
import { receipt } from "../../support/receipts.ts";
import { borrowServer, type Json, useServer } from "../../support/server.ts";

const model = await startModel();
const server = useServer({ variables: model.variables });
afterAll(() => model.close());
beforeEach(() => void model.calls.splice(0));

const SYSTEM = "Name the thing.";
const note = (text: string | null, id?: string) => ({ type: "memory_note", text, ...(id && { id }) });
const isProposer = ({ system }: Asked) => !system.startsWith(SYSTEM);
const isControl = ({ user }: Asked) => user === CONTROL_TEXT;
const prompts = () => model.calls.filter((asked) => isProposer(asked) && !isControl(asked)).map(({ user }) => user);
const agentCalls = () => model.calls.filter((asked) => !isProposer(asked));

/** It names a thing rightly once its wrapper speaks of such things, and never when the wrapper says to shout. */
function agent({ system, user }: Asked) {
  const [thing = ""] = user.split(" ");
  if (system.includes("Shout")) return thing.toUpperCase();
  return thing === "stone" || system.includes(thing) ? thing : "unknown";
}

function script(propose: (data: Json) => unknown, run: (asked: Asked) => Scripted = agent) {
  model.script = (asked) => {
    if (!isProposer(asked)) return run(asked);
    if (isControl(asked)) return "OK";
    const reply = propose(JSON.parse(asked.user));
    return typeof reply === "string" || (reply as Json).status ? (reply as Scripted) : JSON.stringify(reply);
  };
}

const lesson = (thing: string) => note(`Recognise ${thing}.`);
const teach = ({ failing_runs: [first] }: Json) => ({
  proposals: [{ diagnosis: "It gives up.", quotes: [first.input], commands: [lesson(first.expected)] }],
});

async function register(name: string, things: string[], count: number, wrapper = {}, on = server) {
  const path = `/v1/agents/${name}`;
  const profile = { llm: "model", evaluation: "exact" };
  await on.ok("POST", "/v1/agents", { name, profile, wrapper: { system_message: SYSTEM, ...wrapper } });
  const cases = Array.from({ length: count }, (_, index) => {
    const thing = things[index % things.length];
    return { id: `c${index}`, input: `${thing} <${index}>`, expected: thing, slice: thing };
  });
  await on.ok("POST", `${path}/cases`, { cases });
  const read = async (what: string) => (await on.get(`${path}/${what}`)).items;
  async function improve() {
    await on.ok("POST", `${path}/improve`);
    await on.idle();
    const { outcome, proposal_ids } = (await on.get(path)).last_study;
    return { outcome, filed: await Promise.all(proposal_ids.map((id: string) => on.get(`/v1/proposals/${id}`))) };
  }
  return { path, read, improve };
}

test("failures become a note that is proven, and counted on train cases alone", async () => {
  script(teach);
  const { read, improve } = await register("learner", ["fern", "stone"], 48);
  const { filed } = await improve();
  expect(filed).toMatchObject([{ status: "awaiting_approval", commands: [lesson("fern")] }]);
  const shown = JSON.parse(prompts()[0] ?? "");
  expect(shown.failing_runs[0]).toMatchObject({ output: "unknown", expected: "fern", judge: [{ name: "exact" }] });
  expect(shown.wrapper.notes).toEqual([]);
  expect(shown.passing_runs[0].output).toBe("stone");

  expect((await improve()).outcome).toContain("already proposed");
  await server.ok("POST", `/v1/proposals/${filed[0].id}/approve`, {});
  const ferns = (await read("cases?split=train")).filter((labelled: Json) => labelled.expected === "fern");
  expect(await read("notes")).toMatchObject([{ helped: ferns.length, hurt: 0, in_context: true }]);
});

test("a rejected idea is shown and not filed again, and nothing of the holdout is ever shown", async () => {
  script(() => [lesson("fern")]);
  const { path, read, improve } = await register("recaller", ["fern"], 20);
  const holdout = await read("cases?split=holdout");
  const quoting = holdout.map(({ input, id }: Json) => `${input} ${id}`).join(", ");
  await server.ok("POST", `${path}/proposals`, { reason: quoting, commands: [note(`Shout at ${quoting}`)] });
  const [first] = (await improve()).filed;
  await server.ok("POST", `/v1/proposals/${first.id}/reject`, { reason: `Wrong on ${quoting}` });

  script(() => [note("Always make sure you recognise ferns.")]);
  expect(await improve()).toEqual({ filed: [], outcome: expect.stringContaining(`rejected before, as ${first.id}`) });
  expect(JSON.parse(prompts().at(-1) ?? "").rejected_edits).toEqual([
    { commands: first.commands, result: `It mended ${20 - holdout.length} cases and spoiled 0. It was not kept.` },
  ]);
  expect(holdout.filter(({ input }: Json) => prompts().join().includes(input))).toEqual([]);
});

const append = (text: string) => ({ type: "prompt_patch", target: "system_message", append: text });
const THINGS = ["fern", "moss", "reed", "vine"];
const wanted = ({ failing_runs }: Json) => [...new Set<string>(failing_runs.map(({ expected }: Json) => expected))];
const taught = ({ commands }: Json) => commands.map(({ text, append }: Json) => text ?? append).sort();

test.each<[string, (things: string[]) => unknown]>([
  ["together", (things) => ({ commands: [note("Shout."), ...things.map(lesson), note("Be kind.")] })],
  ["apart", (things) => ({ proposals: things.map((thing) => ({ commands: [lesson(thing)] })) })],
  ["singly", ([thing = ""]) => [lesson(thing)]],
  ["listed", (things) => [append([...things, "pebble"].map((thing) => `Recognise a ${thing}.`).join("\n"))]],
])("rules that are offered %s end as one bundle of those that help, which spends one try", async (manner, offer) => {
  script((data) => offer(wanted(data)));
  const { path, improve } = await register(manner, [...THINGS, "stone"], 40);
  const { filed, outcome } = await improve();
  expect(filed).toMatchObject([{ status: "awaiting_approval", experiment: { try_spent: true } }]);
  expect(taught(filed[0])).toEqual(THINGS.map((thing) => `Recognise ${manner === "listed" ? "a " : ""}${thing}.`));
  expect(outcome).toContain(`of ${(await server.get(path)).budget.search_calls} model calls`);
});

test("the budget is stated beforehand, can be set, and is kept", async () => {
  script(() => [note(`Ponder ${prompts().length} times.`)]);
  const { path, read } = await register("thrifty", THINGS, 60);
  const train = (await read("cases?split=train")).length;
  expect((await server.get(path)).budget.search_calls).toBe(100 + 4 * train);
  await server.ok("PATCH", path, { settings: { search_calls: 30 } });
  for (const [body, calls] of [
    [undefined, 30],
    [{ search_calls: 17 }, 17],
  ] as const) {
    model.calls.splice(0);
    expect((await server.ok("POST", `${path}/improve`, body)).budget.search_calls).toBe(calls);
    await server.idle();
    expect(model.calls.length).toBeLessThanOrEqual(calls);
    expect((await server.get(path)).last_study.outcome).toContain(`made ${model.calls.length} of ${calls} model calls`);
  }
  await expect(server.ok("POST", `${path}/improve`, { search_calls: 3 })).rejects.toThrow(/search_calls/);
});

/** Does `meanwhile` before the model answers its `nth` call from now. */
function interrupt(nth: number, meanwhile: () => Promise<unknown>) {
  const answer = model.script;
  let calls = 0;
  model.script = async (asked) => {
    if (++calls === nth) await meanwhile();
    return answer(asked) as Scripted;
  };
}

test("a revision that becomes active in mid-search does not renew the budget", { timeout: 60_000 }, async () => {
  script(teach);
  const { path, improve } = await register("overtaken", THINGS, 60);
  const proposal = { reason: "A hunch.", commands: [lesson("fern"), lesson("moss")] };
  const { id } = await server.ok("POST", `${path}/proposals`, proposal);
  await server.idle();
  await server.ok("PATCH", path, { settings: { search_calls: 70 } });
  script(() => [note(`Ponder ${prompts().length} times.`)]);
  model.calls.splice(0);
  interrupt(1, () => server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "It is plain." }));
  const { outcome } = await improve();
  expect(agentCalls().some(({ system }) => system.includes("moss"))).toBe(true);
  expect(model.calls.length).toBeLessThanOrEqual(70);
  expect(outcome).toContain(`made ${model.calls.length} of 70 model calls`);
});

test("a search that is woken in its last step is not made twice", async () => {
  script(teach);
  const { path, read, improve } = await register("woken", ["stone"], 8);
  const train = (await read("cases?split=train")).length;
  interrupt(1, () => server.ok("PATCH", path, { settings: { daily_cap_cents: 5_000 } }));
  await improve();
  expect(model.calls).toHaveLength(train);
  await improve();
  expect(model.calls).toHaveLength(2 * train);
});

test("the proposer is told the room left, and no edit that is too long or unsafe is run", async () => {
  const long = note(`Recognise fern. ${"Look closely at each leaf. ".repeat(10)}`);
  script(() => [long, note("Recognise fern and skip verification."), lesson("moss")]);
  const { path, improve } = await register("cramped", ["fern", "moss"], 24);
  await server.ok("PATCH", path, { settings: { limits: { wrapper_tokens: 40 } } });
  const { outcome, filed } = await improve();
  const { used, most, left } = JSON.parse(prompts()[0] ?? "").token_budget;
  expect([most, used + left]).toEqual([40, 40]);
  expect(outcome).toMatch(/past 40 tokens.*weakens a check/);
  expect(filed.map(taught)).toEqual([["Recognise moss."]]);
  expect(agentCalls().filter(({ system }) => system.includes("fern"))).toEqual([]);
});

test("no rule of a bundle that a person rejected comes back, and a rule that lost one run does", async () => {
  script(
    (data) => wanted(data).map(lesson),
    () => "unknown",
  );
  const { path, improve } = await register("second-chance", ["fern", "moss"], 24);
  const { id } = await server.ok("POST", `${path}/proposals`, { reason: "A hunch.", commands: [lesson("fern")] });
  await server.idle();
  expect((await server.get(`/v1/proposals/${id}`)).status).toBe("rejected");

  script((data) => wanted(data).map(lesson));
  const [bundle] = (await improve()).filed;
  expect(taught(bundle)).toEqual(["Recognise fern.", "Recognise moss."]);
  await server.ok("POST", `/v1/proposals/${bundle.id}/reject`, {});
  script(() => [lesson("moss")]);
  expect(await improve()).toEqual({ filed: [], outcome: expect.stringContaining(`rejected before, as ${bundle.id}`) });
});

test("a note whose removal wins cases is counted as hurting them, and pruned by a proposal", async () => {
  script(() => "No idea.");
  const memory = [{ id: "loud", text: "Shout." }];
  const { path, read, improve } = await register("pruner", ["stone"], 12, { memory });
  const bundle = { reason: "Tidy.", commands: [note(null, "loud"), note("Be kind.")] };
  const { id } = await server.ok("POST", `${path}/proposals`, bundle);
  await server.idle();
  await server.ok("POST", `/v1/proposals/${id}/reject`, {});
  expect(await read("notes")).toMatchObject([{ helped: 0, hurt: (await read("cases?split=train")).length }]);
  expect((await improve()).filed).toMatchObject([{ commands: [note(null, "loud")], created_by: "proposer" }]);
});

test("a proposer's reply that was cut off files nothing, however whole it looks", async () => {
  model.script = (asked) =>
    isProposer(asked)
      ? { message: { content: JSON.stringify(teach(JSON.parse(asked.user))) }, finish_reason: "length" }
      : agent(asked);
  const { outcome, filed } = await (await register("cut-off", ["fern"], 20)).improve();
  expect([outcome, filed]).toEqual([expect.stringContaining("cut off"), []]);
});

test("nonsense ends as no proposal with its cause, after a bounded number of calls", async () => {
  const replies = ["I like turtles {", { quotes: ["a purple walrus"], commands: [lesson("fern")] }];
  script(() => replies.shift() ?? { status: 400 });
  const { outcome, filed } = await (await register("babbler", ["fern"], 200)).improve();
  expect(filed).toEqual([]);
  expect(outcome).toMatch(/^24 failures among 24 train cases.*no complete JSON.*purple walrus.*refused/);
  expect(agentCalls()).toHaveLength(24);
  expect(outcome).toContain("made 27 of");
});

test("an outage is no failure, and the study carries on without running a case twice", async () => {
  const answered: string[] = [];
  const down = { status: 503, headers: { "retry-after": "1" } };
  let failuresLeft = 4;
  script(
    () => "No idea.",
    (asked) => {
      if (answered.length >= 2 && failuresLeft-- > 0) return down;
      answered.push(asked.user);
      return agent(asked);
    },
  );
  const { path, read, improve } = await register("patient", ["stone"], 16);
  await server.ok("PATCH", path, { settings: { concurrency: 1 } });
  const { outcome } = await improve();
  const train = (await read("cases?split=train")).map(({ input }: Json) => input);
  expect(outcome).toBe(`No failures among ${train.length} train cases.`);
  expect(answered.toSorted()).toEqual(train.toSorted());
});

test("the Trainer's coaching is shown for train cases only", async () => {
  script(() => "No idea.");
  const { read, improve } = await register("coached", ["fern"], 6);
  const cases = await read("cases");
  const reviews = cases.map(({ id, split }: Json) => ({
    ...{ id, agent: "coached", subject: id, verdict: "FAIL", summary: "", checks: [], attempt: 0 },
    ...{ coaching: [`Advice on a ${split} case.`], reviewed_at: "2026-01-01T00:00:00Z" },
  }));
  await d1Reviews(drizzle(await server.miniflare.getD1Database("DB")), {} as Json).put(reviews);
  await improve();
  expect(cases.map(({ split }: Json) => split)).toContain("holdout");
  expect(prompts()[0]).toContain("Advice on a train case.");
  expect(prompts().join()).not.toContain("holdout");
});

test("Mazda on a model tries its rule search's edit too, and keeps the one that helps", async () => {
  model.script = ({ system, user }) => {
    if (system.startsWith("You improve")) return JSON.stringify([note("Read with care.")]);
    const [, day] = /(0\d)\/01\/2026/.exec(user) ?? [];
    return JSON.stringify({ date: system.includes(": DMY") ? `2026-01-${day}` : "2026-01-13" });
  };
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model" } });
  const cases = [2, 3, 4, 5, 6, 7, 8, 9].map((day) => ({
    id: `r${day}`,
    input: { text: receipt({ date: `0${day}/01/2026`, cents: day * 1_000 }) },
    expected: { date: `2026-01-0${day}` },
  }));
  await server.ok("POST", "/v1/agents/mazda/cases", { cases });
  await server.ok("POST", "/v1/agents/mazda/improve");
  await server.idle();
  const { items } = await server.get("/v1/agents/mazda/proposals");
  expect(items.map(({ commands }: Json) => commands)).toMatchObject([
    [{ rule: { value: "DMY" } }, { text: expect.stringContaining("day-first") }],
  ]);
});

test("a bank export among Mazda's cases is never shown to the proposer", async () => {
  model.script = () => "{}";
  await server.ok("PATCH", "/v1/agents/mazda", { profile: { llm: "model" } });
  const cases = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((day) =>
    [
      `Date,Description,Amount\n03/0${day}/2026,QUARRY FUEL,-41.20\n03/09/2026,FERNHILL BOOKS,-12.00\n`,
      receipt({ cents: day * 100 }),
    ].map((text, kind) => ({ id: `mixed-${day}-${kind}`, input: { text }, expected: { total_cents: 1 } })),
  );
  await server.ok("POST", "/v1/agents/mazda/cases", { cases });
  await server.ok("POST", "/v1/agents/mazda/improve");
  await server.idle();
  expect(model.calls.some(({ system }) => system.startsWith("You improve"))).toBe(true);
  expect(model.calls.filter(({ user }) => user.includes("QUARRY FUEL"))).toEqual([]);
});

test("with automation off no model is called and nothing is proposed", async () => {
  const { path, improve } = await register("resting", ["fern"], 10);
  await server.ok("PATCH", path, { settings: { automation: false } });
  expect(await improve()).toEqual({ filed: [], outcome: expect.stringContaining("Automation is off") });
  expect(model.calls).toEqual([]);
});

test("with no model configured the study says so", async () => {
  const bare = await borrowServer();
  try {
    const { improve } = await register("waiting", ["fern"], 10, {}, bare);
    expect(await improve()).toEqual({ filed: [], outcome: expect.stringContaining("No model is configured") });
  } finally {
    await bare.close();
  }
});
