import { randomUUID } from "node:crypto";
import { Letta as Client } from "@letta-ai/letta-client";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { configuredLetta } from "../../src/shared/fleet/letta/index.ts";
import { restLetta } from "../../src/shared/fleet/letta/rest.ts";
import { conforms } from "./letta-conformance.ts";
import { type Script, USED } from "./letta-script.ts";

interface RestServer {
  url: string;
  token: string;
  model: string;
  variables: Record<string, string>;
  close(): Promise<void>;
}

const BARE = { name: "clerk", tags: [], system: "Brief.", files: [] };
const unasked = () => Promise.reject(new Error("No tool of ours was to be called."));

/** The suite of every `Letta`, then what is the REST API's alone, on one server. Gives a way to that server. */
export function conformsOverRest<Server extends RestServer>(start: (options: { script: Script }) => Promise<Server>) {
  let server: Server;
  let client: Client;
  let script: Script;
  const letta = () => configuredLetta(server.variables);
  const byHand = async (fields: object) =>
    (await client.agents.create({ name: "theirs", model: server.model, agent_type: "letta_v1_agent", ...fields })).id;
  const converse = (agent_id: string) =>
    letta().converse({ agent_id, text: "Hello.", tools: [] }, unasked, { key: randomUUID() });

  beforeAll(async () => {
    server = await start({ script: (asked) => script(asked) });
    client = new Client({ baseURL: server.url, apiKey: server.token, maxRetries: 0 });
  });
  afterAll(() => server?.close());

  conforms("the port", async (given) => {
    script = given;
    return {
      letta: letta(),
      addAgent: ({ files, ...rest }) =>
        byHand({
          ...rest,
          include_base_tools: false,
          memory_blocks: files.map(({ name, description, text }) => ({ label: name, description, value: text })),
        }),
      close: async () => {},
    };
  });

  describe("the REST API", () => {
    test("an adopted agent's own tools are read, and do not run in our conversations", async () => {
      const id = await byHand({ system: "By hand.", memory_blocks: [{ label: "human", value: "A treasurer." }] });
      const before = await letta().read(id);
      expect(before.tools.map(({ name }) => name)).toContain("memory_insert");
      const edit = { name: "memory_insert", input: { label: "human", new_string: "Pays twice." } };
      script = ({ messages }) => (messages.length > 1 ? { text: messages.at(-1).content } : { calls: [edit] });
      expect(await converse(id)).toMatchObject({
        text: expect.stringContaining("switched off"),
        spent: { input_tokens: 2 * USED.input },
      });
      expect(await letta().read(id)).toEqual(before);
    });

    test("an agent that would edit itself all the same is not talked to, and the cause is named", async () => {
      const older = await byHand({ system: "Old.", agent_type: "memgpt_v2_agent" });
      await expect(converse(older)).rejects.toThrow("cannot call Mazda's tools");
      const sleeper = await byHand({ system: "Sleepy." });
      await client.agents.update(sleeper, { enable_sleeptime: true });
      await expect(converse(sleeper)).rejects.toThrow("enable_sleeptime");
    });

    test("of an agent with git memory, only the blocks under system/ are files", async () => {
      const memory_blocks = ["system/persona", "system/human", "notes"].map((label) => ({ label, value: "Text." }));
      const id = await byHand({ system: "In git.", memory_blocks });
      await client.agents.update(id, { tags: ["git-memory-enabled"] });
      expect((await letta().read(id)).files.map(({ name }) => name)).toEqual(["human", "persona"]);
      expect((await letta().recompile(id, { dry_run: true })).projections).toBe(2);
    });

    test("the next conversation has the system message that was last written", async () => {
      const id = await letta().create(BARE);
      await letta().write(id, { system: "Note: dates are day first.", files: [] });
      script = ({ prompt }) => ({ text: prompt });
      expect((await converse(id)).text).toMatch(/^Note: dates are day first\./);
    });

    test("no conversation is left behind, after an answer or after an outage", async () => {
      const agent_id = await letta().create(BARE);
      const open = async () => (await client.conversations.list({ agent_id })).length;
      script = async () => ({ text: `${await open()} open` });
      expect((await converse(agent_id)).text).toBe("1 open");
      script = () => ({ status: 401 });
      await expect(converse(agent_id)).rejects.toMatchObject({ name: "Outage" });
      expect(await open()).toBe(0);
    });

    test("a model that keeps calling a tool that does not exist is stopped, and the fault is the task's", async () => {
      script = () => ({ calls: [{ name: "invented", input: {} }] });
      expect((await converse(await letta().create(BARE))).error).toContain("max_steps");
    });

    test("a wrong token, model or address is named, and is not taken for a missing agent", async () => {
      const naming = (variable: string) => ({ retry_after_seconds: null, message: expect.stringContaining(variable) });
      const wrong = (change: object) => restLetta({ ...server, ...change });
      await expect(wrong({ token: "wrong" }).server()).rejects.toMatchObject(naming("MAZDA_LETTA_TOKEN"));
      for (const model of [null, "no/such"]) {
        await expect(wrong({ model }).create(BARE)).rejects.toMatchObject(naming("MAZDA_LETTA_MODEL"));
      }
      const astray = wrong({ url: `${server.url}/v1` }).read(`agent-${randomUUID()}`);
      await expect(astray).rejects.toMatchObject(naming("MAZDA_LETTA_URL"));
    });
  });
  return () => server;
}
