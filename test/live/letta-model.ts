import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Asked, play, type Script, USED } from "../support/letta-script.ts";

export const MODEL = "scripted";

const textOf = (content) =>
  typeof content === "string"
    ? content
    : (content ?? [])
        .map(({ text }) => text)
        .filter((text) => !text.startsWith("<system-reminder>"))
        .join("");

function messageOf({ role, content, tool_calls = [], tool_call_id }) {
  if (role === "tool") return { role, content: textOf(content), call_id: tool_call_id };
  if (role !== "assistant") return { role, content: textOf(content) };
  const calls = tool_calls.map(({ id, function: f }) => ({ id, name: f.name, input: JSON.parse(f.arguments) }));
  return { role, content: textOf(content), tool_calls: calls };
}

/** Text comes in two fragments, as a real model's comes in many. */
function chunksOf(played) {
  const calls = played.calls?.map(({ name, input }, index) => ({
    index,
    id: `call_${randomUUID().slice(0, 8)}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const deltas = calls
    ? [{ tool_calls: calls }]
    : [{ content: played.text.slice(0, 3) }, { content: played.text.slice(3) }];
  const usage = {
    prompt_tokens: USED.input,
    completion_tokens: USED.output,
    total_tokens: USED.input + USED.output,
    prompt_tokens_details: { cached_tokens: USED.cached },
  };
  return [
    ...deltas.map((delta) => ({
      choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason: null }],
    })),
    { choices: [{ index: 0, delta: {}, finish_reason: calls ? "tool_calls" : "stop" }] },
    { choices: [], usage },
  ];
}

/** An OpenAI-style streaming model on loopback. It knows the agent by the id that Letta puts in the prompt. */
export async function startScriptedModel(script: Script, nameOf: (id: string) => Promise<string>) {
  const server = createServer(async (request, response) => {
    const send = (status: number, body: unknown) =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (request.url === "/v1/models") return send(200, { data: [{ id: MODEL }] });
    if (request.url !== "/v1/chat/completions") return send(404, {});
    const body = await json(request);
    const prompt = textOf(body.messages[0].content);
    const id = [...prompt.matchAll(/^- AGENT_ID: (\S+)$/gm)].at(-1)?.[1] ?? "";
    const asked: Asked = {
      agent: { id, name: await nameOf(id).catch(() => "") },
      prompt,
      messages: body.messages.slice(1).map(messageOf),
      tools: (body.tools ?? []).map(({ function: { name, description, parameters } }) => ({
        name,
        description,
        input_schema: parameters,
      })),
    };
    const played = await play(script, asked);
    if ("status" in played) return send(played.status, { error: { message: played.message ?? "Scripted failure" } });
    response.writeHead(200, { "content-type": "text/event-stream" });
    const head = { id: `chatcmpl-${randomUUID()}`, object: "chat.completion.chunk", model: MODEL };
    for (const chunk of chunksOf(played)) response.write(`data: ${JSON.stringify({ ...head, ...chunk })}\n\n`);
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
