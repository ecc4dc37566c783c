// One allowance for all of an agent's tries: online fallback testing, which holds however the tries depend on each other.
import type { Tries } from "../contracts/proposal.ts";
import { ALPHA, type Bar, leastProof, SERIES_ALPHA } from "../sign-test.ts";

const MOST_TRIES_COUNTED = 10;

/**
 * A try's number is one more than the agent's tries that have not ended in proof. So the nth useless edit has at best
 * the nth share, and the shares add up to SERIES_ALPHA, though they never run out.
 */
export const barOf = (tryNumber: number, margin = 0): Bar => ({
  alpha: tryNumber === 1 ? ALPHA : (SERIES_ALPHA - ALPHA) / (tryNumber * (tryNumber - 1)),
  margin,
});

export function triesOf(unproven: number, holdoutSize: number): Tries {
  const coming = Array.from({ length: MOST_TRIES_COUNTED }, (_, later) => leastProof(barOf(unproven + 1 + later)));
  const next = barOf(unproven + 1);
  return {
    left: coming.filter((least) => least <= holdoutSize).length,
    renews_at: coming.find((least) => least > holdoutSize) ?? null,
    unproven,
    alpha: next.alpha,
    least_wins: leastProof(next),
  };
}
