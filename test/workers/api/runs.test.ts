import { afterAll, expect, test } from "vitest";
import { type Asked, type Scripted, startModel } from "../../support/model.ts";
import { type Json, useServer } from "../../support/server.ts";

const model = await startModel();
const server = useServer({ variables: model.variables });
afterAll(() => model.close());

async function agent(name: string, profile = {}, script: (asked: Asked) => Scripted = () => "billing") {
  const wrapper = { system_message: "Sort the ticket.", memory: [{ id: "n", text: "Refunds are billing." }] };
  await server.ok("POST", "/v1/agents", { name, profile: { llm: "model", evaluation: "exact", ...profile }, wrapper });
  model.script = script;
  model.calls.length = 0;
  const path = `/v1/agents/${name}`;
  return {
    path,
    send: (body: unknown) => server.call("POST", `${path}/runs`, body),
    run: (body: unknown) => server.ok("POST", `${path}/runs`, body),
    list: async (what: string) => (await server.get(`${path}/${what}`)).items,
  };
}

test("a task is run and judged, and its labels reach no model and make no case", async () => {
  const { run, list } = await agent("plain", {}, () => " billing\n");
  const passed = await run({ input: "Charged twice", expected: "billing" });
  const failed = await run({ input: "It crashes", expected: "defect" });
  expect([passed.verdict, failed.verdict]).toEqual(["pass", "fail"]);
  expect((await run({ input: "Hello" })).verdict).toBe("needs_review");
  expect(await server.get(`/v1/runs/${failed.id}`)).toEqual(failed);
  expect((await list("runs?verdict=fail")).map((item: Json) => item.id)).toEqual([failed.id]);
  expect(JSON.stringify(model.calls)).not.toContain("defect");
  expect(await list("cases")).toEqual([]);
});

test("a run made elsewhere is recorded once, and calls no model", async () => {
  const { run, send, list, path } = await agent("outside", { evaluation: "json_fields" });
  const { revision_id } = await server.get(`${path}/wrapper`);
  const body = {
    id: "job-1",
    input: { text: "Two pens" },
    output: '```json\n{"count": "2", "item": "pencil"}\n```',
    expected: { count: 2, item: "pen" },
    revision_id,
    usage: { input_tokens: 7 },
    tool_calls: [{ name: "search", result: 3 }],
  };
  const first = await run(body);
  expect(first).toMatchObject({ verdict: "fail", judgement: { failure_type: "wrong_field" }, usage: body.usage });
  expect(await run(body)).toEqual(first);
  expect(await list("runs")).toHaveLength(1);
  expect((await send({ ...body, input: "Another" })).status).toBe(409);
  expect((await send({ ...body, id: "job-2", revision_id: "rev_none" })).status).toBe(422);
  expect(model.calls).toEqual([]);
});

test("a stored case's input is judged by its labels", async () => {
  const { run, path } = await agent("known");
  const input = { text: 'Café "déjà" \u{1f600}\n\\ /', amount: 1.5 };
  await server.ok("POST", `${path}/cases`, { cases: [{ id: 7, identity: "own", input, expected: "billing" }] });
  expect(await run({ input, output: "billing" })).toMatchObject({ subject: "7", verdict: "pass" });
  expect((await run({ input, output: "sales" })).verdict).toBe("fail");
});

test("the order of an input's keys decides neither its case nor its split", async () => {
  await agent("ordered");
  const path = "/v1/agents/ordered";
  const [input, reordered] = [
    { to: { b: 1, a: 2 }, body: "Hi" },
    { body: "Hi", to: { a: 2, b: 1 } },
  ];
  await server.ok("POST", `${path}/cases`, { cases: [{ id: "first", input, expected: "sales" }] });
  expect(await server.ok("POST", `${path}/runs`, { input: reordered })).toMatchObject({
    subject: "first",
    verdict: "fail",
  });
  await server.ok("POST", `${path}/cases`, { cases: [{ id: "second", input: reordered, expected: "sales" }] });
  const [first, second] = (await server.get(`${path}/cases`)).items;
  expect(second.identity).toBe(first.identity);
});

test("a confirmation makes a case, and a later correction relabels it", async () => {
  const { run, list } = await agent("taught");
  const [first, second] = [await run({ input: "Where is it?" }), await run({ input: "Where is it?" })];
  expect((await server.ok("POST", `/v1/runs/${first.id}/correction`)).expected).toBe("billing");
  expect((await server.call("POST", `/v1/runs/${second.id}/correction`, { expect: "typo" })).status).toBe(422);
  await server.ok("POST", `/v1/runs/${second.id}/correction`, { expected: "shipping" });
  expect(await list("cases")).toMatchObject([{ input: "Where is it?", expected: "shipping" }]);
});

test("a run that has to wait is kept, and finishes when its agent is switched on", async () => {
  const { send, list, path } = await agent("paused");
  await server.ok("PATCH", path, { settings: { automation: false } });
  const { status, body } = await send({ input: "Charged twice", expected: "billing" });
  expect([status, body.status]).toEqual([202, "waiting"]);
  await server.idle();
  await server.ok("PATCH", path, { settings: { automation: true } });
  await server.idle();
  expect(await list("runs")).toMatchObject([{ id: body.id, verdict: "pass", outage: null }]);
});

const isJudge = ({ system }: Asked) => system.includes("Rubric");
const JUDGED = { evaluation: "model_judge", rubric: "It is polite." };

