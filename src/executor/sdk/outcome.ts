import { z } from "zod";
import { NOTHING_SPENT, type Spent } from "../../shared/core/conversation.ts";
import type { Interruption } from "../../shared/core/outage.ts";

export const FREE: Spent = { ...NOTHING_SPENT, cost_microdollars: 0 };

const ModelUsage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadInputTokens: z.number(),
  cacheCreationInputTokens: z.number(),
});

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().default(""),
  errors: z.array(z.string()).default([]),
  api_error_status: z.number().nullish(),
  terminal_reason: z.string().optional(),
  stop_reason: z.string().nullish(),
  total_cost_usd: z.number(),
  modelUsage: z.record(z.string(), ModelUsage),
  permission_denials: z.array(z.object({ tool_name: z.string() })),
});
export type Result = z.infer<typeof Result>;

/** The SDK's messages that matter here. */
export const SdkMessage = z.discriminatedUnion("type", [
  Result,
  z.object({ type: z.literal("system") }),
  z.object({ type: z.literal("assistant"), error: z.string().optional() }),
]);

/** Both figures are totals for the whole run; those on single messages are not final. */
export function spentOn({ modelUsage, total_cost_usd }: Result): Spent {
  const sum = (field: keyof z.infer<typeof ModelUsage>): number =>
    Object.values(modelUsage).reduce((total, usage) => total + usage[field], 0);
  return {
    input_tokens: sum("inputTokens") + sum("cacheReadInputTokens") + sum("cacheCreationInputTokens"),
    cached_tokens: sum("cacheReadInputTokens"),
    output_tokens: sum("outputTokens"),
    cost_microdollars: Math.round(total_cost_usd * 1e6),
  };
}

const saidBy = ({ result, errors, subtype }: Result): string => (result || errors.join(" ") || subtype).slice(0, 500);

/** Null unless the fault is the service's. `kind` is the `error` of the last assistant message. */
export function outageOf(result: Result, kind: string | undefined): Interruption | null {
  const status = result.api_error_status ?? null;
  // An API error has the subtype "success".
  if (!result.is_error || result.subtype.startsWith("error_max_")) return null;
  const because = (cause: string, retry_after_seconds: number): Interruption => ({
    reason: `${cause}: ${saidBy(result)}`,
    retry_after_seconds,
  });
  // These wait for time too: nothing tells the Workers when the executor's settings have been put right.
  if (status === 401 || status === 403) return because("The model's service refused MAZDA_ANTHROPIC_KEY", 300);
  if (status === 402 || kind === "billing_error") return because("The model's account cannot pay", 300);
  if (status === 404) return because("Check MAZDA_ANTHROPIC_URL and MAZDA_SDK_MODELS", 300);
  if (status === 429) return because("The model's service is busy (HTTP 429)", 60);
  if (status !== null && (status >= 500 || status < 400 || status === 408 || status === 409)) {
    return because(`The model's service is not working (HTTP ${status})`, 30);
  }
  if (result.subtype === "error_during_execution") return because("The Claude Agent SDK failed", 60);
  const unanswered = status === null && result.terminal_reason === "api_error" && kind !== "max_output_tokens";
  return unanswered && kind !== "invalid_request" ? because("The model's service cannot be reached", 30) : null;
}

const CUT_OFF = ["max_tokens", "model_context_window_exceeded", "refusal"];

/**
 * Null unless the answer is a fragment. After a reply that was cut off the SDK has the model go on, and gives only the
 * rest as its result. So every reply since the last tool call must be whole.
 */
export function cutOff({ stop_reason }: Result, stop_reasons: string[]): string | null {
  const ofAnswer = [...stop_reasons.slice(stop_reasons.lastIndexOf("tool_use") + 1), stop_reason ?? ""];
  const cause = ofAnswer.find((reason) => CUT_OFF.includes(reason));
  return cause ? `The model's reply was cut off (${cause}).` : null;
}

/** Why the run's text is no answer, or null when it is one. */
export function errorOf(result: Result, limits: { max_turns: number; max_cost_microdollars: number }): string | null {
  if (result.subtype === "error_max_turns") return `The run reached its limit of ${limits.max_turns} turns.`;
  if (result.subtype === "error_max_budget_usd") {
    return `The run reached its cost limit of $${limits.max_cost_microdollars / 1e6}.`;
  }
  if (result.is_error || result.subtype !== "success") return `The run failed: ${saidBy(result)}`;
  // The SDK calls this a success, though the answer was made without what the model asked to see.
  const denied = [...new Set(result.permission_denials.map(({ tool_name }) => tool_name))];
  if (denied.length === 0) return null;
  return `The run was refused ${denied.join(", ")}: it may use only its listed tools, inside its working directory.`;
}
