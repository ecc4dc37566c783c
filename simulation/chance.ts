import { seeded as wholeNumbers } from "./receipts/receipts.ts";

export interface Chance {
  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number): number;
  happens(probability: number): boolean;
  pick<Item>(items: readonly Item[]): Item | undefined;
}

/** Each `name` has its own stream, so that one part's draws do not shift another's. */
export function seeded(seed: number, name: string): Chance {
  const draw = wholeNumbers(`${seed} ${name}`);
  const fraction = (): number => draw(2 ** 32) / 2 ** 32;
  const below = (limit: number): number => Math.floor(fraction() * limit);
  return { below, happens: (probability) => fraction() < probability, pick: (items) => items[below(items.length)] };
}
