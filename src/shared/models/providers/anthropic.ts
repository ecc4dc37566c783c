import { createAnthropic } from "@ai-sdk/anthropic";
import type { Api, Body, Endpoint, Sending } from "./api.ts";

const LEAST_THINKING_TOKENS = 1_024;
const UNCOUNTED = { input_tokens: 0, output_tokens: 0 };

/** For an older model the library adds a budget for thinking to the bound, and the cap has reserved the bound alone. */
function withinBound(body: Body, bound: number): Body {
  if ((body.thinking as Body | undefined)?.budget_tokens === undefined) return body;
  const max_tokens = Math.min(Number(body.max_tokens), bound);
  const budget_tokens = Math.floor(max_tokens / 2);
  const thinking = budget_tokens < LEAST_THINKING_TOKENS ? undefined : { type: "enabled", budget_tokens };
  return { ...body, max_tokens, thinking };
}

/** The Messages API. */
export const anthropic = ({ model }: Endpoint, { max_output_tokens }: Sending): Api => ({
  model: ({ baseURL, ...connection }) =>
    createAnthropic({ ...connection, baseURL: baseURL.replace(/(\/v1)?\/?$/, "/v1") }).messages(model),
  // The cache holds the tools and then the system message, up to this mark: all that tasks have in common.
  system_options: { anthropic: { cacheControl: { type: "ephemeral" } } },
  outgoing: (body) => withinBound(body, max_output_tokens),
  incoming: (body) => ({ type: "message", usage: UNCOUNTED, ...(body as Body) }),
});
