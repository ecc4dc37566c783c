import { addUp } from "../../../core/money.ts";
import { looseAmount } from "../cells.ts";
import type { Entry, Sorted } from "../entries.ts";
import { acceptDoubt, balanceGap, type Doubt, describeDifference } from "../outcome.ts";
import { checkFigures } from "./totals.ts";

type Step = { cents: number; balance: number | null; line: number };

type Chain = {
  newestFirst: boolean;
  /** -1 where the balance falls as the amounts rise, as a card's debt does against signed rows. */
  polarity: 1 | -1;
  /** How many balances follow from the one before. */
  held: number;
  breaks: { line: number; difference: number }[];
  opening: number | null;
  closing: number | null;
};

function follow(steps: Step[], newestFirst: boolean, polarity: 1 | -1): Chain {
  const chain: Chain = { newestFirst, polarity, held: 0, breaks: [], opening: null, closing: null };
  let moved = 0;
  for (const { cents, balance, line } of newestFirst ? steps.toReversed() : steps) {
    moved += cents * polarity;
    if (balance === null) continue;
    if (chain.closing === null) chain.opening = balance - moved;
    else if (chain.closing + moved !== balance)
      chain.breaks.push({ line, difference: chain.closing + moved - balance });
    else if (moved !== 0) chain.held++;
    chain.closing = balance;
    moved = 0;
  }
  if (chain.closing !== null) chain.closing += moved;
  return chain;
}

/** The way of reading the balances under which most of them follow. `newestFirst` is null when the dates do not tell. */
export function bestChain(steps: Step[], newestFirst: boolean | null): Chain {
  const orders = newestFirst === null ? [false, true] : [newestFirst];
  return ([1, -1] as const)
    .flatMap((polarity) => orders.map((order) => follow(steps, order, polarity)))
    .reduce((best, chain) => (chain.held > best.held ? chain : best));
}

/** False for a placeholder, or for the balance of an account whose other rows were left out of the download. */
export const isRunning = (chain: Chain): boolean => chain.held > 0 && chain.held >= chain.breaks.length;

/** So many breaks are no slip of one figure: the download leaves rows out. */
export const failsOften = (held: number, breaks: number): boolean => breaks > held || breaks > Math.max(2, held / 5);

/** Banks list one day's rows in another order than they applied them. Then every row but one starts from some balance. */
function isReordered(steps: Step[], polarity: number, others: number[]): boolean {
  const unused = Map.groupBy([...steps.map((step) => step.balance), ...others], (balance) => balance);
  const loose = steps.filter(
    ({ cents, balance }) => balance === null || unused.get(balance - cents * polarity)?.pop() === undefined,
  );
  return loose.length <= 1;
}

/** For amounts printed without a sign: which way each moved the balance, or 0 where the balance does not show it. */
export function movements(steps: Step[], newestFirst: boolean | null, opening: number | null): number[] {
  const under = (reversed: boolean): number[] =>
    steps.map(({ cents, balance }, index) => {
      const earlier = steps[index + (reversed ? 1 : -1)];
      const before = earlier ? earlier.balance : opening;
      return before !== null && balance !== null && Math.abs(balance - before) === cents
        ? Math.sign(balance - before)
        : 0;
    });
  const known = (signs: number[]): number => signs.filter(Boolean).length;
  if (newestFirst !== null) return under(newestFirst);
  const [forward, backward] = [under(false), under(true)];
  if (known(forward) === known(backward)) return steps.map(() => 0);
  return known(forward) > known(backward) ? forward : backward;
}

/** `gap` is a question that need not hold the rows. */
type Balances = { opening: number | null; closing: number | null; doubt: Doubt | null; gap?: string };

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
  const net = addUp(amounts);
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
