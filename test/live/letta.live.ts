import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { configuredLetta } from "../../src/shared/fleet/letta/index.ts";
import { fileContent } from "../support/letta-agents.ts";
import { conforms } from "../support/letta-conformance.ts";
import { startLetta } from "./letta.ts";
import { MODEL } from "./letta-model.ts";

async function addAgent(server, { files, ...body }) {
  const { id } = (await server.command("agent_create", { body: { ...body, model: server.model } })).agent;
  for (const file of files) {
    await server.command("write_memory_file", {
      agent_id: id,
      path: `system/${file.name}.md`,
      content: fileContent(file),
    });
  }
  return id;
}

conforms("the App Server", async (script) => {
  const server = await startLetta({ script });
  return {
    letta: configuredLetta(server.variables),
    addAgent: (agent) => addAgent(server, agent),
    close: server.close,
  };
});

describe("what only the App Server has", () => {
  let server: Awaited<ReturnType<typeof startLetta>>;
  let letta: ReturnType<typeof configuredLetta>;
  const persona = (text: string) => ({ name: "persona", description: "Who I am", text });
  const TOOL = { name: "look", description: "Looks.", input_schema: { type: "object" } };
  const converse = (agent_id: string, text: string, answer = async () => []) =>
    letta.converse({ agent_id, text, tools: text === "plain" ? [] : [TOOL] }, answer, { key: "k" });
  const reflection = async (agent_id: string, conversation_id = "default") =>
    (await server.command("get_reflection_settings", { runtime: { agent_id, conversation_id } })).reflection_settings
      .trigger;

  beforeAll(async () => {
    server = await startLetta({
      script: ({ prompt, messages, tools }) =>
        messages.length === 1 && tools.length > 0
          ? { calls: [{ name: messages[0].content, input: {} }] }
          : { text: JSON.stringify({ prompt, messages, tools }) },
    });
    const own = { MAZDA_LETTA_MODEL: "", MAZDA_MODEL_URL: server.modelUrl, MAZDA_MODEL: MODEL };
    await server.command("disconnect_provider", { target: "local", provider_id: "openai-compatible" });
    letta = configuredLetta({ ...server.variables, ...own });
  });
  afterAll(() => server.close());

  test("Mazda's own model is connected, and someone else's agent has no tools and no reflection with Mazda alone", async () => {
    const id = await addAgent(server, { name: "theirs", system: "Theirs.", files: [] });
    expect(await reflection(id)).toBe("step-count");
    expect(JSON.parse((await converse(id, "plain")).text).tools).toEqual([]);
    const { conversations } = await server.command("conversation_list", { query: { agent_id: id } });
    const ours = await letta.create({ name: "clerk", tags: [], system: "Ours.", files: [] });
    expect([await reflection(id, conversations[0].id), await reflection(ours)]).toEqual(["off", "off"]);
    const bystander = await addAgent(server, { name: "bystander", system: "Theirs.", files: [] });
    expect([await reflection(id), await reflection(bystander)]).toEqual(["step-count", "step-count"]);
  });

  test("a provider that is connected is not replaced by another service", async () => {
    const other = { MAZDA_LETTA_MODEL: "", MAZDA_MODEL_URL: `${server.modelUrl}/other`, MAZDA_MODEL: MODEL };
    const made = configuredLetta({ ...server.variables, ...other }).create({
      name: "clerk",
      tags: [],
      system: "",
      files: [],
    });
    await expect(made).rejects.toThrow("does not replace it");
    const { providers } = await server.command("list_connect_providers", { target: "local" });
    expect(providers.find(({ id }) => id === "openai-compatible").connected.base_url).toBe(server.modelUrl);
  });

  test("the server's memory tool is not there to be called", async () => {
    const id = await letta.create({ name: "clerk", tags: [], system: "Ours.", files: [] });
    expect((await converse(id, "memory")).text).toContain("Tool not found: memory");
  });

  test("a write during a conversation leaves its next prompt with the new text alone", async () => {
    const id = await letta.create({ name: "clerk", tags: [], system: "Ours.", files: [persona("The old me.")] });
    const rewrite = () => letta.write(id, { system: "Ours.", files: [persona("The new me.")] }).then(() => []);
    expect((await converse(id, "look", rewrite)).text.match(/The \w+ me/g)).toEqual(["The new me"]);
  });

  test("what someone's rejected write left behind is not read as memory, and the next write clears it", async () => {
    const id = await addAgent(server, { name: "theirs", system: "Theirs.", files: [] });
    const bad = { agent_id: id, path: "system/bad.md", content: "No frontmatter." };
    await expect(server.command("write_memory_file", bad)).rejects.toThrow("frontmatter");
    expect((await letta.read(id)).files).toEqual([]);
    await letta.write(id, { system: "Theirs.", files: [persona("Tidy.")] });
    expect((await server.command("list_memory", { agent_id: id })).entries).toMatchObject([{ content: "Tidy." }]);
  });
});
