import type { Entry, Sorted } from "./entries.ts";
import { checkFigures } from "./figures.ts";
import { acceptDoubt, type Doubt, describeDifference } from "./outcome.ts";
import { bestChain, isReordered, isRunning } from "./running-balance.ts";

export type Balances = { opening: number | null; closing: number | null; doubt: Doubt | null };

function checkRunning(entries: Entry[], newestFirst: boolean | null, omitted: number[]): Balances {
  const chain = bestChain(entries, newestFirst);
  const [broken] = chain.breaks;
  const alone = entries.length === 1;
  if (!broken && (chain.held > 0 || alone) && chain.opening !== null && chain.closing !== null) {
    return { opening: chain.opening * chain.polarity + 0, closing: chain.closing * chain.polarity + 0, doubt: null };
  }
  const few = isRunning(chain) && chain.breaks.length <= Math.max(2, chain.held / 5);
  if (!broken || !few || isReordered(entries, chain.polarity, omitted))
    return { opening: null, closing: null, doubt: null };
  const fault = `The running balance on line ${broken.line + 1} is ${describeDifference(broken.difference)} away from what the rows give, so an amount is wrong or a row is missing`;
  return { opening: null, closing: null, doubt: acceptDoubt(fault) };
}

/** Checks signed entries against every balance and total. `accounts` has them by account and currency. */
export function checkBalances(
  { entries, figures, omitted }: Sorted,
  accounts: Entry[][],
  newestFirst: boolean | null,
  card: boolean,
): Balances {
  const running = accounts.map((group) => checkRunning(group, newestFirst, omitted));
  const [only] = running.length === 1 ? running : [];
  const amounts = entries.map((entry) => entry.cents);
  const net = amounts.reduce((sum, cents) => sum + cents, 0);
  const single = accounts.length <= 1;
  const first = single ? figures.opening.at(newestFirst ? -1 : 0) : undefined;
  const last = single ? figures.closing.at(newestFirst ? 0 : -1) : undefined;
  // A card prints its debt as a positive balance.
  const [likely, other] = (card ? [-1, 1] : [1, -1]).map((polarity) => ({
    opening: first === undefined ? (only?.opening ?? null) : first * polarity + 0,
    closing: last === undefined ? (only?.closing ?? null) : last * polarity + 0,
  }));
  const fits = (ends: typeof likely): boolean =>
    typeof ends?.opening === "number" && ends.opening + net === ends.closing;
  const { opening = null, closing = null } = (!fits(likely) && card && fits(other) ? other : likely) ?? {};
  const doubt = running.find((found) => found.doubt)?.doubt ?? checkFigures(amounts, figures, opening, closing);
  return { opening, closing, doubt };
}
