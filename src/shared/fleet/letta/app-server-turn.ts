import { z } from "zod";
import { type Answerer, type Ending, NOTHING_SPENT, type Spent } from "../../core/conversation.ts";
import type { LettaMessage } from "../contracts/letta.ts";
import { type Frame, parsed, type Socket } from "./app-server-socket.ts";
import { down, MAX_TOOL_CALLS, TOO_MANY_CALLS, timedOut, unfinished } from "./faults.ts";

/** After five minutes the server tells the model that the tool failed, and the model would answer without it. */
const TOOL_MS = 290_000;
const SILENCE_MS = 600_000;

export const Runtime = z.object({ agent_id: z.string(), conversation_id: z.string() });
export type Runtime = z.infer<typeof Runtime>;

const Tokens = z
  .int()
  .nullish()
  .transform((count) => count ?? 0);
const Usage = z.object({
  prompt_tokens: Tokens,
  completion_tokens: Tokens,
  cached_input_tokens: Tokens,
  cache_write_tokens: Tokens,
});
const Delta = z.looseObject({ message_type: z.string().optional() });
const Said = z.object({
  id: z.string(),
  content: z.union([z.string(), z.array(z.object({ text: z.string().default("") }))]),
});
const Call = z.object({ request_id: z.string(), tool_call_id: z.string(), tool_name: z.string(), input: z.unknown() });
const Finished = z.object({ stop_reason: z.string(), error: z.string().optional() });

function plus(spent: Spent, usage: z.infer<typeof Usage>): Spent {
  return {
    // The server's `prompt_tokens` leaves out what was read from the cache or written to it.
    input_tokens: spent.input_tokens + usage.prompt_tokens + usage.cached_input_tokens + usage.cache_write_tokens,
    cached_tokens: spent.cached_tokens + usage.cached_input_tokens,
    output_tokens: spent.output_tokens + usage.completion_tokens,
    cost_microdollars: null,
  };
}

/** Only a request that the model turns down can be the task's fault. A key, a model's name or a service is not. */
function faultOf(
  { stop_reason, error }: z.infer<typeof Finished>,
  modelError: string | null,
): Pick<Ending, "error" | "refused"> | null {
  if (stop_reason === "end_turn") return null;
  const detail = (modelError ?? error ?? stop_reason).slice(0, 500);
  if (/^(max_steps|max_tokens_exceeded|context_window_overflow.*|invalid_tool_call|no_tool_call)$/.test(stop_reason)) {
    return { error: `Letta stopped the turn: ${detail}` };
  }
  if (/^(400|413|422)\b/.test(detail)) return { error: `The model refused the request: ${detail}`, refused: true };
  throw unfinished(detail);
}

interface Turn {
  socket: Socket;
  runtime: Runtime;
  message: LettaMessage;
  answer: Answerer;
  signal: AbortSignal | undefined;
}

/** Sends one message and follows its turn to the end. However else it is left, the turn is cancelled. */
export async function runTurn({ socket, runtime, message, answer, signal: given }: Turn): Promise<Ending> {
  const stop = new AbortController();
  const signal = given ? AbortSignal.any([given, stop.signal]) : stop.signal;
  const aborted = Promise.withResolvers<never>();
  aborted.promise.catch(() => null);
  signal.addEventListener("abort", () => aborted.reject(signal.reason));
  let timer: NodeJS.Timeout | undefined;
  const allow = (ms: number, late: Error): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(late), ms);
  };
  const awaitModel = (): void => allow(SILENCE_MS, timedOut("Letta's model was silent for ten minutes."));

  let spent = NOTHING_SPENT;
  let said = { id: "", text: "" };
  let modelError: string | null = null;
  let [calls, steps, finished] = [0, 0, false];
  let unanswered: string | null = null;
  // Calls made together are served in turn, and the server's five minutes run for all of them from the first.
  let toolsDue: number | null = null;
  const failed = (error: string): Ending => ({ text: "", spent, error });

  function hear(delta: z.infer<typeof Delta>): void {
    if (delta.message_type === "usage_statistics") {
      spent = plus(spent, parsed(Usage, delta));
      steps++;
    } else if (delta.message_type === "assistant_message") {
      const { id, content } = parsed(Said, delta);
      const text = typeof content === "string" ? content : content.map((part) => part.text).join("");
      said = { id, text: id === said.id ? said.text + text : text };
    } else if (delta.message_type === "stop_reason") toolsDue = null;
    else if (delta.message_type === "error_message") modelError = String(delta.message);
  }

  async function serve(frame: Frame): Promise<void> {
    const { request_id, tool_call_id: id, tool_name: name, input } = parsed(Call, frame);
    const since = spent;
    // What the model said before a call is not its answer.
    [spent, said] = [NOTHING_SPENT, { id: "", text: "" }];
    toolsDue ??= Date.now() + TOOL_MS;
    allow(toolsDue - Date.now(), down(`${name} took longer than the five minutes that Letta gives a tool.`));
    const results = await Promise.race([answer([{ id, name, input }], since), aborted.promise]);
    const { content: text, is_error } = results.find(({ call_id }) => call_id === id) ?? {
      content: "The tool gave no result.",
      is_error: true,
    };
    const result = { content: [{ type: "text", text }], is_error };
    socket.send({ type: "external_tool_call_response", request_id, result });
    unanswered = null;
  }

  try {
    const frames = socket.frames(signal);
    const payload = {
      kind: "create_message",
      messages: [{ role: "user", content: message.text, client_message_id: `mazda-${runtime.conversation_id}` }],
      // Without it the model is also given a shell, files and its own memory.
      client_tool_allowlist: message.tools.map(({ name }) => name),
    };
    const { accepted } = await socket.ask("input", { runtime, payload }, z.object({ accepted: z.boolean() }));
    if (!accepted) throw down("Letta did not accept the message.");
    awaitModel();
    for await (const frame of frames) {
      const from = Runtime.safeParse(frame.runtime).data?.conversation_id ?? runtime.conversation_id;
      if (from !== runtime.conversation_id || frame.subagent_id || frame.type.startsWith("update_")) continue;
      signal.throwIfAborted();
      if (frame.type === "turn_finished") {
        finished = true;
        const fault = faultOf(parsed(Finished, frame), modelError);
        return fault ? { text: "", spent, ...fault } : { text: said.text, spent, error: null };
      }
      if (frame.type === "control_request") return failed("The agent asked for a tool that it was not given.");
      if (frame.type === "stream_delta") hear(parsed(Delta, frame.delta));
      if (frame.type === "external_tool_call_request") {
        unanswered = frame.request_id ?? null;
        calls++;
      }
      // Model calls are counted too: the server itself refuses a tool that was not offered, and asks the model again.
      if (calls > MAX_TOOL_CALLS || steps > MAX_TOOL_CALLS + 1) {
        return failed(TOO_MANY_CALLS);
      }
      if (unanswered) await serve(frame);
      awaitModel();
    }
    throw down("The connection to Letta was lost.");
  } finally {
    clearTimeout(timer);
    stop.abort();
    if (!finished) socket.send({ type: "abort_message", request_id: "mazda-abort", runtime });
    // An abort takes effect only once the open call has its reply.
    if (unanswered) socket.send({ type: "external_tool_call_response", request_id: unanswered, error: "Given up." });
  }
}
