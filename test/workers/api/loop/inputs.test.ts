import { afterAll, expect, test } from "vitest";
import { newAgent } from "../../../support/experiments.ts";
import { startModel } from "../../../support/model.ts";
import { type Json, useServer } from "../../../support/server.ts";

const model = await startModel();
const server = useServer({ variables: model.variables });
afterAll(() => model.close());

async function agent(name: string, prompt_template?: string, profile = {}) {
  await server.idle();
  const wrapper = { system_message: "Help.", prompt_template };
  await server.ok("POST", "/v1/agents", { name, profile: { llm: "model", evaluation: "exact", ...profile }, wrapper });
  model.script = () => "Done";
  model.calls.length = 0;
  return (what: string, body: unknown) => server.call("POST", `/v1/agents/${name}/${what}`, body);
}

const sent = () => model.calls.at(-1)?.body.messages.map(({ role, content }: Json) => [role, content]);

test("a conversation is sent as its messages, with the template around the user's last", async () => {
  const post = await agent("chat", "Customer: {{input}}");
  const input = [
    { role: "user", content: "Hi" },
    { role: "assistant", content: "Hello" },
    { role: "user", content: [{ type: "text", text: "Refund {{input}} $&" }] },
  ];
  expect((await post("runs", { input })).body.output).toBe("Done");
  expect(sent()).toEqual([
    ["system", "Help."],
    ["user", "Hi"],
    ["assistant", "Hello"],
    ["user", "Customer: Refund {{input}} $&"],
  ]);

  const call = { id: "c1", type: "function", function: { name: "find", arguments: '{"order":4}' } };
  const used = [
    input[0],
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "c1", content: "Sent" },
  ];
  await post("runs", { input: used });
  expect(model.calls.at(-1)?.body.messages.slice(2)).toMatchObject([{ tool_calls: [call] }, used[2]]);

  await post("runs", { input: input.slice(0, 2) });
  expect(sent()[1]).toEqual(["user", `Customer: ${JSON.stringify(input.slice(0, 2))}`]);
  const picture = await post("runs", { input: [{ role: "user", content: [{ type: "image_url" }] }] });
  expect([picture.status, picture.body.detail]).toEqual([422, expect.stringContaining("expected text")]);
});

test("variables are filled from an object, and none may be missing, dropped or invented", async () => {
  const post = await agent("named", "To {{ name }} in {{language}}: {{items}} \\{{kept}}");
  await post("runs", { input: { name: "{{language}} $&", language: "French", items: [1], spare: "unused" } });
  expect(sent()[1]).toEqual(["user", "To {{language}} $& in French: [1] {{kept}}"]);

  const input = { name: "A", items: 0 };
  const patch = (edit: object) =>
    post("proposals", { reason: "A test.", commands: [{ type: "prompt_patch", target: "prompt_template", ...edit }] });
  const refused = [
    await post("runs", { input }),
    await post("runs", { input: "Just text" }),
    await post("cases", { cases: [{ id: "c", input, expected: "x" }] }),
    await patch({ find: " in {{language}}", replace: "" }),
  ];
  for (const { status, body } of refused)
    expect([status, body.detail]).toEqual([422, expect.stringContaining("{{language}}")]);
  expect((await patch({ append: "{{tone}}" })).body.detail).toContain("cannot gain {{tone}}");
  expect((await patch({ append: "Again: {{name}}" })).status).toBe(202);
});

test("a temperature is sent, and left out for a model that refuses it, which keeps its schema", async () => {
  const post = await agent("warm", undefined, { temperature: 0, output_schema: { type: "string" } });
  await post("runs", { input: "Hi" });
  expect(model.calls.map(({ body }) => body.temperature)).toEqual([0]);
  model.script = ({ body }) => ("temperature" in body ? { status: 400 } : "Done");
  expect((await post("runs", { input: "Hi" })).body.output).toBe("Done");
  expect(model.calls.at(-1)?.body.response_format).toBeDefined();
  model.script = ({ body }) => (body.response_format ? { status: 400 } : "Done");
  expect((await post("runs", { input: "Hi" })).body.output).toBe("Done");
  expect(model.calls.at(-1)?.body.temperature).toBe(0);

  await (await agent("thinker", undefined, { temperature: 0.5, model: "o3" }))("runs", { input: "Hi" });
  expect(model.calls.map(({ body }) => body.temperature)).toEqual([undefined]);
});

