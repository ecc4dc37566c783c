import { Outage } from "../../core/outage.ts";
import { sleep } from "../../core/time.ts";
import type { ModelRequest } from "../../loop/contracts/model.ts";
import { estimateTokens } from "../../loop/contracts/tokens.ts";
import type { ModelService, PricedReply, Sent } from "../contracts/providers.ts";
import { apiNameOf, type Sending, thinks } from "./api.ts";
import { attempt, type Line, type Said, UNSUPPORTED } from "./attempt.ts";
import type { Fault } from "./faults.ts";
import { costOf, guessedPrice, type Price, textOf, worstCost } from "./prices.ts";

// Ollama shortens a request that does not fit its context, and answers what is left as if it were all. Its chat
// completions have no switch against that, and only the count of tokens shows it.

const OLLAMA = "fp_ollama";
/** Its default context, and no token is shorter than a byte. */
const ALWAYS_FITS_BYTES = 4_096;
/** However long its messages are, it keeps at least this much of them. */
const LEAST_KEPT_TOKENS = 1_024;
const ADDITION = "\n\nThat is all.";

export const SHORTENED =
  "The request does not fit the model's context, and Ollama left part of it out. Raise OLLAMA_CONTEXT_LENGTH.";

const countOf = ({ tokens }: Said): number => (tokens ? tokens.input + tokens.cached + tokens.written : 0);

/** The system message and the last one are never dropped. A count below their words is not of the whole prompt. */
function leastCount({ messages }: Sending): number {
  const kept = messages.filter(({ role }, position) => role === "system" || position === messages.length - 1);
  return Math.min(kept.flatMap(({ content }) => content.split(/\s+/, LEAST_KEPT_TOKENS)).length, LEAST_KEPT_TOKENS);
}

/**
 * Asks for one token more, with a few words added to the oldest message, which is the first to go. If the count does
 * not rise, then that message was dropped, or the prompt was cut to a fixed length.
 */
export async function wasShortened(
  request: Sending,
  said: Said,
  ask: (control: Sending) => Promise<Said>,
): Promise<boolean> {
  if (said.fingerprint !== OLLAMA) return false;
  const hasPictures = request.messages.some((message) => message.role === "user" && message.pictures?.length);
  if (!hasPictures && new TextEncoder().encode(textOf(request)).length <= ALWAYS_FITS_BYTES) return false;
  const least = leastCount(request);
  if (countOf(said) < least) return false;
  const oldest = request.messages.find(({ role }) => role !== "system");
  const messages = request.messages.map((one) => (one === oldest ? { ...one, content: one.content + ADDITION } : one));
  const control = countOf(await ask({ ...request, messages, max_output_tokens: 1 }));
  return control >= least && control <= countOf(said);
}

/** The waits before each retry within a call, where the service asks for no more. */
const RETRY_SECONDS = [0.25, 0.5];
/** A longer wait would hold a queue's consumer for nothing, so it is the caller's to keep. */
const LONGEST_WAIT_SECONDS = 5;
/** A server with a small context refuses a larger bound, so this is what a model that may not think is first given. */
const ANSWER_TOKENS = 2_048;
const ANSWER_AND_THINKING_TOKENS = 16_384;

export interface ServiceConfig extends Line {
  /** Each is null when the operator gave none. */
  price: Price | null;
  max_output_tokens: number | null;
}

const failure = ({ fault, reason, asked_seconds }: Fault): Error =>
  fault === "request"
    ? new Error(reason)
    : new Outage(
        { reason, retry_after_seconds: Math.ceil(asked_seconds), ...(fault === "standing" && { lasting: true }) },
        fault === "unanswered",
      );

function schemaInWords({ output_schema, ...request }: Sending): Sending {
  if (!output_schema) return request;
  const words = `Answer with JSON alone, which follows this schema: ${JSON.stringify(output_schema)}`;
  const [first, ...rest] = request.messages;
  const [content, others] =
    first?.role === "system" ? [`${first.content}\n\n${words}`, rest] : [words, request.messages];
  return { ...request, messages: [{ role: "system", content }, ...others] };
}

