import { z } from "zod";
import type { ModelRequest } from "../../loop/contracts/model.ts";
import type { Tariff } from "../contracts/providers.ts";
import { type Endpoint, isHosted } from "./api.ts";

/** Letta sets its own limit on a reply, and adds reminders of its own to a prompt. This allows for both. */
const OUTPUT_TOKENS = 8_192;

/** For a model that is called on the private host. Letta names one "provider/model", and either name has its price. */
export function tariffOf(prices: Map<string, Price>, model: string): Tariff {
  const given = prices.get(model) ?? prices.get(model.slice(model.indexOf("/") + 1)) ?? prices.get("*");
  const price = given ?? DEFAULT_PRICE;
  return {
    priced: given !== undefined,
    worstCost: (request) => worstCost(price, request, OUTPUT_TOKENS),
    costOf: ({ input_tokens, cached_tokens: cached, output_tokens: output }) =>
      costOf(price, { input: input_tokens - cached, cached, written: 0, output }),
  };
}

const Rate = z.number().min(0).max(1_000_000);

/** Dollars for a million tokens, which is microdollars for one. */
const Price = z.strictObject({
  input: Rate,
  output: Rate,
  cached_input: Rate.optional(),
  cache_write: Rate.optional(),
});
export type Price = z.infer<typeof Price>;

/** By model; "*" is for any other. */
export const Prices = z.record(z.string(), Price);

/** An estimate at the dear end, so that a model with no price still meets the cap. */
export const DEFAULT_PRICE: Price = { input: 5, output: 25 };
/** A model on this machine is most likely free. It may be a proxy to one that is not, so the cap still binds. */
const LOCAL_PRICE: Price = { input: 0.5, output: 2.5 };
const LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

export const guessedPrice = ({ url, model }: Endpoint): Price =>
  LOCAL_HOSTS.includes(new URL(url).hostname) && !isHosted(model) ? LOCAL_PRICE : DEFAULT_PRICE;

/** What Anthropic charges for writing its five-minute cache, as a multiple of the input price. */
const CACHE_WRITE_FACTOR = 1.25;
/** For a chat template's own tokens, and the instructions that a service adds for tools. */
const FRAMING_TOKENS = 1_000;
/** Services differ thirtyfold in how they count a picture, so this is far above what most will. */
const PICTURE_TOKENS = 50_000;

/** Each token is in exactly one of these. */
export interface Tokens {
  input: number;
  cached: number;
  written: number;
  output: number;
}

const writeRate = (price: Price): number => price.cache_write ?? price.input * CACHE_WRITE_FACTOR;

export const costOf = (price: Price, { input, cached, written, output }: Tokens): number =>
  Math.ceil(
    input * price.input +
      cached * (price.cached_input ?? price.input) +
      written * writeRate(price) +
      output * price.output,
  );

/** Everything in a request that is read as text. */
export const textOf = ({ messages, tools, output_schema }: ModelRequest): string =>
  JSON.stringify([messages.map((message) => ({ ...message, pictures: undefined })), tools, output_schema]);

/** No token is shorter than a byte, so this is a bound and not a guess. */
export function worstCost(price: Price, request: ModelRequest, outputTokens: number): number {
  const pictures = request.messages.flatMap((message) => (message.role === "user" && message.pictures) || []);
  const input = new TextEncoder().encode(textOf(request)).length + FRAMING_TOKENS + pictures.length * PICTURE_TOKENS;
  const dearest = Math.max(price.input, price.cached_input ?? 0, writeRate(price));
  return Math.ceil(input * dearest + outputTokens * price.output);
}
