import { z } from "zod";
import { Outage } from "../../core/outage.ts";
import type { Clock } from "../../core/time.ts";
import type { Profile } from "../../loop/contracts/agents.ts";
import type { ModelService, Tariff } from "../contracts/providers.ts";
import { MODEL_TIMEOUT, VARIABLES } from "../contracts/providers.ts";
import { Prices, tariffOf } from "./prices.ts";
import { modelService } from "./service.ts";

export interface ModelEnv {
  MAZDA_MODEL_URL?: string;
  MAZDA_MODEL_KEY?: string;
  MAZDA_MODEL?: string;
  MAZDA_ANTHROPIC_URL?: string;
  MAZDA_ANTHROPIC_KEY?: string;
  MAZDA_GOOGLE_URL?: string;
  MAZDA_GOOGLE_KEY?: string;
  MAZDA_MODEL_PRICES?: string;
  MAZDA_MODEL_TIMEOUT?: string;
  MAZDA_MODEL_MAX_TOKENS?: string;
}

const Json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('expected JSON such as {"my-model": {"input": 3, "output": 15}}');
    return z.NEVER;
  }
});

const Variables = z.object({
  url: z.url({ protocol: /^https?$/, error: "expected an address that begins with http:// or https://" }),
  MAZDA_MODEL_PRICES: Json.pipe(Prices).default({}),
  MAZDA_MODEL_TIMEOUT: z.coerce.number().positive().max(MODEL_TIMEOUT.most).default(MODEL_TIMEOUT.usual),
  MAZDA_MODEL_MAX_TOKENS: z.coerce.number().int().min(1).max(200_000).optional(),
});

/** Work that needs no model must go on, so a wrong variable is told to whoever calls, and not thrown at the start. */
const misconfigured = (name: string, reason: string): ModelService => ({
  name,
  priced: false,
  worstCost() {
    throw new Outage({ reason, retry_after_seconds: null });
  },
  complete: () => Promise.reject(new Outage({ reason, retry_after_seconds: null })),
});

export function configuredTariff({ MAZDA_MODEL_PRICES }: ModelEnv, model: string): Tariff {
  const { data, error } = Variables.shape.MAZDA_MODEL_PRICES.safeParse(MAZDA_MODEL_PRICES || undefined);
  if (data) return tariffOf(new Map(Object.entries(data)), model);
  const reason = `It waits for a setting to be put right. MAZDA_MODEL_PRICES: ${error.issues[0]?.message}.`;
  throw new Outage({ reason, retry_after_seconds: null });
}

/** Null when the service that the profile names is not configured. */
export function configuredModel(env: ModelEnv, profile: Profile, { now }: Pick<Clock, "now">): ModelService | null {
  const { provider = "openai" } = profile;
  const names = VARIABLES[provider];
  const [url, key] = [env[names.url], env[names.key]];
  if (!url) return null;
  // A server with one model loaded takes any name.
  const model = profile.model ?? (env.MAZDA_MODEL || "default");
  const { data, error } = Variables.safeParse({
    url,
    MAZDA_MODEL_PRICES: env.MAZDA_MODEL_PRICES || undefined,
    MAZDA_MODEL_TIMEOUT: env.MAZDA_MODEL_TIMEOUT || undefined,
    MAZDA_MODEL_MAX_TOKENS: env.MAZDA_MODEL_MAX_TOKENS || undefined,
  });
  if (!data) {
    const faults = error.issues.map(
      ({ path, message }) => `${path[0] === "url" ? names.url : path.join(" > ")}: ${message}.`,
    );
    return misconfigured(model, `It waits for a setting to be put right. ${faults.join(" ")}`);
  }
  const prices = new Map(Object.entries(data.MAZDA_MODEL_PRICES));
  return modelService({
    endpoint: { provider, url, key: key || null, model },
    price: prices.get(model) ?? prices.get("*") ?? null,
    timeout_seconds: data.MAZDA_MODEL_TIMEOUT,
    max_output_tokens: data.MAZDA_MODEL_MAX_TOKENS ?? null,
    now,
  });
}
