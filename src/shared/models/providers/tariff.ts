import type { Tariff } from "../contracts/providers.ts";
import { costOf, DEFAULT_PRICE, type Price, worstCost } from "./prices.ts";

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
