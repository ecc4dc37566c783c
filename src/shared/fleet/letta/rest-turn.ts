import type { Letta as Client } from "@letta-ai/letta-client";
import type { MessageCreateParams } from "@letta-ai/letta-client/resources/conversations/messages";
import { z } from "zod";
import { type Answerer, type AskedCall, type Ending, NOTHING_SPENT, type Spent } from "../../core/conversation.ts";
import { tryJson } from "../../core/http.ts";
import type { LettaMessage } from "../contracts/letta.ts";
import { MAX_TOOL_CALLS, TOO_MANY_CALLS, unfinished } from "./faults.ts";
import type { Ask } from "./rest-client.ts";

/** For one request. The server goes round by itself only when the model calls a tool that does not exist. */
const MAX_STEPS = 10;
const REQUEST_MS = 600_000;
const CLEAN_UP_MS = 15_000;
const WITHHELD = "This tool is switched off. Do not call it.";
const TASK_STOPS = /^(max_steps|max_tokens_exceeded|context_window_overflow.*|invalid_.*|no_tool_call|tool_rule)$/;
const TURNED_DOWN = /^(INVALID_ARGUMENT|CONTEXT_WINDOW_EXCEEDED)\b|Error code: (400|413|422)\b/;

const Call = z.object({ tool_call_id: z.string(), name: z.string(), arguments: z.string() });
const Tokens = z.int().catch(0);
const Chunk = z.discriminatedUnion("message_type", [
  z.object({
    message_type: z.literal("assistant_message"),
    content: z.union([z.string(), z.array(z.object({ text: z.string() }))]),
  }),
  z.object({ message_type: z.literal("tool_call_message") }),
  z.object({
    message_type: z.literal("approval_request_message"),
    tool_call: Call,
    tool_calls: Call.array().nullish(),
  }),
  z.object({ message_type: z.literal("stop_reason"), stop_reason: z.string() }),
  z.object({ message_type: z.literal("error_message"), message: z.string(), detail: z.string().nullish() }),
  z.object({
    message_type: z.literal("usage_statistics"),
    prompt_tokens: Tokens,
    completion_tokens: Tokens,
    cached_input_tokens: Tokens,
  }),
]);
const HEARD = new Set<unknown>(Chunk.options.map(({ shape }) => shape.message_type.value));
const Broken = z.object({ error: z.looseObject({ message_type: z.literal("error_message") }) });

interface Reply {
  text: string;
  calls: AskedCall[];
  /** Calls of a tool that does not exist, which the server answered by itself. */
  strays: number;
  stop_reason: string | null;
  detail: string | null;
  spent: Spent;
}

async function streamed(client: Client, conversation: string, body: MessageCreateParams): Promise<unknown[]> {
  const chunks: unknown[] = [];
  const stream = await client.conversations.messages.create(conversation, body);
  try {
    for await (const chunk of stream) if (HEARD.has(chunk.message_type)) chunks.push(chunk);
  } catch (thrown) {
    // The client throws the stream's `error` event, which says whose fault it was.
    chunks.push(Broken.parse(thrown).error);
  }
  return chunks;
}

/** Broken JSON is passed on as it is, for the tool's own schema to refuse. */
const inputOf = (text: string): unknown => tryJson(text.trim() || "{}") ?? text;

function replyOf(chunks: z.infer<typeof Chunk>[], spent: Spent): Reply {
  const reply: Reply = { text: "", calls: [], strays: 0, stop_reason: null, detail: null, spent: { ...spent } };
  for (const chunk of chunks) {
    if (chunk.message_type === "assistant_message") {
      reply.text += typeof chunk.content === "string" ? chunk.content : chunk.content.map(({ text }) => text).join("");
    } else if (chunk.message_type === "approval_request_message") {
      for (const call of chunk.tool_calls ?? [chunk.tool_call]) {
        reply.calls.push({ id: call.tool_call_id, name: call.name, input: inputOf(call.arguments) });
      }
    } else if (chunk.message_type === "tool_call_message") {
      // What the model said before a call is not its answer.
      reply.text = "";
      reply.strays++;
    } else if (chunk.message_type === "usage_statistics") {
      // Unlike the App Server's, these `prompt_tokens` include the cached ones.
      reply.spent.input_tokens += chunk.prompt_tokens;
      reply.spent.cached_tokens += chunk.cached_input_tokens;
      reply.spent.output_tokens += chunk.completion_tokens;
    } else if (chunk.message_type === "stop_reason") reply.stop_reason = chunk.stop_reason;
    else reply.detail = (chunk.detail ?? chunk.message).slice(0, 500);
  }
  return reply;
}

