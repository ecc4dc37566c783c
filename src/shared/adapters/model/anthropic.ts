import type { Anthropic } from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Message, ToolCall } from "../../contracts/model.ts";
import { Count, clientOptions, type Dialect, type Sending } from "./dialect.ts";

const API_VERSION = "2023-06-01";

const Block = z.object({
  type: z.string(),
  text: z.string().catch(""),
  id: z.string().catch(""),
  name: z.string().catch(""),
  input: z.unknown().optional(),
});

const Reply = z.object({
  content: z.array(Block),
  usage: z
    .object({
      input_tokens: Count,
      output_tokens: Count,
      cache_read_input_tokens: Count.catch(0),
      cache_creation_input_tokens: Count.catch(0),
    })
    .nullable()
    .catch(null),
});

/** The API refuses a text block that is blank. */
const textBlocks = (text: string): Anthropic.TextBlockParam[] => (text.trim() ? [{ type: "text", text }] : []);

function blocksOf(message: Message): Anthropic.ContentBlockParam[] {
  const { content } = message;
  if (message.role === "tool") return [{ type: "tool_result", tool_use_id: message.call_id, content }];
  if (message.role === "assistant") {
    const uses = message.tool_calls.map(({ id, name, input, malformed }) => ({
      type: "tool_use" as const,
      id,
      name,
      input: malformed ? {} : input,
    }));
    return [...textBlocks(content), ...uses];
  }
  const pictures = ((message.role === "user" && message.pictures) || []).map(({ media_type, base64: data }) => ({
    type: "image" as const,
    source: { type: "base64", media_type, data } as Anthropic.Base64ImageSource,
  }));
  return [...pictures, ...textBlocks(content)];
}

/** The results of one turn's tool calls go back together, as one user message. */
function toTurns(messages: Message[]): Anthropic.MessageParam[] {
  const turns: { role: "user" | "assistant"; content: Anthropic.ContentBlockParam[] }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...blocksOf(message));
    else turns.push({ role, content: blocksOf(message) });
  }
  return turns;
}

function toBody(model: string, request: Sending): Anthropic.MessageCreateParamsNonStreaming {
  const { messages, tools = [], output_schema: schema, effort } = request;
  const format = schema && { type: "json_schema" as const, schema };
  const stable = messages.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n\n");
  // The cache holds the tools and then the system message, up to this mark: all that tasks have in common.
  const system = textBlocks(stable).map((block) => ({ ...block, cache_control: { type: "ephemeral" as const } }));
  return {
    model,
    max_tokens: request.max_output_tokens,
    ...(tools.length > 0 && { tools: tools as Anthropic.Tool[] }),
    ...(system.length > 0 && { system }),
    messages: toTurns(messages.filter(({ role }) => role !== "system")),
    ...((format || effort) && { output_config: { format, effort } }),
  };
}

function toToolCall({ id, name, input = {} }: z.infer<typeof Block>): ToolCall {
  const isObject = typeof input === "object" && input !== null && !Array.isArray(input);
  return isObject ? { id, name, input } : { id, name, input, malformed: true };
}

/** The Messages API. */
export const anthropic: Dialect = {
  variables: { url: "MAZDA_ANTHROPIC_URL", key: "MAZDA_ANTHROPIC_KEY" },

  async send(endpoint, request, signal) {
    const { Anthropic } = await import("@anthropic-ai/sdk");
    const headers = { "anthropic-version": API_VERSION, ...(endpoint.key && { "x-api-key": endpoint.key }) };
    // The library adds /v1 itself, and the other API's address is given with it.
    const url = endpoint.url.replace(/\/v1\/?$/, "");
    const options = clientOptions({ ...endpoint, url }, headers, signal);
    const client = new Anthropic({ ...options, authToken: null, webhookKey: null, openTelemetry: false });
    return client.messages.create(toBody(endpoint.model, request)).asResponse();
  },

  read(body) {
    const reply = Reply.safeParse(body).data;
    if (!reply) return null;
    const { content, usage } = reply;
    return {
      text: content.flatMap(({ type, text }) => (type === "text" ? text : [])).join(""),
      tool_calls: content.filter(({ type }) => type === "tool_use").map(toToolCall),
      tokens: usage && {
        input: usage.input_tokens,
        cached: usage.cache_read_input_tokens,
        written: usage.cache_creation_input_tokens,
        output: usage.output_tokens,
      },
    };
  },
};
