import { type ModelRequest, type ModelService, Outage, type PricedReply } from "../../contracts/model.ts";
import { sleep } from "../../contracts/time.ts";
import { attempt, type Fault, type Line } from "./attempt.ts";
import { CONCESSIONS, type Concession } from "./concessions.ts";
import type { Said, Sending } from "./dialect.ts";
import { costOf, guessedPrice, type Price, textOf, worstCost } from "./prices.ts";

/** The waits before each retry within a call, where the service asks for no more. */
const RETRY_SECONDS = [0.25, 0.5];
/** A longer wait would hold a queue's consumer for nothing, so it is the caller's to keep. */
const LONGEST_WAIT_SECONDS = 5;
const CHARACTERS_PER_TOKEN = 4;
const MAX_REMEMBERED = 100;

export interface ServiceConfig extends Line {
  /** Null when the operator gave none. */
  price: Price | null;
  max_output_tokens: number;
}

/** What worked for each kind of request, so that a server's refusal costs one round trip and not one a call. */
const remembered = new Map<string, Concession[]>();

const failure = ({ fault, reason, asked_seconds }: Fault): Error =>
  fault === "request"
    ? new Error(reason)
    : new Outage({ reason, retry_after_seconds: Math.ceil(asked_seconds) }, fault === "unanswered");

async function converse(line: Line, asked: Sending): Promise<Said> {
  const { url, model } = line.endpoint;
  const kind = JSON.stringify([url, model, asked.output_schema, asked.tools?.length, asked.effort]);
  const made = [...(remembered.get(kind) ?? [])];
  const waits = RETRY_SECONDS.values();
  for (;;) {
    const request = made.reduce((sending, concession) => concession.make(sending), asked);
    const result = await attempt(line, request);
    if (!("fault" in result)) {
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      if (made.length > 0) remembered.set(kind, made);
      return result;
    }
    const concession = result.asked_seconds === 0 && CONCESSIONS.find(({ helps }) => helps(request, result));
    if (concession) {
      made.push(concession);
      continue;
    }
    const wait = Math.max(waits.next().value ?? Number.POSITIVE_INFINITY, result.asked_seconds);
    if (result.fault !== "passing" || wait > LONGEST_WAIT_SECONDS) throw failure(result);
    await sleep(Math.ceil(wait * 1_000));
  }
}

function priced(price: Price, request: ModelRequest, { tokens: counted, ...said }: Said): PricedReply {
  const estimate = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  const output = estimate(said.text + JSON.stringify(said.tool_calls));
  const tokens = counted ?? { input: estimate(textOf(request)), cached: 0, written: 0, output };
  const usage = {
    input_tokens: tokens.input + tokens.cached + tokens.written,
    output_tokens: tokens.output,
    cost_microdollars: costOf(price, tokens),
  };
  return { ...said, usage, cached_tokens: tokens.cached, estimated: !counted };
}

/** Retries, concessions and prices, which are the same whichever API is spoken. */
export function modelService({ price: given, max_output_tokens, ...line }: ServiceConfig): ModelService {
  const price = given ?? guessedPrice(line.endpoint.url);
  const bound = (request: ModelRequest): number => request.max_output_tokens ?? max_output_tokens;
  return {
    name: line.endpoint.model,
    priced: given !== null,
    worstCost: (request) => worstCost(price, request, bound(request)),
    async complete(request) {
      const reply = priced(price, request, await converse(line, { ...request, max_output_tokens: bound(request) }));
      return { ...reply, estimated: reply.estimated || given === null };
    },
  };
}
