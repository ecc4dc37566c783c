import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { type Asked, play, type Script, USED } from "./letta-script.ts";
import type { Json } from "./server.ts";

const MODEL = "openai-proxy/scripted";
const BASE_TOOLS = ["memory_insert", "memory_replace", "conversation_search"];
const MODEL_FAULTS = { 400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RATE_LIMIT_EXCEEDED" };

export async function listening(app: Hono) {
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false }) as Server;
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function fail(status: number, detail: string): never {
  throw new HTTPException(status, { res: Response.json({ detail }) });
}

function compile({ system, blocks, tags }: Json) {
  const rendered = blocks.map(({ label, description, value }) => {
    if (!tags.includes("git-memory-enabled")) {
      return `<${label}>\n<description>\n${description ?? ""}\n</description>\n<value>\n${value}\n</value>\n</${label}>`;
    }
    return label.startsWith("system/") ? `<projection>$MEMORY_DIR/${label}.md</projection>\n${value}` : "";
  });
  return [system, ...rendered].join("\n\n");
}

/** One request's worth of a turn: the chunks of its stream. */
async function* run(script: Script, agent: Json, messages: Asked["messages"], body: Json) {
  const { content, tool_returns } = body.messages[0];
  const told = (call_id: string, message: string) =>
    messages.push({ role: "tool", call_id, content: JSON.stringify({ message }) });
  if (tool_returns) for (const { tool_call_id, tool_return } of tool_returns) told(tool_call_id, tool_return);
  else messages.push({ role: "user", content });
  const isClients = ({ name }) => body.client_tools.some((tool) => tool.name === name);
  const tools = [...agent.tools.filter((tool) => !isClients(tool)), ...body.client_tools].map(
    ({ name, description, parameters }) => ({ name, description, input_schema: parameters }),
  );
  let [steps, stop_reason] = [0, ""];
  yield { message_type: "ping" };
  while (!stop_reason) {
    const asked = { agent: { id: agent.id, name: agent.name }, prompt: compile(agent), messages: [...messages], tools };
    const played = await play(script, asked);
    steps++;
    if ("status" in played) {
      const detail = `${MODEL_FAULTS[played.status] ?? "INTERNAL_SERVER_ERROR"}: Error code: ${played.status} - {}`;
      yield { message_type: "stop_reason", stop_reason: "llm_api_error" };
      yield { message_type: "error_message", message: "An error occurred with the LLM request.", detail };
      return;
    }
    if ("text" in played) {
      yield { message_type: "assistant_message", content: played.text };
      stop_reason = "end_turn";
      break;
    }
    const calls = played.calls
      .slice(0, agent.parallel_tool_calls ? undefined : 1)
      .map((call) => ({ id: `call_${randomUUID()}`, ...call }));
    messages.push({ role: "assistant", content: "", tool_calls: calls });
    for (const { id, name, input } of calls.filter((call) => !isClients(call))) {
      if (name === "memory_insert" && tools.some((tool) => tool.name === name))
        agent.blocks[0].value += input.new_string;
      told(id, `Cannot call ${name}`);
      yield { message_type: "tool_call_message" };
    }
    const tool_calls = calls
      .filter(isClients)
      .map(({ id, name, input }) => ({ tool_call_id: id, name, arguments: JSON.stringify(input) }));
    if (tool_calls.length > 0) {
      yield { message_type: "approval_request_message", tool_call: tool_calls[0], tool_calls };
      stop_reason = "requires_approval";
    } else if (steps === body.max_steps) stop_reason = "max_steps";
  }
  yield { message_type: "stop_reason", stop_reason };
  yield {
    message_type: "usage_statistics",
    prompt_tokens: steps * USED.input,
    cached_input_tokens: steps * USED.cached,
    completion_tokens: steps * USED.output,
  };
}

/** A stand-in for Letta's REST server, on loopback, with `script` as its model. Give the executor `variables`. */
export async function startLettaRest({ script = () => ({ text: "Done." }) }: { script?: Script } = {}) {
  const token = "letta-test-token";
  const agents = new Map<string, Json>();
  const conversations = new Map<string, Json>();
  const agent = (id = "") => agents.get(id) ?? fail(404, `Agent with ID ${id} not found`);

  const app = new Hono({ strict: false })
    .use((c, next) => (c.req.header("authorization") === `Bearer ${token}` ? next() : fail(401, "Unauthorized")))
    .post("/v1/agents", async (c) => {
      const { memory_blocks = [], include_base_tools = true, ...rest } = await c.req.json();
      if (!rest.model) fail(400, "INVALID_ARGUMENT: Must specify either model or llm_config in request");
      if (rest.model !== MODEL) fail(404, `NOT_FOUND: Handle ${rest.model} not found, must be one of []`);
      const tools = (include_base_tools ? BASE_TOOLS : []).map((name) => ({ name, description: `About ${name}` }));
      // The real one promises no order.
      const blocks = memory_blocks.toReversed();
      const made = { id: `agent-${randomUUID()}`, agent_type: "letta_v1_agent", tags: [], blocks, tools, ...rest };
      agents.set(made.id, { ...made, prompt: compile(made) });
      return c.json(made);
    })
    .get("/v1/agents", (c) => {
      const { tags, after, limit = "50" } = c.req.query();
      const tagged = [...agents.values()].filter((each) => !tags || each.tags.includes(tags));
      return c.json(tagged.slice(tagged.findIndex(({ id }) => id === after) + 1).slice(0, Number(limit)));
    })
    .get("/v1/agents/:id", (c) => c.json(agent(c.req.param("id"))))
    .patch("/v1/agents/:id", async (c) => c.json(Object.assign(agent(c.req.param("id")), await c.req.json())))
    .delete("/v1/agents/:id", (c) => c.json({ deleted: agents.delete(agent(c.req.param("id")).id) }))
    .post("/v1/agents/:id/recompile", (c) => {
      const found = agent(c.req.param("id"));
      if (c.req.query("dry_run") === "true") return c.json(compile(found));
      const replaced = found.prompt;
      found.prompt = compile(found);
      return c.json(replaced);
    })
    .post("/v1/conversations", (c) => {
      const made = { id: `conv-${randomUUID()}`, agent_id: agent(c.req.query("agent_id")).id, messages: [] };
      conversations.set(made.id, made);
      return c.json(made);
    })
    .get("/v1/conversations", (c) =>
      c.json([...conversations.values()].filter(({ agent_id }) => agent_id === c.req.query("agent_id"))),
    )
    .post("/v1/conversations/:id/messages", async (c) => {
      const { agent_id, messages } = conversations.get(c.req.param("id"));
      const chunks = await Array.fromAsync(run(script, agent(agent_id), messages, await c.req.json()));
      const events = chunks.map(
        (chunk) =>
          `${chunk.message_type === "error_message" ? "event: error\n" : ""}data: ${JSON.stringify(chunk)}\n\n`,
      );
      return c.body(`${events.join("")}data: [DONE]\n\n`, 200, { "content-type": "text/event-stream" });
    })
    .post("/v1/conversations/:id/cancel", () => fail(409, "CONFLICT: No active runs to cancel"))
    .delete("/v1/conversations/:id", (c) => c.json(conversations.delete(c.req.param("id")) && null))
    .notFound((c) => c.json({ detail: "Not Found" }, 404));

  const { url, close } = await listening(app);
  const variables = { MAZDA_LETTA_URL: url, MAZDA_LETTA_TOKEN: token, MAZDA_LETTA_MODEL: MODEL };
  return { url, token, model: MODEL, variables, agents, close };
}
