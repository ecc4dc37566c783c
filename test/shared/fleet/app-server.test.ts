import { expect, onTestFinished, test, vi } from "vitest";
import { appServerLetta } from "../../../src/shared/fleet/letta/app-server.ts";
import { MAX_TOOL_CALLS } from "../../../src/shared/fleet/letta/faults.ts";
import { configuredLetta } from "../../../src/shared/fleet/letta/index.ts";
import { type Script, startLetta } from "../../support/letta.ts";
import { conforms } from "../../support/letta-conformance.ts";

conforms("the App Server's stand-in", async (script) => {
  const server = await startLetta({ script });
  return { ...server, letta: configuredLetta(server.variables) };
});

const file = (name: string, text = "Text.") => ({ name, description: "A file", text });
const BARE = { name: "clerk", tags: [], system: "Keep books.", files: [] };
const TOOL = { name: "look", description: "Looks.", input_schema: { type: "object" } };

async function setUp(script?: Script) {
  const server = await startLetta({ script });
  onTestFinished(server.close);
  const letta = configuredLetta(server.variables);
  const sent = (type: string) => server.requests.filter((request) => request.type === type);
  const converse = (agent_id: string, answer = async () => []) =>
    letta.converse({ agent_id, text: "Look.", tools: [TOOL] }, answer, { key: "k" });
  return { server, letta, sent, converse };
}

test("reading an agent gives its tools, leaves out what no prompt holds, and sends no command that writes", async () => {
  const { server, letta } = await setUp();
  const tools = [{ name: "search", description: "Searches." }];
  const id = server.addAgent({ name: "theirs", files: [file("persona")], tools });
  server.agents.get(id).files.set("reference/long.md", "Not in the prompt.");
  server.agents.get(id).uncommitted.set("system/draft.md", "Never committed.");
  expect(await letta.read(id)).toMatchObject({ files: [file("persona")], tools, tags: [] });
  expect(new Set(server.requests.map(({ type }) => type))).toEqual(
    new Set(["agent_retrieve", "list_memory", "memory_file_at_ref"]),
  );
});

test("a write touches only the files that differ, and none outside system/", async () => {
  const { server, letta, sent } = await setUp();
  const id = server.addAgent({ name: "theirs", system: "Same.", files: [file("human"), file("old"), file("persona")] });
  server.agents.get(id).files.set("reference/long.md", "Theirs.");
  await letta.write(id, { system: "Same.", files: [file("human"), file("persona", "New.")] });
  expect([sent("write_memory_file"), sent("delete_memory_file"), sent("agent_update")]).toMatchObject([
    [{ path: "system/persona.md" }],
    [{ path: "system/old.md" }],
    [],
  ]);
});

test.for(["two words", "../outside", "été", "a//b", ".hidden", "persona"])(
  "a second file named %j is refused before anything is written",
  async (name) => {
    const { server, letta } = await setUp();
    const made = letta.create({ ...BARE, files: [file("persona"), file(name)] });
    await expect(made).rejects.toMatchObject({ status: 422, message: expect.stringContaining(name) });
    expect(server.requests).toEqual([]);
  },
);

test("a read-only file may stay as it is, but a write that would change it changes nothing", async () => {
  const { server, letta } = await setUp();
  const id = server.addAgent({ name: "theirs" });
  server.agents.get(id).files.set("system/rules.md", "---\ndescription: A file\nread_only: true\n---\nText.\n");
  await letta.write(id, { system: "", files: [file("persona"), file("rules")] });
  const write = letta.write(id, { system: "New.", files: [file("persona", "New."), file("rules", "New.")] });
  await expect(write).rejects.toThrow("system/rules.md is read-only");
  expect(await letta.read(id)).toMatchObject({ system: "", files: [file("persona"), file("rules")] });
});

test("a rejected file is cleared away, and so is the agent that could not be finished", async () => {
  const { server, letta, sent } = await setUp();
  server.failing.add("write_memory_file");
  await expect(letta.create({ ...BARE, files: [file("persona")] })).rejects.toThrow("Scripted failure");
  expect([sent("delete_memory_file"), server.agents.size]).toMatchObject([[{ path: "system/persona.md" }], 0]);
});

test("reflection is off in Mazda's own conversations and agents, and stays on for everyone else", async () => {
  const { server, letta, sent, converse } = await setUp();
  const ours = await letta.create(BARE);
  const [adopted, bystander] = ["adopted", "bystander"].map((name) => server.addAgent({ name }));
  for (const id of [ours, adopted, adopted]) await converse(id);
  const triggerIn = (runtime: unknown) => server.reflection(runtime).trigger;
  expect(sent("input").map(({ runtime }) => triggerIn(runtime))).toEqual(["off", "off", "off"]);
  const atHome = [ours, adopted, bystander].map((agent_id) => triggerIn({ agent_id, conversation_id: "default" }));
  expect(atHome).toEqual(["off", "step-count", "step-count"]);
});

