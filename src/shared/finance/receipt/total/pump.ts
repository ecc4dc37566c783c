import type { Line } from "../lines.ts";
import type { Testimony } from "./witnesses.ts";

/** A pump prints its volume and its price to three decimals. A slip has one sale, and so few such figures. */
const THOUSANDTHS = /(?<![\d.,])\d{1,3}\.\d{3}(?![\d.,])/g;
const MAX_FIGURES = 4;

/** A fuel slip often prints its total once, with no subtotal. The volume times the price confirms it. */
export function pumpWitness(lines: Line[], total: number): Testimony | undefined {
  const figures = lines.flatMap(({ text }) => text.match(THOUSANDTHS) ?? []).slice(0, MAX_FIGURES);
  for (const [index, one] of figures.entries()) {
    const other = figures.slice(index + 1).find((figure) => Math.round(100 * Number(one) * Number(figure)) === total);
    if (other) return { stance: "proves", says: `${one} times ${other} comes to that`, entries: [] };
  }
  return undefined;
}
