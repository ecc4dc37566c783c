import type { Message, ModelRequest, ToolCall } from "../loop/contracts/model.ts";
import type { ModelCall } from "../loop/contracts/spend.ts";
import type { PricedReply, Sent } from "./contracts/providers.ts";

const REQUEST_CHARACTERS = 32_000;
const REPLY_CHARACTERS = 8_000;
const MAX_MESSAGES = 32;

export const clip = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit).toWellFormed()}… (${text.length - limit} more characters)` : text;

/** Signatures and encrypted thinking are long, and tell a reader nothing. */
const legible = ({ provider_state, ...call }: ToolCall): object =>
  provider_state === undefined ? call : { ...call, provider_state: true };

const callsOf = (calls: ToolCall[], limit: number): { tool_calls?: string } =>
  calls.length > 0 ? { tool_calls: clip(JSON.stringify(calls.map(legible)), limit) } : {};

const messageRecord = (message: Message, limit: number): unknown => ({
  role: message.role,
  content: clip(message.content, limit),
  ...(message.role === "assistant" && callsOf(message.tool_calls, limit)),
  ...(message.role === "user" && message.pictures && { pictures: message.pictures.length }),
});

/** A request as the audit keeps it: of a bounded size, and with no picture's bytes. */
export function requestRecord({ messages, tools = [], output_schema }: ModelRequest): object {
  const kept = messages.slice(-MAX_MESSAGES);
  const limit = Math.floor(REQUEST_CHARACTERS / kept.length);
  return {
    messages: kept.map((message) => messageRecord(message, limit)),
    tools: tools.map(({ name }) => name),
    structured: output_schema !== undefined,
  };
}

/** Where the APIs put the conversation and the tools, which the record has in one form for all. */
const CONTENT = ["messages", "input", "contents", "system", "systemInstruction", "instructions", "tools"];
const PARAMETER_CHARACTERS = 500;

interface WireTool {
  name?: string;
  function?: WireTool;
  functionDeclarations?: WireTool[];
}

/** The last request that a call sent. Its tools and parameters are read from the very body that went out. */
export function sentRecord({ request, path, body }: Sent, attempts: number): object {
  const tools = ((body.tools ?? []) as WireTool[]).flatMap(
    (tool) => tool.functionDeclarations ?? tool.function ?? tool,
  );
  const parameters = Object.entries(body).flatMap(([name, value]) => {
    if (CONTENT.includes(name) || value === undefined) return [];
    const written = JSON.stringify(value);
    return [[name, written.length > PARAMETER_CHARACTERS ? clip(written, PARAMETER_CHARACTERS) : value]];
  });
  return {
    ...requestRecord(request),
    tools: tools.map(({ name }) => name),
    path,
    parameters: Object.fromEntries(parameters),
    attempts,
  };
}

export type Ending = Pick<ModelCall, "reply" | "error" | "cached_tokens" | "estimated"> & PricedReply["usage"];

export const answered = ({ text, tool_calls, usage, cached_tokens, estimated, cut_off }: PricedReply): Ending => ({
  reply: { text: clip(text, REPLY_CHARACTERS), ...callsOf(tool_calls, REPLY_CHARACTERS) },
  error: cut_off?.reason ?? null,
  ...usage,
  cached_tokens,
  estimated,
});

export const unanswered = (error: string, cost_microdollars: number): Ending => ({
  reply: null,
  error,
  input_tokens: 0,
  output_tokens: 0,
  cost_microdollars,
  cached_tokens: 0,
  estimated: cost_microdollars > 0,
});