test("a model judge grades by the rubric, unaware of the wrapper, and nonsense from it decides nothing", async () => {
  const { run } = await agent("graded", JUDGED, ({ user }) =>
    user.includes("Go away") ? '{"reason": "Rude.", "verdict": "FAIL"}' : "I would say it passes",
  );
  const rude = await run({ input: "Help?", output: "Go away" });
  expect(rude).toMatchObject({ verdict: "fail", judgement: { scorecard: [{ detail: "Rude." }] } });
  expect((await run({ input: "Help?", output: "Gladly" })).verdict).toBe("needs_review");
  expect(model.calls.map(isJudge)).toEqual([true, true]);
  expect(JSON.stringify(model.calls)).not.toContain("Sort the ticket");
});

test("a reported score is kept as a number, and no judge is asked", async () => {
  const { run, send } = await agent("scored", { ...JUDGED, pass_score: 0.7 });
  const scored = (score: number) => run({ input: "Help?", output: "Soon", score });
  expect(await scored(0.75)).toMatchObject({ score: 0.75, verdict: "pass" });
  expect(await scored(0)).toMatchObject({ score: 0, verdict: "fail", judgement: { failure_type: "low_score" } });
  expect((await send({ input: "Help?", output: "Soon", score: 7 })).body.detail).toContain("from 0 to 1");
  expect((await send({ input: "Help?", score: 1 })).status).toBe(422);
  expect(model.calls).toEqual([]);
});

test.each([
  ["both", { score: 0.8, verdict: "pass" }, 0.8, "pass"],
  ["score", { score: "0.4" }, 0.4, "fail"],
  ["verdict", { verdict: "pass" }, 1, "pass"],
  ["scale", { score: 3, verdict: "fail" }, 0, "fail"],
  ["neither", { score: 8 }, undefined, "needs_review"],
])("a model judge's score is kept as a number: %s", async (name, grade, score, verdict) => {
  const { run } = await agent(name, JUDGED, () => JSON.stringify(grade));
  const made = await run({ input: "Help?", output: "Soon" });
  expect([made.score, made.verdict]).toEqual([score, verdict]);
});

test("a judge's outage is no failure, and the answer is not paid for twice", async () => {
  const busy = { status: 429, headers: { "retry-after": "1" } };
  const { send } = await agent("ungraded", JUDGED, (asked) => (isJudge(asked) ? busy : "Gladly"));
  const { status, body } = await send({ input: "Help?" });
  expect(status).toBe(202);
  model.script = () => '{"reason": "Polite.", "verdict": "pass"}';
  await server.idle();
  expect(await server.get(`/v1/runs/${body.id}`)).toMatchObject({ output: "Gladly", verdict: "pass", outage: null });
  expect(model.calls.filter((asked) => !isJudge(asked))).toHaveLength(1);
});

const RECEIPT = "HARBOR STATIONERY\n2025-03-14\nPaper 10.00\nSubtotal 10.00\nTax 0.80\nTotal $10.80\nVisa 10.80";

test("a registered agent's reading of a receipt is verified against the receipt", async () => {
  const { run } = await agent("reader", { evaluation: "finance" });
  const reply = (total_cents: number) =>
    `Here: ${JSON.stringify({ date: "2025-03-14", total_cents, currency: "USD" })}`;
  expect((await run({ input: RECEIPT, output: reply(9999) })).judgement.failure_type).toBe("wrong_total");
  expect((await run({ input: RECEIPT, output: reply(1080), expected: { total_cents: 1080 } })).verdict).toBe("pass");
  expect((await run({ input: RECEIPT, output: "No idea" })).verdict).toBe("fail");
});

test("a task given to mazda is read and posts nothing", async () => {
  const run = await server.ok("POST", "/v1/agents/mazda/runs", { input: RECEIPT, expected: { total_cents: 1000 } });
  expect(run).toMatchObject({ mode: "shadow", verdict: "fail", output: { total_cents: 1080 } });
  expect((await server.get("/v1/expenses")).items).toEqual([]);
  expect((await server.call("POST", "/v1/agents/mazda/runs", { input: 5 })).status).toBe(422);
});

test("the wrapper comes as the model gets it, and is not sent again while it is unchanged", async () => {
  const { run, path } = await agent("served");
  await run({ input: "Hello" });
  const first = await server.send(`${path}/wrapper`);
  expect(((await first.json()) as Json).system_prompt).toBe(model.calls[0]?.system);
  const again = (tag: string) => server.send(`${path}/wrapper`, { headers: { "if-none-match": tag } });
  expect((await again(first.headers.get("etag") ?? "")).status).toBe(304);
  expect((await again('"older"')).status).toBe(200);
});

test("an experiment replays recent live inputs, and never a case's", async () => {
  const { run, path } = await agent("replayed", {}, ({ system }) => (system.includes("Shout") ? "YES" : "yes"));
  const cases = Array.from({ length: 6 }, (_, n) => ({ id: `c${n}`, input: `Case ${n}`, expected: "YES" }));
  await server.ok("POST", `${path}/cases`, { cases });
  for (const { input } of cases) await run({ input, output: "YES" });
  const live = await run({ input: "Not a case" });
  const commands = [{ type: "prompt_patch", target: "system_message", append: "Shout." }];
  const { id } = await server.ok("POST", `${path}/proposals`, { reason: "Louder", commands });
  await server.idle();
  expect((await server.get(`/v1/proposals/${id}`)).experiment.changed_documents).toMatchObject([{ subject: live.id }]);
});