test("a write during a conversation recompiles that conversation", async () => {
  const { letta, sent, converse } = await setUp(({ messages }) =>
    messages.length === 1 ? { calls: [{ name: "look", input: {} }] } : { text: "Done." },
  );
  const id = await letta.create(BARE);
  await converse(id, () => letta.write(id, { system: "", files: [file("persona")] }).then(() => []));
  expect(sent("conversation_recompile").at(-1).conversation_id).toBe(sent("input")[0].runtime.conversation_id);
});

test("more agents are listed than the server gives unasked", async () => {
  const { server, letta } = await setUp();
  for (let made = 0; made < 25; made++) server.addAgent({ name: "one of many", tags: ["many"] });
  expect(await letta.list("many")).toHaveLength(25);
});

test.for([
  ["look", MAX_TOOL_CALLS],
  ["Bash", 0],
])("a loop of calls to %s is stopped after %i have been run", async ([name, run]) => {
  const { server, converse } = await setUp(async () => {
    await new Promise(setImmediate);
    return { calls: [{ name, input: {} }] };
  });
  const answer = vi.fn(async () => []);
  expect((await converse(server.addAgent({ name: "clerk" }), answer)).error).toContain("tool calls");
  expect(answer).toHaveBeenCalledTimes(run);
});

test("a tool that outlasts Letta's patience is an outage, so the model never answers without it", async () => {
  const { server, converse } = await setUp(() => ({ calls: [{ name: "look", input: {} }] }));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const slow = () => new Promise(() => vi.advanceTimersByTime(295_000));
  await expect(converse(server.addAgent({ name: "clerk" }), slow)).rejects.toMatchObject({
    name: "Outage",
    message: expect.stringContaining("five minutes"),
  });
});

test("a command that gets no reply is an outage", async () => {
  const { server, sent } = await setUp();
  server.ignored.add("agent_list");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const asked = appServerLetta({ ...server, model: null }).server();
  while (sent("agent_list").length === 0) await new Promise(setImmediate);
  vi.advanceTimersByTime(30_000);
  await expect(asked).rejects.toMatchObject({ name: "Outage", message: "Letta did not answer agent_list in time." });
});

test("a wrong token or address waits for configuration, and a stopped server for time", async () => {
  const { server, letta } = await setUp();
  await expect(configuredLetta({ ...server.variables, MAZDA_LETTA_TOKEN: "wrong" }).server()).rejects.toMatchObject({
    message: expect.stringContaining("MAZDA_LETTA_TOKEN"),
    retry_after_seconds: null,
  });
  expect(() => configuredLetta({ MAZDA_LETTA_URL: "127.0.0.1:4500" })).toThrow("MAZDA_LETTA_URL must begin");
  await server.stop();
  await expect(letta.server()).rejects.toMatchObject({ name: "Outage", retry_after_seconds: 15 });
});

test("Mazda's own model is connected as a provider only when no handle is given", async () => {
  const { server, sent } = await setUp();
  const variables = { ...server.variables, MAZDA_MODEL_URL: "http://127.0.0.1:1/v1", MAZDA_MODEL: "small" };
  await configuredLetta(variables).create(BARE);
  const letta = configuredLetta({ ...variables, MAZDA_LETTA_MODEL: "" });
  expect((await letta.server()).model).toBe("openai-compatible/small");
  expect(sent("connect_provider")).toEqual([]);
  expect(server.agents.get(await letta.create(BARE)).model).toBe("openai-compatible/small");
  expect(sent("connect_provider")).toMatchObject([{ fields: { baseUrl: variables.MAZDA_MODEL_URL } }]);
});

test("a provider that the server has is never replaced, and another service is sent nothing", async () => {
  const { server, sent } = await setUp();
  const theirs = { base_url: "http://127.0.0.1:1/v1", key: "theirs" };
  Object.assign(server.provider, theirs);
  const own = { MAZDA_LETTA_MODEL: "", MAZDA_MODEL: "small", MAZDA_MODEL_KEY: "ours" };
  const lettaOn = (MAZDA_MODEL_URL: string) => configuredLetta({ ...server.variables, ...own, MAZDA_MODEL_URL });
  const agent_id = await lettaOn(`${theirs.base_url}/`).create(BARE);
  const other = lettaOn("http://127.0.0.1:2/v1");
  const waits = { name: "Outage", retry_after_seconds: null, message: expect.stringContaining("MAZDA_LETTA_MODEL") };
  await expect(other.create(BARE)).rejects.toMatchObject(waits);
  const said = other.converse({ agent_id, text: "Look.", tools: [] }, async () => [], { key: "k" });
  await expect(said).rejects.toMatchObject(waits);
  expect([server.provider, sent("input")]).toEqual([theirs, []]);
});
