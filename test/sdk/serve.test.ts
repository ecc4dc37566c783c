import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { type AgentFunction, connect, type ServeOptions } from "../../src/sdk/index.ts";
import { useMazda } from "../cli/mazda.ts";
import { startModel } from "../support/model.ts";
import { type Json, useServer } from "../support/server.ts";

const model = await startModel(() => '{"proposals": []}');
const server = useServer({ variables: model.variables });
const mazda = useMazda({ inProcess: true });
afterAll(() => model.close());

let token: string;
beforeAll(async () => {
  ({ token } = await server.ok("POST", "/v1/tokens", { name: "hers", role: "agent" }));
});

const toolset = [{ name: "look", description: "Looks.", parameters: { type: "object" } }];
const EDIT = { type: "tool_description_patch", tool: "look", description: "Looks up stock." };
const SOON = { timeout: 30_000, interval: 100 };

/** Right on even cases, and on all of them once its tool is well described. */
const shopkeeper: AgentFunction<string, string> = (wrapper, { id, expected }) => ({
  output: Number(id) % 2 === 0 || wrapper.toolset[0]?.description.includes("stock") ? expected : "no idea",
});

async function hers(name: string, count: number, evaluation?: "reported") {
  const owner = connect<string, string>(name, server);
  await owner.register({ wrapper: { system_message: "Answer.", toolset }, evaluation });
  await owner.addCases(Array.from({ length: count }, (_, id) => ({ id, input: `Question ${id}`, expected: "yes" })));
  const { token } = await server.ok("POST", "/v1/tokens", { name, role: "agent", agent: name });
  const agent = connect<string, string>(name, { url: server.url, token });
  const path = `/v1/agents/${name}`;
  function serve(run: AgentFunction<string, string>, options: ServeOptions = {}) {
    const stopping = new AbortController();
    const served = agent.serve(run, { onError() {}, ...options, signal: stopping.signal });
    const stop = () => Promise.allSettled([stopping.abort(), served]).then(() => {});
    onTestFinished(stop);
    return { served, stop };
  }
  async function propose() {
    const { id } = await server.ok("POST", `${path}/proposals`, { reason: "Clearer.", commands: [EDIT] });
    return async () => server.idle().then(() => server.get(`/v1/proposals/${id}`));
  }
  const reaches = (read: () => Promise<Json>, status: string) =>
    vi.waitFor(async () => expect((await read()).status).toBe(status), SOON);
  return { agent, token, path, serve, propose, reaches };
}

test("an edit to a tool's description is proven on 100 cases in her process, with no call to the server's model", async () => {
  const { agent, serve, propose, path } = await hers("proven", 100);
  const shown: unknown[] = [];
  serve((wrapper, task) => {
    shown.push(task.messages);
    return shopkeeper(wrapper, task);
  });
  const proposal = await (await propose())();
  expect(proposal).toMatchObject({ status: "awaiting_approval", experiment: { losses: 0 } });
  expect(model.calls).toEqual([]);
  expect(JSON.stringify(shown)).not.toContain("yes");
  await server.ok("POST", `/v1/proposals/${proposal.id}/approve`);
  expect((await agent.wrapper()).toolset).toEqual([{ ...toolset[0], description: EDIT.description }]);

  await server.ok("POST", `${path}/regressions`);
  await server.idle();
  expect((await server.get(`${path}/regressions`)).items).toMatchObject([{ cases: 100, cases_right: 100 }]);
});

test("her scores judge, and her calls and feedback reach the proposer, from experiments and from reports", async () => {
  const { agent, serve, path } = await hers("scored", 12, "reported");
  const tool_calls = [{ name: "look", input: { for: "twine" }, result: "none left" }];
  serve(() => ({ output: "maybe", score: 0.25, feedback: "Too vague.", tool_calls, usage: { input_tokens: 9 } }));
  const told = { score: 0.25, feedback: "Too vague.", verdict: "fail", tool_calls, usage: { input_tokens: 9 } };
  expect(await server.ok("POST", `${path}/runs`, { input: "Any twine?" })).toMatchObject(told);
  for (let id = 0; id < 12; id++) {
    const run = await agent.report({
      input: `Question ${id}`,
      output: "no",
      score: 0,
      feedback: "A buyer complained.",
    });
    expect(run).toMatchObject({ score: 0, feedback: "A buyer complained." });
  }
  await server.ok("POST", `${path}/improve`);
  await server.idle();
  const [failing] = JSON.parse(model.calls[0].user).failing_runs;
  expect(failing).toMatchObject({ feedback: "Too vague.", tool_calls });
  expect(failing.coaching).toContain("A buyer complained.");
});

