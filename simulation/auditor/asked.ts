import type { Asked } from "./record.ts";

export const acknowledged = <What>(asked: Asked<What>[]): Asked<What>[] =>
  asked.filter(({ outcome }) => outcome === "acknowledged");

export const notRefused = <What>(asked: Asked<What>[]): Asked<What>[] =>
  asked.filter(({ outcome }) => outcome !== "refused");

/**
 * Of requests that each replace the one before, those that may be in force: the last that was acknowledged, and any
 * later one whose answer was lost. With none acknowledged, null stands for the state before them all.
 */
export function mayBeInForce<What>(asked: Asked<What>[]): (What | null)[] {
  const last = asked.findLastIndex(({ outcome }) => outcome === "acknowledged");
  return last < 0 ? [null, ...notRefused(asked)] : notRefused(asked.slice(last));
}

/** The keys that more than one item has. */
export const repeated = <Item>(items: Item[], keyOf: (item: Item) => string): string[] =>
  [...Map.groupBy(items, keyOf)].filter(([, alike]) => alike.length > 1).map(([key]) => key);
