import { CONTROL_SUBJECT, type Downtime, type ModelCall, type NoticeChange } from "../loop/contracts/spend.ts";

const MAX_BACKOFF_SECONDS = 60;
/** An outage that has lasted this long, or is sure to, needs a person. */
const LASTING_MS = 60_000;
/** Two failures with this long a quiet between them are not one outage. */
const FORGET_MS = 30 * 60_000;

/** A model's failures since it last answered. Times are in milliseconds. */
export interface Downturn {
  model: string;
  reason: string;
  since: number;
  /** Calls that fail side by side are one round, or a single batch would reach the longest backoff. */
  rounds: number;
  round_ends: number;
  /** What the service asked for with Retry-After. It binds every call, where the backoff is only advice. */
  not_before: number;
  told: boolean;
}

export function pauseOf(
  downturn: Downturn | undefined,
  model: string,
  now: number,
): { seconds: number; reason: string } | null {
  if (downturn?.model !== model || downturn.not_before <= now) return null;
  return { seconds: (downturn.not_before - now) / 1_000, reason: downturn.reason };
}

export function afterCall(
  before: Downturn | undefined,
  {
    model,
    at,
    duration_ms,
    error,
    reply,
    subject,
  }: Pick<ModelCall, "model" | "at" | "duration_ms" | "error" | "reply" | "subject">,
  downtime: Downtime,
): { downturn: Downturn | undefined; wait_seconds: number; notice: NoticeChange } {
  const now = Date.parse(at) + duration_ms;
  if (!downtime) {
    // Only real work that is answered ends it, and not a call that was under way when a pause was asked for.
    if (reply === null || subject === CONTROL_SUBJECT || pauseOf(before, model, now))
      return { downturn: before, wait_seconds: 0, notice: null };
    return { downturn: undefined, wait_seconds: 0, notice: before?.told ? "close" : null };
  }
  const last =
    before?.model === model && now < Math.max(before.round_ends, before.not_before) + FORGET_MS
      ? before
      : { since: now, rounds: 0, round_ends: 0, not_before: 0 };
  const round =
    now < last.round_ends
      ? last
      : { rounds: last.rounds + 1, round_ends: now + Math.min(2 ** last.rounds, MAX_BACKOFF_SECONDS) * 1_000 };
  const not_before = Math.max(last.not_before, downtime.asked_seconds > 0 ? now + downtime.asked_seconds * 1_000 : 0);
  const next = Math.max(round.round_ends, not_before);
  const raise = !before?.told && (downtime.lasting === true || next - last.since >= LASTING_MS);
  const { rounds, round_ends } = round;
  const told = raise || (before?.told ?? false);
  return {
    downturn: { model, reason: error ?? "", since: last.since, rounds, round_ends, not_before, told },
    wait_seconds: Math.ceil((next - now) / 1_000),
    notice: raise ? "raise" : null,
  };
}