test("a conversation reaches her with its earlier calls and their results", async () => {
  const { serve, path } = await hers("talking", 0);
  serve((_, { messages }) => ({ output: messages }));
  const call = { id: "1", type: "function", function: { name: "look", arguments: "{}" } };
  const input = [
    { role: "user", content: "Any twine?" },
    { role: "assistant", content: "", tool_calls: [call] },
    { role: "tool", content: "none left", tool_call_id: "1" },
  ];
  const { output } = await server.ok("POST", `${path}/runs`, { input });
  expect(output).toEqual([{ role: "system", content: "Answer." }, ...input]);
});

test("an absent process is named, leaves nothing pending, and the work goes on when it connects", async () => {
  const { serve, propose, path, reaches } = await hers("absent", 40);
  const read = await propose();
  const waiting = await read();
  expect(waiting).toMatchObject({ status: "testing", experiment: { wins: 0, losses: 0, waiting: { until: null } } });
  const { waits_for } = await server.get(path);
  expect(waits_for).toContain("not connected");
  expect(await (await server.send("/improvement?agent=absent")).text()).toContain("not connected");
  const { stdout } = await mazda.run(["status"], { MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
  expect(stdout).toMatch(/running: 0.*absent +The agent's process is not connected/s);
  const notices = async () => (await server.get("/v1/notices")).items.map(({ id }: Json) => id);
  expect(await notices()).toContain("process:absent");

  serve(shopkeeper, { version: "1" });
  await reaches(read, "awaiting_approval");
  expect((await server.get(path)).waits_for).toBeNull();
  expect(await notices()).not.toContain("process:absent");
});

test.each<[string, AgentFunction<string, string>, string]>([
  ["throws", () => Promise.reject(new Error("No key.")), "No key."],
  ["hangs", () => new Promise(() => {}), "timed out"],
  ["misreports", () => ({ output: "yes", score: 7 }), "score"],
])("a function that always %s is an outage until she restarts it", async (name, broken, cause) => {
  const { serve, propose, path, reaches } = await hers(name, 40);
  const first = serve(broken, { timeoutSeconds: 0.3 });
  const read = await propose();
  expect((await read()).experiment).toMatchObject({ wins: 0, losses: 0, ties: 0, waiting: { until: null } });
  expect((await server.get(path)).waits_for).toContain(cause);
  await first.stop();
  serve(shopkeeper);
  await reaches(read, "awaiting_approval");
});

test("a case on which her function keeps throwing is set aside, and is no loss", async () => {
  const { serve, propose } = await hers("poisoned", 40);
  serve((wrapper, task) => (task.id === "4" ? Promise.reject(new Error("Bad row.")) : shopkeeper(wrapper, task)));
  expect(await (await propose())()).toMatchObject({
    status: "awaiting_approval",
    experiment: { losses: 0, set_aside: [{ subject: "4", reason: expect.stringContaining("Bad row.") }] },
  });
});

test("a task that a crashed process took is given out again, and a late result is refused", async () => {
  const { serve, path } = await hers("crashed", 0);
  const submitted = server.call("POST", `${path}/runs`, { input: "Hello", expected: "yes" });
  let task: Json;
  while (!task) ({ task } = await server.ok("POST", `${path}/tasks/lease`, { process: "a", lease_seconds: 1 }));
  const { status, body } = await submitted;
  expect([status, body.reason]).toEqual([202, expect.stringContaining("crashed")]);
  expect((await server.call("POST", `${path}/tasks/${task.id}/result`, { output: "no" })).status).toBe(409);
  // Slower than its lease, which the SDK renews.
  serve(() => sleep(2_500, { output: "yes" }), { leaseSeconds: 2 });
  await server.idle();
  expect(await server.get(`/v1/runs/${body.id}`)).toMatchObject({ verdict: "pass", outage: null });
});

test("a new version takes over from the old, whose proof no longer stands", async () => {
  const { serve, propose } = await hers("versions", 40);
  const old = serve(shopkeeper, { version: "1" });
  const { id, status } = await (await propose())();
  expect(status).toBe("awaiting_approval");
  serve(shopkeeper, { version: "2" });
  await sleep(500);
  expect((await server.call("POST", `/v1/proposals/${id}/approve`)).status).toBe(409);
  await expect(old.served).rejects.toMatchObject({ status: 409 });
  await server.idle();
});

test("a wrong token, name or kind of agent ends the serving with its cause", async () => {
  const serving = (name: string, given = token) => connect(name, { url: server.url, token: given }).serve(shopkeeper);
  await expect(serving("mazda", "wrong")).rejects.toMatchObject({ status: 401 });
  await expect(serving("nobody")).rejects.toMatchObject({ status: 404 });
  await expect(serving("mazda")).rejects.toThrow("profile.llm");
});

test("only an agent's own token serves it, and that token acts for no other", async () => {
  const [own, other] = [await hers("own", 0), await hers("another", 0)];
  const statusOf = async (bearer: string, path: string, body: object) => {
    const headers = { authorization: `Bearer ${bearer}`, "content-type": "application/json" };
    const response = await fetch(server.url + path, { method: "POST", headers, body: JSON.stringify(body) });
    await response.text();
    return response.status;
  };
  const [lease, run] = [
    { process: "a", wait_seconds: 0 },
    { input: "a", output: "b" },
  ];
  const asking = (path: string, body: object) =>
    Promise.all([own.token, other.token, token].map((bearer) => statusOf(bearer, path, body)));
  expect(await asking(`${own.path}/tasks/lease`, lease)).toEqual([200, 403, 403]);
  expect(await asking(`${own.path}/tasks/none/result`, { output: "b" })).toEqual([409, 403, 403]);
  expect(await asking(`${own.path}/runs`, run)).toEqual([200, 403, 200]);
  expect(await statusOf(own.token, "/mcp", {})).toBe(403);

  const attributes = Object.entries({
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": "own",
    "gen_ai.input.messages": '[{"role":"user","parts":[{"type":"text","content":"Hi"}]}]',
    "gen_ai.output.messages": '[{"role":"assistant","parts":[{"type":"text","content":"Hello"}]}]',
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const spans = [{ traceId: "a".repeat(32), spanId: "b".repeat(16), attributes }];
  expect(await statusOf(other.token, "/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans }] }] })).toBe(200);
  expect((await server.get(`${own.path}/runs`)).items).toHaveLength(2);
  expect((await server.get(`${other.path}/runs`)).items).toHaveLength(1);

  await server.ok("DELETE", own.path);
  expect(await statusOf(own.token, `${own.path}/runs`, run)).toBe(401);
});

test("her score stands when her output is null", async () => {
  const { serve, propose } = await hers("abstains", 40, "reported");
  serve(({ toolset }) =>
    toolset[0]?.description === EDIT.description ? { output: null, score: 1 } : { output: "a guess", score: 0.5 },
  );
  expect(await (await propose())()).toMatchObject({ status: "awaiting_approval", experiment: { losses: 0 } });
});

test("what nothing would read is refused by its name", async () => {
  const base = { name: "strict", profile: { llm: "model", evaluation: "exact" }, wrapper: { system_message: "Hi." } };
  await server.ok("POST", "/v1/agents", base);
  const other = { ...base, name: "other" };
  const refused: [string, object, string][] = [
    ["", { ...other, toolset }, "toolset"],
    ["", { ...other, wrapper: { system_message: "", tools: [] } }, "tools"],
    ["", { ...other, wrapper: { system_message: "", toolset: [{ ...toolset[0], schema: {} }] } }, "schema"],
    ["", { ...other, wrapper: { system_message: "", toolset: [...toolset, ...toolset] } }, "twice"],
    ["", { ...other, profile: { ...base.profile, rubric: "Be kind." } }, "rubric"],
    ["", { ...other, settings: { strong_model: "big" } }, "strong_model"],
    ["/strict/cases", { cases: [{ id: 1, input: "a", expected: "b", weight: 2 }] }, "weight"],
    ["/strict/runs", { input: "a", output: "b", toolset }, "toolset"],
    ["/strict/runs", { input: "a", feedback: "Bad." }, "feedback"],
  ];
  for (const [path, body, name] of refused) {
    const reply = await server.call("POST", `/v1/agents${path}`, body);
    expect([reply.status, reply.body.detail]).toEqual([422, expect.stringContaining(name)]);
  }
});

test("a toolset on the server's model is offered to it, and its calls are recorded", async () => {
  const profile = { llm: "model", evaluation: "exact" };
  await server.ok("POST", "/v1/agents", { name: "hosted", profile, wrapper: { system_message: "Hi.", toolset } });
  const call = { id: "1", type: "function", function: { name: "look", arguments: '{"for":"twine"}' } };
  model.script = ({ body }) => (body.messages.length > 2 ? "none" : { message: { tool_calls: [call] } });
  const run = await server.ok("POST", "/v1/agents/hosted/runs", { input: "Any twine?" });
  expect(run).toMatchObject({ output: "none", tool_calls: [{ name: "look", input: { for: "twine" } }] });
  expect(model.calls.at(-1)?.body.tools).toMatchObject([{ function: toolset[0] }]);
});
