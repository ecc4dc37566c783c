import { LEAST_PROOF } from "../sign-test.ts";

export const TRIES = 4;
const LEAST_GROWTH = 20;

/** The tries spent since the holdout had this many cases. */
export interface Spending {
  spent: number;
  holdout_size: number;
}

export const renewsAt = ({ holdout_size }: Spending): number =>
  holdout_size + Math.max(LEAST_GROWTH, Math.ceil(holdout_size / 4));

export const currentSpending = (last: Spending | null, holdoutSize: number): Spending =>
  last && holdoutSize < renewsAt(last) ? last : { spent: 0, holdout_size: holdoutSize };

/** The spending after one more try, or null when none is left or the holdout could prove nothing. */
export function spend(last: Spending | null, holdoutSize: number): Spending | null {
  const current = currentSpending(last, holdoutSize);
  return holdoutSize >= LEAST_PROOF && current.spent < TRIES ? { ...current, spent: current.spent + 1 } : null;
}