/** A limit, or a request that the model turns down, is the task's fault. A key, a model's name or a service is not. */
function endingOf({ text, spent, stop_reason, detail }: Reply): Ending {
  if (stop_reason === "end_turn" && detail === null) return { text, spent, error: null };
  const cause = detail ?? stop_reason ?? "its answer was cut short";
  const stopped = { text: "", spent, error: `Letta stopped the turn: ${cause}` };
  if (TURNED_DOWN.test(cause)) return { ...stopped, refused: true };
  if (TASK_STOPS.test(stop_reason ?? "")) return stopped;
  throw unfinished(cause);
}

function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

interface Turn {
  ask: Ask;
  message: LettaMessage;
  /** The names of the tools that the agent has in Letta. */
  attached: string[];
  answer: Answerer;
  signal: AbortSignal | undefined;
}

async function talk({ ask, message, attached, answer, signal }: Turn, conversation: string): Promise<Ending> {
  const offered = new Set(message.tools.map(({ name }) => name));
  const client_tools = [
    ...message.tools.map(({ input_schema, ...tool }) => ({ ...tool, parameters: input_schema })),
    // No request can hide an agent's own tool, but the server leaves a client's tool of the same name to the client.
    ...attached.filter((name) => !offered.has(name)).map((name) => ({ name, description: WITHHELD })),
  ];
  let messages: MessageCreateParams["messages"] = [{ role: "user", content: message.text }];
  let [made, spent] = [0, NOTHING_SPENT];
  for (;;) {
    const body = { messages, client_tools, max_steps: MAX_STEPS };
    const options = { signal, timeout_ms: REQUEST_MS };
    const reply = replyOf(await ask(Chunk.array(), (client) => streamed(client, conversation, body), options), spent);
    if (reply.stop_reason !== "requires_approval" || reply.calls.length === 0) return endingOf(reply);
    made += reply.calls.length + reply.strays;
    if (made > MAX_TOOL_CALLS) return { text: "", spent: reply.spent, error: TOO_MANY_CALLS };
    const ours = reply.calls.filter(({ name }) => offered.has(name));
    const results = ours.length > 0 ? await unlessAborted(answer(ours, reply.spent), signal) : [];
    spent = ours.length > 0 ? NOTHING_SPENT : reply.spent;
    const tool_returns = reply.calls.map(({ id, name }) => {
      const result = results.find(({ call_id }) => call_id === id);
      return {
        tool_call_id: id,
        status: result && !result.is_error ? ("success" as const) : ("error" as const),
        tool_return: result?.content ?? (offered.has(name) ? "The tool gave no result." : WITHHELD),
      };
    });
    messages = [{ type: "tool_return", tool_returns }];
  }
}

/** Sends one message in a new conversation and follows it to the end. However it ends, the conversation is deleted. */
export async function restTurn(turn: Turn): Promise<Ending> {
  const { ask, message, signal } = turn;
  signal?.throwIfAborted();
  // Without the signal: a conversation whose id never arrived could not be deleted.
  const { id } = await ask(z.object({ id: z.string() }), (client) =>
    client.conversations.create({ agent_id: message.agent_id }),
  );
  // A failure to clean up must not take the place of the answer, or of the first error.
  const tidy = (request: (client: Client) => Promise<unknown>): Promise<unknown> =>
    ask(z.unknown(), request, { timeout_ms: CLEAN_UP_MS }).catch(() => null);
  try {
    return await talk(turn, id);
  } catch (error) {
    await tidy((client) => client.conversations.cancel(id));
    throw error;
  } finally {
    await tidy((client) => client.conversations.delete(id));
  }
}