test("the judge and the proposer have their own models, and only the proposer's is no part of the evidence", async () => {
  const profile = {
    evaluation: "model_judge",
    rubric: "Be right.",
    temperature: 1,
    judge_model: "grader",
    proposer_model: "author",
  };
  const { path, add, file } = await newAgent(server, {}, profile);
  model.calls.length = 0;
  model.script = ({ body }) => (body.model === "grader" ? '{"score": 0.5}' : "wrong");
  await add(["train", "hard", 3]);
  await server.ok("POST", `${path}/improve`);
  await server.idle();
  const called = new Set(model.calls.map(({ body }) => `${body.model} ${body.temperature}`));
  expect(called).toEqual(new Set(["scripted 1", "grader undefined", "author undefined"]));

  await server.ok("PATCH", path, { settings: { automation: false } });
  const id = await file("Mend hard.");
  const statusAfter = async (change: object) => {
    await server.ok("PATCH", path, { profile: change });
    return (await server.get(`/v1/proposals/${id}`)).status;
  };
  expect(await statusAfter({ proposer_model: null })).toBe("testing");
  expect(await statusAfter({ temperature: 0 })).toBe("superseded");
  expect((await server.call("PATCH", path, { profile: { evaluation: "exact" } })).body.detail).toContain("judge_model");
});

test("listed cases can be imported again, here or in another agent, but choose no split", async () => {
  const [post, copy] = [await agent("listed"), await agent("copied")];
  await post("cases", { cases: [1, 2, 3, 4].map((id) => ({ id, input: `Row ${id}`, expected: "x" })) });
  const { items: cases } = await server.get("/v1/agents/listed/cases");
  for (const send of [post, copy]) expect((await send("cases", { cases })).body).toEqual({ imported: 4 });
  const moved = { ...cases[0], split: cases[0].split === "train" ? "holdout" : "train" };
  expect((await post("cases", { cases: [moved] })).body.detail).toContain("nobody chooses a split");
});

test("a plain agent's braces, lists and toolset are as they were before there were variables", async () => {
  const wrapper = {
    system_message: "Help.",
    prompt_template: "{{input}} as {{x}}",
    toolset: [{ name: "a b", description: "" }],
  };
  await server.ok("POST", "/v1/agents", { name: "plain", profile: { llm: "model", evaluation: "exact" }, wrapper });
  await server.ok("PATCH", "/v1/agents/plain", { profile: { plain: true } });
  model.script = () => "Done";
  for (const input of [{ input: 1 }, [{ role: "user", content: [{ type: "image_url" }] }]]) {
    await server.ok("POST", "/v1/agents/plain/runs", { input });
    expect(sent()[1]).toEqual(["user", `${JSON.stringify(input)} as {{x}}`]);
    expect(model.calls.at(-1)?.body.tools).toBeUndefined();
  }
  await agent("fields", "{{x}}");
  expect((await server.call("PATCH", "/v1/agents/fields", { profile: { plain: true } })).status).toBe(422);
});

test("a check rolls nothing back, raises no notice, and excuses no loss at night", async () => {
  const { path, add, file } = await newAgent(server);
  model.script = () => "right";
  await add(["train", "easy", 2, { critical: true }]);
  const id = await file("Idle.");
  await server.idle();
  await server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "A test." });
  const after = async (what: string) => {
    await server.ok("POST", `${path}/${what}`);
    await server.idle();
    return (await server.get(`${path}/wrapper`)).revision_id;
  };
  await after("regressions");
  model.script = () => "wrong";
  const notices = await server.get("/v1/notices");
  expect(await after("check")).toBe("rev_2");
  expect((await server.get(`${path}/check`)).report.scores).toMatchObject({ mean: 0, scored: 2 });
  expect(await server.get("/v1/notices")).toEqual(notices);
  expect((await server.get(`${path}/regressions`)).items).toHaveLength(1);
  expect(await after("regressions")).toBe("rev_1");
});