/** The same question in what every server understands. Its tools and its pictures are never left out. */
const plain = ({ effort: _, ...request }: Sending): Sending => schemaInWords(request);

/** What to ask in turn while the service refuses, so that neither of two options is given up for the other's sake. */
function plainerForms(request: Sending): Sending[] {
  const { temperature, ...untempered } = request;
  const forms = temperature === undefined ? [request] : [request, untempered];
  return [...forms.slice(1), ...(request.output_schema || request.effort ? forms.map(plain) : [])];
}

async function converse(line: Line, asked: Sending, onSent: (sent: Sent) => void): Promise<Said> {
  let api = apiNameOf(line.endpoint);
  // Such a server holds every token to the schema, so the model could never call a tool.
  let request = api === "compatible" && asked.tools?.length ? schemaInWords(asked) : asked;
  const plainer = plainerForms(request);
  const waits = RETRY_SECONDS.values();
  for (;;) {
    const result = await attempt(line, api, request, onSent);
    if (result === UNSUPPORTED) {
      if (api !== "openai_chat") throw new Error(`${line.endpoint.model} does not take a request of this kind.`);
      // Some of OpenAI's models have no tools at all in chat completions.
      api = "openai_responses";
    } else if (!("fault" in result)) {
      return result;
    } else if (result.fault === "request" && plainer.length > 0) {
      request = plainer.shift() as Sending;
    } else {
      const wait = Math.max(waits.next().value ?? Number.POSITIVE_INFINITY, result.asked_seconds);
      if (result.fault !== "passing" || wait > LONGEST_WAIT_SECONDS) throw failure(result);
      await sleep(Math.ceil(wait * 1_000));
    }
  }
}

function priced(price: Price, request: Sending, { tokens: counted, ending, text, tool_calls }: Said): PricedReply {
  const output = ending === "length" ? request.max_output_tokens : estimateTokens(text + JSON.stringify(tool_calls));
  const tokens = counted ?? { input: estimateTokens(textOf(request)), cached: 0, written: 0, output };
  const usage = {
    input_tokens: tokens.input + tokens.cached + tokens.written,
    output_tokens: tokens.output,
    cost_microdollars: costOf(price, tokens),
  };
  return { text, tool_calls, usage, cached_tokens: tokens.cached, estimated: !counted };
}

/** A filter that stops a request before the model has written a token is a refusal, which some services send as a 200. */
const wasBlocked = ({ ending, text, tool_calls, tokens }: Said): boolean =>
  ending === "content-filter" && text === "" && tool_calls.length === 0 && !tokens?.output;

function cutOff({ ending }: Said, bound: number, most: number): PricedReply["cut_off"] {
  if (ending === "whole") return undefined;
  if (ending === "content-filter") return { reason: "The model's reply was cut off by its service's content filter." };
  const reason = `The model's reply was cut off at ${bound} tokens, its thinking included. MAZDA_MODEL_MAX_TOKENS sets that bound.`;
  return bound < most ? { reason, larger_bound: most } : { reason };
}

/** Bounds, retries and prices, which are the same whichever API is spoken. */
export function modelService({ price: given, max_output_tokens: set, ...line }: ServiceConfig): ModelService {
  const price = given ?? guessedPrice(line.endpoint);
  const most = set ?? ANSWER_AND_THINKING_TOKENS;
  const boundOf = ({ max_output_tokens: wanted }: ModelRequest): number =>
    thinks(line.endpoint) ? most : Math.min(wanted ?? set ?? ANSWER_TOKENS, most);
  return {
    name: line.endpoint.model,
    priced: given !== null,
    worstCost: (request) => worstCost(price, request, boundOf(request)),
    async complete(asked, onSent = () => {}) {
      const request = { ...asked, max_output_tokens: boundOf(asked) };
      const said = await converse(line, request, onSent);
      if (wasBlocked(said)) throw new Error("The model's service refused the request (its content filter).");
      if (await wasShortened(request, said, (control) => converse(line, control, () => {}))) throw new Error(SHORTENED);
      const reply = priced(price, request, said);
      const cut_off = cutOff(said, request.max_output_tokens, most);
      return { ...reply, estimated: reply.estimated || given === null, ...(cut_off && { cut_off }) };
    },
  };
}
