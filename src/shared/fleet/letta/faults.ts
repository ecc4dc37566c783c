import { Outage } from "../../core/outage.ts";
import { isRefusal } from "../../core/refusal.ts";
import { mayHaveWorked } from "../../loop/contracts/model.ts";

/** Neither server stops a tool loop by itself: the App Server's `max_turns` does not. */
export const MAX_TOOL_CALLS = 40;
export const TOO_MANY_CALLS = `It made more than ${MAX_TOOL_CALLS} tool calls without an answer.`;

export const down = (reason: string, retry_after_seconds = 15): Outage => new Outage({ reason, retry_after_seconds });
export const misconfigured = (reason: string): Outage => new Outage({ reason, retry_after_seconds: null });
export const noLetta = (): Outage =>
  new Outage({
    reason: "Letta is not configured. Set MAZDA_LETTA_URL on the executor.",
    code: "no_letta",
    retry_after_seconds: null,
  });
export const wrongToken = (): Outage => misconfigured("Letta refuses the token. Check MAZDA_LETTA_TOKEN.");

/** Letta passes on the status or the finish reason of its model's service only within a sentence. */
const STATUS = /(?:^|Error code: )(\d{3})\b/;
const BEGUN = /\bfinish_reason\b|^LLM_TIMEOUT\b/;

/** The model may have done the work, so it is charged, and not tried for ever. */
export const timedOut = (reason: string): Outage => new Outage({ reason, retry_after_seconds: 30 }, true);

export function unfinished(cause: string): Outage {
  const reason = `Letta could not finish the turn: ${cause}`;
  return mayHaveWorked(Number(STATUS.exec(cause)?.[1])) || BEGUN.test(cause) ? timedOut(reason) : down(reason, 30);
}

export function nullIfGone(error: unknown): null {
  if (isRefusal(error) && error.status === 404) return null;
  throw error;
}
