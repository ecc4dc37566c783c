import { looseAmount } from "../columns.ts";
import type { Entry, Sorted } from "../entries.ts";
import { checkFigures } from "../figures.ts";
import { acceptDoubt, balanceGap, type Doubt, describeDifference } from "../outcome.ts";
import { bestChain, type Chain, failsOften, follow, isReordered, type Step } from "./running-balance.ts";

/** `gap` is a question that need not hold the rows. */
export type Balances = { opening: number | null; closing: number | null; doubt: Doubt | null; gap?: string };

const UNCHECKED: Balances = { opening: null, closing: null, doubt: null };

/** The ways that a bank may mean its column of balances, the usual one first. */
function* chainsOf(steps: Step[], newestFirst: boolean | null): Generator<Chain> {
  const rewritten = (balance: (step: Step, index: number) => number | null): Chain =>
    bestChain(
      steps.map((step, index) => ({ cents: step.cents, line: step.line, balance: balance(step, index) })),
      newestFirst,
    );
  yield bestChain(steps, newestFirst);
  // The balance before each row.
  yield rewritten(({ balance, cents }) => (balance === null ? null : balance + cents));
  // The balance at the end of the day, on each of its rows.
  yield rewritten(({ balance }, index) =>
    balance === steps[index + (newestFirst ? -1 : 1)]?.balance ? null : balance,
  );
  // Rows in the order of their posting, whose own dates run the other way.
  if (newestFirst !== null) yield bestChain(steps, !newestFirst);
}

/** Missing rows do not explain a balance that moves by a row's amount the other way, or by another of its figures. */
function misreadEntry(entries: Entry[], { breaks, polarity }: Chain): Entry | undefined {
  const differences = new Map(breaks.map(({ line, difference }) => [line, difference]));
  const moved = ({ line, cents }: Entry): number => Math.abs(cents * polarity - (differences.get(line) ?? Number.NaN));
  const broken = entries.filter((entry) => moved(entry) > 0 && moved(entry) !== Math.abs(entry.balance ?? 0));
  const elsewhere = broken.filter((entry) =>
    entry.cells.some((cell) => Math.abs(looseAmount(cell) ?? 0) === moved(entry)),
  );
  // One such figure may be a fee that also has a row of its own, but a wrong column shows throughout.
  const wrongColumn = elsewhere.length * 2 > breaks.length ? elsewhere[0] : undefined;
  return broken.find((entry) => moved(entry) === Math.abs(entry.cents)) ?? wrongColumn;
}

function checkRunning(entries: Entry[], newestFirst: boolean | null, omitted: number[], card: boolean): Balances {
  let best: Chain | undefined;
  for (const chain of chainsOf(entries, newestFirst)) {
    const { breaks, held, opening, closing, polarity } = chain;
    if (breaks.length === 0 && (held > 0 || entries.length === 1) && opening !== null && closing !== null) {
      return { opening: opening * polarity + 0, closing: closing * polarity + 0, doubt: null };
    }
    if (!best && breaks.length === 0) return UNCHECKED;
    // The rarer meanings count only where every balance follows.
    best ??= chain;
  }
  const broken = best?.breaks[0];
  // One figure on every row is a placeholder, or the balance on the day of the download.
  if (!best || !broken || new Set(entries.flatMap(({ balance }) => balance ?? [])).size === 1) return UNCHECKED;
  if (isReordered(entries, best.polarity, omitted)) return UNCHECKED;
  const fault = `The running balance on line ${broken.line + 1} is ${describeDifference(broken.difference)} away from what the rows give`;
  if (!failsOften(best.held, best.breaks.length)) {
    return { ...UNCHECKED, doubt: acceptDoubt(`${fault}, so an amount is wrong or a row is missing`) };
  }
  // Only a card's balance rises with spending.
  const misread = misreadEntry(entries, card ? best : follow(entries, best.newestFirst, 1));
  if (misread) {
    const doubt = acceptDoubt(`The running balance shows another sign or amount for line ${misread.line + 1}`);
    return { ...UNCHECKED, doubt };
  }
  const more = best.breaks.length > 1 ? `, and it fails in ${best.breaks.length} places` : "";
  return { ...UNCHECKED, gap: balanceGap(`${fault}${more}`) };
}

/** Checks signed entries against every balance and total. `accounts` has them by account and currency. */
export function checkBalances(
  { entries, figures, omitted }: Sorted,
  accounts: Entry[][],
  newestFirst: boolean | null,
  card: boolean,
): Balances {
  const running = accounts.map((group) => checkRunning(group, newestFirst, omitted, card));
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
  return { opening, closing, doubt, gap: running.find((found) => found.gap)?.gap };
}
