import type { Spent } from "../../core/conversation.ts";
import { Outage } from "../../core/outage.ts";
import type { AgentRecord } from "../../loop/contracts/agents.ts";
import type { ModelReply, ModelRequest } from "../../loop/contracts/model.ts";

const OPENAI = { url: "MAZDA_MODEL_URL", key: "MAZDA_MODEL_KEY" } as const;

/** The variables that hold the address and the key, for each `provider` that a profile may name. */
export const VARIABLES = {
  openai: OPENAI,
  openai_responses: OPENAI,
  anthropic: { url: "MAZDA_ANTHROPIC_URL", key: "MAZDA_ANTHROPIC_KEY" },
  google: { url: "MAZDA_GOOGLE_URL", key: "MAZDA_GOOGLE_KEY" },
} as const;

export interface PricedReply extends ModelReply {
  /** Those of the input tokens that were read from the service's cache. */
  cached_tokens: number;
  /** The price is the default one, or the service did not count the tokens. */
  estimated: boolean;
  /** It is not whole. With `larger_bound` as its `max_output_tokens`, the same request may be. */
  cut_off?: { reason: string; larger_bound?: number };
}

/** A request as it went out. */
export interface Sent {
  request: ModelRequest;
  path: string;
  body: Record<string, unknown>;
}

/** A configured model, before any cap. Its outages carry only the wait that the service asked for, which may be 0. */
export interface ModelService {
  name: string;
  /** Whether the operator gave its price. */
  priced: boolean;
  /** The most that this request can cost, in microdollars. */
  worstCost(request: ModelRequest): number;
  complete(request: ModelRequest, onSent?: (sent: Sent) => void): Promise<PricedReply>;
}

/** The price of a model that is called elsewhere, on our behalf. */
export interface Tariff extends Pick<ModelService, "priced" | "worstCost"> {
  costOf(spent: Spent): number;
}

export const variablesFor = ({ provider = "openai" }: AgentRecord["profile"]): string =>
  `${VARIABLES[provider].url} and ${provider === "openai" ? "MAZDA_MODEL" : VARIABLES[provider].key}`;

export function requireAutomation({ name, settings }: Pick<AgentRecord, "name" | "settings">): void {
  const reason = `It waits for the automation of ${name} to be turned on again.`;
  if (!settings.automation) throw new Outage({ reason, retry_after_seconds: null });
}

/** Seconds for one reply. */
export const MODEL_TIMEOUT = { usual: 120, most: 600 };
