import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Json } from "./caller.ts";

/**
 * Stand-ins that refuse what each service is documented to refuse. Each thinks for `THINKING_TOKENS`, calls its first
 * tool twice at once, and answers `ANSWER` when it has both results.
 */
export const THINKING_TOKENS = 3_000;
export const ANSWER = '{"colour":"red"}';
const SIGNATURE = "c2lnbmVk";
const INPUT = { description: "Corner Shop" };
const ARGUMENTS = JSON.stringify(INPUT);

class Refused extends Error {}

function demand(condition: unknown, message: string): void {
  if (!condition) throw new Refused(message);
}

const calls = (body: Json) =>
  ["a", "b"].map((id) => ({
    id,
    type: "function",
    function: { name: body.tools[0].function.name, arguments: ARGUMENTS },
  }));
const earlier = (body: Json): Json => body.messages.find((message: Json) => message.tool_calls);
const wantsTool = (body: Json) => body.tools && !earlier(body);

function completion(message: Json, bound: number, thinking = THINKING_TOKENS) {
  const starved = bound <= thinking;
  const finish_reason = starved ? "length" : message.tool_calls ? "tool_calls" : "stop";
  const completion_tokens = Math.min(bound, thinking + 10);
  return {
    choices: [{ index: 0, finish_reason, message: { role: "assistant", ...(starved ? { content: "" } : message) } }],
    usage: { prompt_tokens: 100, completion_tokens, total_tokens: 100 + completion_tokens },
  };
}

function openAiChat(body: Json) {
  demand(body.max_tokens === undefined, "Unsupported parameter: 'max_tokens'.");
  demand(!body.tools || body.reasoning_effort === "none", "Function tools with reasoning_effort are not supported.");
  demand(!body.response_format?.json_schema.strict, "In strict mode every field is required.");
  const message = wantsTool(body) ? { tool_calls: calls(body) } : { content: ANSWER };
  return completion(message, body.max_completion_tokens, body.tools ? 0 : THINKING_TOKENS);
}

function openAiResponses(body: Json) {
  demand(body.store === false, "The stand-in stores nothing.");
  demand(!body.input.some((item: Json) => item.type === "item_reference"), "Item not found: store is false.");
  demand(!body.text?.format?.strict, "In strict mode every field is required.");
  const at = (type: string) => body.input.findIndex((item: Json) => item.type === type);
  const answered = at("function_call_output") >= 0;
  if (answered) {
    const thought = body.input[at("reasoning")];
    demand(thought?.encrypted_content === SIGNATURE, "A function_call came without its reasoning item.");
    demand(at("reasoning") < at("function_call"), "A reasoning item came without its following item.");
  }
  const encrypted_content = body.include?.includes("reasoning.encrypted_content") ? SIGNATURE : null;
  const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content };
  const text = { type: "output_text", text: ANSWER, annotations: [] };
  const call = { type: "function_call", name: body.tools?.[0].name, arguments: ARGUMENTS };
  const rest =
    body.tools && !answered
      ? ["a", "b"].map((id) => ({ ...call, id: `fc_${id}`, call_id: id }))
      : [{ type: "message", id: "msg_1", role: "assistant", content: [text] }];
  const starved = body.max_output_tokens <= THINKING_TOKENS;
  return {
    id: "resp_1",
    status: starved ? "incomplete" : "completed",
    incomplete_details: starved ? { reason: "max_output_tokens" } : null,
    output: [reasoning, ...(starved ? [] : rest)],
    usage: { input_tokens: 100, output_tokens: THINKING_TOKENS + 10 },
  };
}

function anthropic(body: Json) {
  const thoughts = [
    { type: "thinking", thinking: "", signature: SIGNATURE },
    { type: "redacted_thinking", data: SIGNATURE },
  ];
  demand(!(body.thinking?.budget_tokens >= body.max_tokens), "max_tokens must be greater than budget_tokens.");
  const turn = body.messages.find(({ role }: Json) => role === "assistant");
  if (turn) {
    const given = turn.content.slice(0, 2).map(({ type, signature, data }: Json) => `${type} ${signature ?? data}`);
    demand(`${given}` === `thinking ${SIGNATURE},redacted_thinking ${SIGNATURE}`, "Expected the thinking blocks.");
    demand(body.messages.at(-1).content.length === 2, "Each tool_use needs a tool_result in the next message.");
  }
  const uses = ["a", "b"].map((id) => ({ type: "tool_use", id, name: body.tools?.[0].name, input: INPUT }));
  const [rest, stop] = body.tools && !turn ? [uses, "tool_use"] : [[{ type: "text", text: ANSWER }], "end_turn"];
  const starved = body.max_tokens <= THINKING_TOKENS;
  return {
    type: "message",
    content: [...thoughts, ...(starved ? [] : rest)],
    stop_reason: starved ? "max_tokens" : stop,
    usage: { input_tokens: 100, output_tokens: THINKING_TOKENS + 10 },
  };
}

