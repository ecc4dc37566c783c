import type { LanguageModelV4FinishReason, LanguageModelV4Usage } from "@ai-sdk/provider";
import { tryJson } from "../../core/http.ts";
import { messageOf } from "../../core/refusal.ts";
import type { ToolCall } from "../../loop/contracts/model.ts";
import type { Sent } from "../contracts/providers.ts";
import { VARIABLES } from "../contracts/providers.ts";
import { APIS, type ApiName, type Body, type Endpoint, type Sending } from "./api.ts";
import { type Fault, fault, quoted, statusFault, unreadableFault } from "./faults.ts";
import { callOptions, toolCallsOf } from "./messages.ts";
import type { Tokens } from "./prices.ts";

const PROBE_MS = 5_000;
const MAX_COUNT = 1_000_000_000;
const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key"];

export interface Line {
  endpoint: Endpoint;
  timeout_seconds: number;
  now(): Date;
}

export interface Said {
  text: string;
  tool_calls: ToolCall[];
  /** Null when the service did not count them. */
  tokens: Tokens | null;
  ending: "whole" | "length" | "content-filter";
  /** How a server of chat completions names its build. */
  fingerprint: unknown;
}

/** The finish reasons of other servers, which the library has no word for. */
const ENDINGS: Record<string, Said["ending"]> = {
  stop: "whole",
  eos: "whole",
  eos_token: "whole",
  end_turn: "whole",
  stop_sequence: "whole",
  tool_use: "whole",
  max_tokens: "length",
  model_length: "length",
  content_filter: "content-filter",
  safety: "content-filter",
};

/** Undefined when the reply broke off for some other reason. A small server may give none at all. */
function endingOf({ unified, raw }: LanguageModelV4FinishReason, atBound: boolean): Said["ending"] | undefined {
  if (unified === "length" || unified === "content-filter") return unified;
  if (atBound && !raw) return "length";
  if (unified === "stop" || unified === "tool-calls" || !raw) return "whole";
  return ENDINGS[raw.toLowerCase().split(":")[0] ?? ""];
}

function tokensOf({ inputTokens, outputTokens }: LanguageModelV4Usage): Tokens | null {
  const { total = 0, cacheRead = 0, cacheWrite = 0 } = inputTokens;
  const output = outputTokens.total ?? 0;
  const counts = [total, cacheRead, cacheWrite, output];
  if (total === 0 || !counts.every((count) => Number.isInteger(count) && count >= 0 && count <= MAX_COUNT)) return null;
  const cached = Math.min(cacheRead, total);
  const written = Math.min(cacheWrite, total - cached);
  return { input: total - cached - written, cached, written, output };
}

/** workerd has one error for a connection that was refused, which costs nothing, and one that was cut, which may. */
const isListening = ({ url }: Endpoint): Promise<boolean> =>
  fetch(url, { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(PROBE_MS) }).then(
    () => true,
    () => false,
  );

function headersOf(given: RequestInit["headers"], { key }: Endpoint): Headers {
  const headers = new Headers(given);
  headers.set("user-agent", "mazda");
  if (key === null) for (const name of KEY_HEADERS) headers.delete(name);
  return headers;
}

/** The library declined to make this request of this API, and nothing was sent. */
export const UNSUPPORTED = "unsupported";

/**
 * Sends a request once. The library words the request and reads the reply. The exchange itself is ours, so that its
 * outcome is known by its status, and no redirect carries the key and the document to another address.
 */
export async function attempt(
  { endpoint, timeout_seconds, now }: Line,
  name: ApiName,
  request: Sending,
  onSent: (sent: Sent) => void,
): Promise<Said | Fault | typeof UNSUPPORTED> {
  const api = await APIS[name](endpoint, request);
  const deadline = new AbortController();
  const exchange: { sent: boolean; begun?: boolean; reply?: { response: Response; text: string } } = { sent: false };

  const send: typeof fetch = async (target, init) => {
    const worded = JSON.parse(String(init?.body)) as Body;
    const body = api.outgoing?.(worded) ?? worded;
    Object.assign(exchange, { sent: true, begun: false, reply: undefined });
    onSent({ request, path: new URL(String(target)).pathname, body });
    const response = await fetch(target, {
      method: "POST",
      headers: headersOf(init?.headers, endpoint),
      body: JSON.stringify(body),
      redirect: "manual",
      signal: deadline.signal,
    });
    exchange.begun = response.ok;
    const text = await response.text();
    exchange.reply = { response, text };
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const json = tryJson(text) ?? null;
    return Response.json(api.incoming?.(json) ?? json);
  };

  const timer = setTimeout(() => deadline.abort(), timeout_seconds * 1_000);
  try {
    const model = api.model({ baseURL: endpoint.url, apiKey: endpoint.key ?? "none", fetch: send });
    const { content, finishReason, usage, response } = await model.doGenerate(
      callOptions(request, endpoint.model, api),
    );
    // Gemini's schema has no field that is required.
    if (content.length === 0 && name === "google" && !finishReason.raw) throw new Error("It holds no reply.");
    const tokens = tokensOf(usage);
    const ending = endingOf(finishReason, tokens?.output === request.max_output_tokens);
    if (!ending)
      return fault("unanswered", `The model's reply broke off (${quoted(`${finishReason.raw}`, endpoint)}).`);
    return {
      text: content.map((part) => (part.type === "text" ? part.text : "")).join(""),
      tool_calls: toolCallsOf(content, endpoint.model, api.echo?.(response?.body)),
      tokens,
      ending,
      fingerprint: (tryJson(exchange.reply?.text ?? "") as Body | null)?.system_fingerprint,
    };
  } catch (error) {
    const { sent, begun, reply } = exchange;
    const cause = quoted(messageOf(error), endpoint);
    if (reply?.response.ok) return unreadableFault(reply.text, endpoint);
    if (reply) return statusFault(reply.response, reply.text, endpoint, now());
    if (!sent && (error as Error).name === "AI_UnsupportedFunctionalityError") return UNSUPPORTED;
    if (!sent) return fault("request", `The request could not be put to the model (${cause}).`);
    if (deadline.signal.aborted) return fault("unanswered", `The model timed out: no answer in ${timeout_seconds} s.`);
    return begun || (await isListening(endpoint))
      ? fault("unanswered", "The connection to the model's service was lost before it had answered.")
      : fault("passing", `The model's service at ${VARIABLES[endpoint.provider].url} could not be reached (${cause}).`);
  } finally {
    clearTimeout(timer);
  }
}
