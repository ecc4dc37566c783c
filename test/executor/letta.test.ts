import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startExecutor } from "../../src/executor/server.ts";
import { Outage } from "../../src/shared/core/outage.ts";
import { createLink } from "../../src/shared/core/platform/link.ts";
import { relayedLetta } from "../../src/shared/fleet/letta/relay.ts";
import { type Script, startLetta } from "../support/letta.ts";
import { conforms } from "../support/letta-conformance.ts";

const token = "test-token";
// So short a hold that polling is part of every test.
const executorWith = (variables, more = {}) => startExecutor({ port: 0, token, variables, hold_ms: 10, ...more });
const relayTo = ({ url }) => relayedLetta(createLink({ url, token, pauses_ms: [0, 0] }));

conforms("the stand-in, through the executor", async (script) => {
  const server = await startLetta({ script });
  const executor = await executorWith(server.variables);
  return { ...server, letta: relayTo(executor), close: () => executor.close().then(server.close) };
});

const TOOL = { name: "look", description: "Looks.", input_schema: { type: "object" } };
const lookOnce: Script = ({ messages }) =>
  messages.length === 1 ? { calls: [{ name: "look", input: {} }] } : { text: messages.at(-1).content };
const seeing = (content: string) => async (calls) => calls.map(({ id }) => ({ call_id: id, content, is_error: false }));

async function setUp() {
  const script = vi.fn(lookOnce);
  const server = await startLetta({ script });
  const data = mkdtempSync(join(tmpdir(), "mazda-relay-"));
  let executor = await executorWith(server.variables, { data });
  onTestFinished(async () => {
    await executor.close().then(server.close);
    rmSync(data, { recursive: true });
  });
  const message = { agent_id: server.addAgent({ name: "clerk" }), text: "Look.", tools: [TOOL] };
  return {
    script,
    server,
    sent: (type: string) => server.requests.filter((request) => request.type === type),
    converse: (answer) => relayTo(executor).converse(message, answer, { key: "one" }),
    async restart() {
      await executor.close();
      executor = await executorWith(server.variables, { data, port: Number(new URL(executor.url).port) });
    },
  };
}

test("after an outage of its own, a caller joins the conversation that it left", async () => {
  const { converse, script, sent } = await setUp();
  const down = new Outage({ reason: "The books are busy.", retry_after_seconds: 1 });
  await expect(converse(() => Promise.reject(down))).rejects.toBe(down);
  expect((await converse(seeing("a receipt"))).text).toBe("a receipt");
  expect([sent("input").length, script.mock.calls.length]).toEqual([1, 2]);
});

test("a finished conversation is replayed after a restart, step by step, with nothing run twice", async () => {
  const { converse, restart, server } = await setUp();
  const [answer, again] = [vi.fn(seeing("a receipt")), vi.fn(seeing("something else"))];
  const first = await converse(answer);
  const heard = server.requests.length;
  await restart();
  expect(await converse(again)).toEqual(first);
  expect(again.mock.calls).toEqual(answer.mock.calls);
  expect(server.requests).toHaveLength(heard);
});

test("a conversation that a restart cut short is an outage, and then starts over", async () => {
  const { converse, restart, sent } = await setUp();
  const cut = converse((calls) => restart().then(() => seeing("lost")(calls)));
  await expect(cut).rejects.toMatchObject({ name: "Outage", message: expect.stringContaining("no longer has") });
  expect((await converse(seeing("a receipt"))).text).toBe("a receipt");
  expect(sent("runtime_start").filter((start) => start.create_conversation)).toHaveLength(2);
});

test("a caller's error cancels the turn in Letta, and answers the call that was open", async () => {
  const { converse, script, sent } = await setUp();
  await expect(converse(() => Promise.reject(new Error("Over budget.")))).rejects.toThrow("Over budget.");
  await vi.waitFor(() => expect(sent("external_tool_call_response")).toMatchObject([{ error: "Given up." }]), 20_000);
  expect([sent("abort_message").length, script.mock.calls.length]).toEqual([1, 1]);
});

test("Letta's going down in a conversation is an outage that names it, and the same key works once it is back", async () => {
  const { converse, server } = await setUp();
  const cut = converse((calls) => server.stop().then(() => seeing("lost")(calls)));
  await expect(cut).rejects.toMatchObject({ message: "The connection to Letta was lost.", retry_after_seconds: 15 });
  await server.start();
  expect((await converse(seeing("a receipt"))).text).toBe("a receipt");
});

async function unconfigured() {
  const executor = await executorWith({});
  onTestFinished(() => executor.close());
  const post = (path: string, body: unknown, headers = {}) =>
    fetch(`${executor.url}/letta/${path}`, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${token}`, "idempotency-key": "one", ...headers },
    });
  return { executor, post };
}

test("without Letta, the relay names the variable and asks for no retry", async () => {
  const { executor, post } = await unconfigured();
  for (const path of ["server", "converse"]) {
    const response = await post(path, { agent_id: "agent-1", text: "Hello.", tools: [] });
    expect([response.status, response.headers.get("retry-after")]).toEqual([503, null]);
    expect((await response.json()).detail).toContain("MAZDA_LETTA_URL");
  }
  await expect(relayTo(executor).server()).rejects.toMatchObject({ name: "Outage", retry_after_seconds: null });
});

test("the relay refuses a wrong token, a bad id, a missing key and a body over its limit", async () => {
  const { post } = await unconfigured();
  expect((await post("server", {}, { authorization: "Bearer wrong" })).status).toBe(401);
  expect((await post("read", { id: "../other" })).status).toBe(422);
  expect((await post("converse", { agent_id: "a", text: "", tools: [] }, { "idempotency-key": "" })).status).toBe(422);
  expect((await post("create", { system: "x".repeat(8_000_000) })).status).toBe(413);
});