function gemini(body: Json) {
  const turn = body.contents.find(({ role }: Json) => role === "model");
  if (turn) {
    demand(turn.parts[0].thoughtSignature === SIGNATURE, "Function call is missing a thought_signature.");
    demand(body.contents.at(-1).parts.length === 2, "There must be as many function responses as calls.");
  }
  const functionCall = { name: body.tools?.[0].functionDeclarations[0].name, args: INPUT };
  const parts =
    body.tools && !turn ? [{ functionCall, thoughtSignature: SIGNATURE }, { functionCall }] : [{ text: ANSWER }];
  const starved = body.generationConfig.maxOutputTokens <= THINKING_TOKENS;
  return {
    candidates: [
      { content: { role: "model", parts: starved ? [] : parts }, finishReason: starved ? "MAX_TOKENS" : "STOP" },
    ],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, thoughtsTokenCount: THINKING_TOKENS },
  };
}

function geminiChat(body: Json) {
  const signature = earlier(body)?.tool_calls[0].extra_content?.google.thought_signature;
  demand(!earlier(body) || signature === SIGNATURE, "Function call is missing a thought_signature.");
  demand(body.store === undefined, 'Unknown name "store".');
  const extra_content = { google: { thought_signature: SIGNATURE } };
  const message = wantsTool(body)
    ? { tool_calls: calls(body).map((call, position) => (position === 0 ? { ...call, extra_content } : call)) }
    : { content: ANSWER };
  const reply = completion(message, body.max_tokens);
  return { ...reply, usage: { ...reply.usage, completion_tokens: 10 } };
}

/** A server that gives the model's thinking in this field, and wants it back there alone. */
const thinkingIn = (field: string, thought: unknown) => (body: Json) => {
  demand(body.max_completion_tokens === undefined, "It knows only max_tokens.");
  if (earlier(body)) {
    const { role: _, content: __, tool_calls: ___, ...rest } = earlier(body);
    demand(JSON.stringify(rest) === JSON.stringify({ [field]: thought }), `Expected ${field}, and nothing else.`);
  }
  // Held to a schema, a model cannot write a call.
  const message = wantsTool(body) && !body.response_format ? { tool_calls: calls(body) } : { content: ANSWER };
  return completion({ [field]: thought, ...message }, body.max_tokens);
};

const CHAT = "/v1/chat/completions";
const SIGNED = [{ type: "reasoning.encrypted", data: SIGNATURE }];

export const SERVICES = {
  "OpenAI's chat completions": { provider: "openai", model: "gpt-5.6", path: CHAT, reply: openAiChat },
  "an OpenAI model newer than the library": { provider: "openai", model: "gpt-5.9", path: CHAT, reply: openAiChat },
  "OpenAI behind a gateway": { provider: "openai", model: "openai/gpt-5.6", path: CHAT, reply: openAiChat },
  "OpenAI's responses": {
    provider: "openai_responses",
    model: "gpt-5.6",
    path: "/v1/responses",
    reply: openAiResponses,
  },
  "an OpenAI model with no tools in chat": {
    provider: "openai",
    model: "gpt-6-astra",
    path: "/v1/responses",
    reply: openAiResponses,
  },
  Anthropic: { provider: "anthropic", model: "claude-opus-5", path: "/v1/messages", reply: anthropic },
  "an older Claude": { provider: "anthropic", model: "claude-haiku-4-5", path: "/v1/messages", reply: anthropic },
  Gemini: {
    provider: "google",
    model: "gemini-3-pro-preview",
    path: "/v1/models/gemini-3-pro-preview:generateContent",
    reply: gemini,
  },
  "Gemini's chat completions": { provider: "openai", model: "gemini-3-pro-preview", path: CHAT, reply: geminiChat },
  Ollama: { provider: "openai", model: "qwen3:8b", path: CHAT, reply: thinkingIn("reasoning", "Hm.") },
  DeepSeek: { provider: "openai", model: "deepseek-chat", path: CHAT, reply: thinkingIn("reasoning_content", "Hm.") },
  OpenRouter: {
    provider: "openai",
    model: "anthropic/claude-opus-5",
    path: CHAT,
    reply: thinkingIn("reasoning_details", SIGNED),
  },
};

const ASTRA_WITHOUT_TOOLS = { model: "gpt-6-astra", path: CHAT, reply: openAiChat };

/** One address for all of them. A request reaches the one that its path and its model's name belong to. */
export async function startProviders() {
  const seen: { path: string; headers: IncomingHttpHeaders; body: Json; refusal?: string }[] = [];
  const server = createServer(async (request, response) => {
    const body: Json = await json(request);
    const path = request.url ?? "";
    const service = [...Object.values(SERVICES), ASTRA_WITHOUT_TOOLS].find(
      (one) => one.path === path && (body.model ?? one.model) === one.model,
    );
    response.setHeader("content-type", "application/json");
    try {
      demand(service, "No such route or model.");
      response.end(JSON.stringify(service?.reply(body)));
      seen.push({ path, headers: request.headers, body });
    } catch (error) {
      seen.push({ path, headers: request.headers, body, refusal: String(error) });
      response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const variables = Object.fromEntries(
    ["MODEL", "ANTHROPIC", "GOOGLE"].flatMap((name) => [
      [`MAZDA_${name}_URL`, url],
      [`MAZDA_${name}_KEY`, `key-of-${name}`],
    ]),
  );
  return { seen, variables, close: () => server.close().closeAllConnections() };
}
