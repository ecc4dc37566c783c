import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";

export interface Random {
  below(bound: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** Each run has a generator of its own, so that it can be replayed without the runs before it. */
export function randomFor(seed: number, run: number): Random {
  const generator = mersenne(Math.imul(seed, 1_000_003) + run);
  const below = (bound: number): number => uniformInt(generator, 0, Math.max(0, bound - 1));
  return { below, pick: <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item };
}
