import type { OpenAI } from "openai";
import { z } from "zod";
import type { Message, ToolCall } from "../../contracts/model.ts";
import { Count, clientOptions, type Dialect, type Sending } from "./dialect.ts";

const Call = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string().catch(""), arguments: z.unknown().optional() }),
});

const Content = z.union([
  z.string(),
  z.array(z.object({ text: z.string().catch("") })).transform((parts) => parts.map(({ text }) => text).join("")),
]);

const Completion = z.object({
  choices: z.array(
    z.object({
      message: z.object({
        content: Content.catch(""),
        refusal: z.string().catch(""),
        tool_calls: z.array(Call).catch([]),
      }),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: Count.min(1),
      completion_tokens: Count,
      prompt_tokens_details: z.object({ cached_tokens: Count }).catch({ cached_tokens: 0 }),
    })
    .nullable()
    .catch(null),
});

function toMessage(message: Message): OpenAI.ChatCompletionMessageParam {
  const { content } = message;
  if (message.role === "system") return { role: "system", content };
  if (message.role === "tool") return { role: "tool", tool_call_id: message.call_id, content };
  if (message.role === "user") {
    const pictures = (message.pictures ?? []).map(({ media_type, base64 }) => ({
      type: "image_url" as const,
      image_url: { url: `data:${media_type};base64,${base64}` },
    }));
    return { role: "user", content: pictures.length > 0 ? [{ type: "text", text: content }, ...pictures] : content };
  }
  const tool_calls = message.tool_calls.map(({ id, name, input, malformed }) => ({
    id,
    type: "function" as const,
    // A server may parse the history, and would refuse the model's own broken JSON.
    function: { name, arguments: JSON.stringify(malformed ? {} : input) },
  }));
  return { role: "assistant", content, ...(tool_calls.length > 0 && { tool_calls }) };
}

function toBody(model: string, request: Sending): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { messages, tools = [], output_schema: schema, max_output_tokens: bound } = request;
  const functions = tools.map(({ name, description, input_schema: parameters }) => ({
    type: "function" as const,
    function: { name, description, parameters },
  }));
  return {
    model,
    messages: messages.map(toMessage),
    ...(request.newer_bound ? { max_completion_tokens: bound } : { max_tokens: bound }),
    ...(request.effort && { reasoning_effort: request.effort }),
    ...(functions.length > 0 && { tools: functions }),
    ...(schema && { response_format: { type: "json_schema", json_schema: { name: "answer", schema } } }),
  };
}

function toToolCall({ id, function: { name, arguments: given } }: z.infer<typeof Call>, position: number): ToolCall {
  const call = { id: id || `call_${position}`, name };
  if (typeof given !== "string") return { ...call, input: given ?? {} };
  try {
    return { ...call, input: JSON.parse(given.trim() || "{}") };
  } catch {
    return { ...call, input: given, malformed: true };
  }
}

/** Chat completions. Such a service caches a repeated prefix by itself, so nothing is marked. */
export const openAi: Dialect = {
  variables: { url: "MAZDA_MODEL_URL", key: "MAZDA_MODEL_KEY" },

  async send(endpoint, request, signal) {
    const { OpenAI } = await import("openai");
    const client = new OpenAI({
      ...clientOptions(endpoint, endpoint.key ? { authorization: `Bearer ${endpoint.key}` } : {}, signal),
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
    });
    return client.chat.completions.create(toBody(endpoint.model, request)).asResponse();
  },

  read(body) {
    const { choices, usage } = Completion.safeParse(body).data ?? {};
    const message = choices?.[0]?.message;
    if (!message) return null;
    const said = { text: message.content || message.refusal, tool_calls: message.tool_calls.map(toToolCall) };
    if (!usage) return { ...said, tokens: null };
    const cached = Math.min(usage.prompt_tokens_details.cached_tokens, usage.prompt_tokens);
    const tokens = { input: usage.prompt_tokens - cached, cached, written: 0, output: usage.completion_tokens };
    return { ...said, tokens };
  },
};
