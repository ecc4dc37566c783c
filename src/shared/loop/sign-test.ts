import type { Pair, Showing, Tally } from "./contracts/proposal.ts";

/** The chance that any of an agent's tries, however many it has, proves what is not so. */
export const SERIES_ALPHA = 0.015;
/** The first try's share of that. */
export const ALPHA = 0.0125;

/** What a try sets out to prove, and how surely. */
export interface Bar {
  /** The chance of a false proof. E takes a fifth of it and the one final test the rest. */
  alpha: number;
  /** 0 to prove a gain. Otherwise the fall in mean score that is to be ruled out. */
  margin: number;
}

export const FIRST_BAR: Bar = { alpha: ALPHA, margin: 0 };
export const provenE = ({ alpha }: Bar): number => 5 / alpha;
export const provenP = ({ alpha }: Bar): number => 0.8 * alpha;
/** E in a person's words. It is rounded down, so that what falls short never reads as 100%. */
export function shareOfProof(e: number, bar: Bar): string {
  const percent = Math.floor((100 * e) / provenE(bar));
  return percent >= 100 ? "enough for proof" : `${percent < 1 ? "under 1" : percent}% of what proof takes`;
}
export const PROVEN_E = provenE(FIRST_BAR);
export const ABANDONED_E = 0.1;
const BETS = [0.2, 0.4, 0.6, 0.8, 0.95];
/** Against a margin most cases tie, and a tie pays little, so the bets are bolder. */
const MARGIN_BETS = [0.3, 0.65, 0.99];
/** Sizes are counted in whole sixtieths of the largest, which keeps the sign-flip test exact and quick. */
const STEPS = 60;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Thirds and tenths do not cancel exactly in floating point, and a tie must be a tie. */
export const rounded = (value: number): number => Math.round(value * 1e9) / 1e9 || 0;

/** The share of its labelled fields that a run had right. */
export const scoreOf = ({ right, labelled }: Pick<Showing, "right" | "labelled">): number => right / (labelled || 1);

/** One difference in score for each identity, in the order given: ten copies of one task are not ten wins. */
export function differencesBy<Item extends { identity: string }>(
  items: Item[],
  gain: (item: Item) => number,
): number[] {
  const groups = Map.groupBy(items, (item) => item.identity).values();
  return [...groups].map((group) => rounded(sum(group.map(gain)) / group.length));
}

export const differencesOf = (pairs: Pair[]): number[] =>
  differencesBy(pairs, ({ baseline, candidate }) => scoreOf(candidate) - scoreOf(baseline));

export const reversed = (differences: number[]): number[] => differences.map((difference) => -difference);

export function tally(differences: number[]): Tally {
  const count = (sign: number): number => differences.filter((other) => Math.sign(other) === sign).length;
  return { wins: count(1), losses: count(-1), ties: count(0) };
}

/**
 * Gives E after each difference that it is told. A difference is staked as a share of the largest so far, which does
 * not depend on its sign, so the bet is fair however often it is looked at. Against a margin it is a share of the worst
 * that could happen, since a loss may be larger than any seen. In logarithms, or a long run overflows.
 */
function betting(margin: number): (difference: number) => number {
  let largest = Number.MIN_VALUE;
  const wealth = (margin > 0 ? MARGIN_BETS : BETS).map((bet) => ({ bet, log: 0 }));
  return (difference) => {
    largest = Math.max(largest, Math.abs(difference));
    const payoff = margin > 0 ? (difference + margin) / (1 - margin) : difference / largest;
    for (const each of wealth) each.log += Math.log1p(each.bet * payoff);
    return Math.min(sum(wealth.map(({ log }) => Math.exp(log))) / wealth.length, Number.MAX_VALUE);
  };
}

/** E before the first difference, and after each. */
export const eValues = (differences: number[], margin = 0): number[] => [1, ...differences.map(betting(margin))];

export const eValue = (differences: number[], margin = 0): number => eValues(differences, margin).at(-1) ?? 1;

const largestOf = (differences: number[]): number =>
  differences.reduce((largest, difference) => Math.max(largest, Math.abs(difference)), 0) || 1;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The sign-flip test, kept open so that wins of the largest size can be added. */
function flipping(differences: number[]): { p(): number; addWin(): void } {
  const largest = largestOf(differences);
  const stepsOf = (difference: number): number => Math.max(1, Math.round((STEPS * Math.abs(difference)) / largest));
  const untied = differences.filter((difference) => difference !== 0);
  const unit = untied.map(stepsOf).reduce(gcd, STEPS);
  const lost = sum(untied.filter((difference) => difference < 0).map(stepsOf)) / unit;
  // The chance that fair coins lose each total, up to the total that was lost.
  const chances = new Float64Array(lost + 1);
  chances[0] = 1;
  function flip(size: number): void {
    for (let total = lost; total >= 0; total--) {
      chances[total] = ((chances[total] ?? 0) + (total >= size ? (chances[total - size] ?? 0) : 0)) / 2;
    }
  }
  for (const difference of untied) flip(stepsOf(difference) / unit);
  const p = (): number => chances.reduce((total, chance) => total + chance);
  return { p: () => Math.min(p(), 1), addWin: () => flip(STEPS / unit) };
}

/**
 * The exact one-sided sign-flip test: the chance of losing so little if a fair coin chose each difference's sign.
 * Where all differences are of one size it is the sign test.
 */
export const pValue = (differences: number[]): number => flipping(differences).p();

/** The test that a try has once, when the holdout has run out. Flipping signs cannot test a margin, but E can. */
export const finalP = (differences: number[], { margin }: Bar): number =>
  margin > 0 ? 1 / eValues(differences, margin).reduce((most, e) => Math.max(most, e)) : pValue(differences);

/** How many more wins as large as any difference so far, with no loss among them, would prove a gain. */
export function winsNeeded(differences: number[], finalTestLeft: boolean, bar = FIRST_BAR): number {
  const bet = betting(0);
  const test = finalTestLeft ? flipping(differences) : null;
  const win = largestOf(differences);
  let e = differences.map(bet).at(-1) ?? 1;
  for (let more = 0; ; more++) {
    if (e >= provenE(bar) || (test && test.p() <= provenP(bar))) return more;
    e = bet(win);
    test?.addWin();
  }
}

/** The fewest cases that prove it: all wins for a gain, and all ties against a margin. */
export function leastProof(bar: Bar): number {
  if (bar.margin === 0) return winsNeeded([], true, bar);
  const bet = betting(bar.margin);
  let ties = 1;
  while (1 / bet(0) > provenP(bar)) ties++;
  return ties;
}

/** Fewer cases than this can prove nothing. */
export const LEAST_PROOF = leastProof(FIRST_BAR);

export type EarlyStop = Pick<Tally, "wins" | "losses"> & { result: "proven" | "abandoned" };

/** Where E first crosses a bound. It looks after every case, so the size of a batch never changes the result. */
export function earlyStop(differences: number[], bar = FIRST_BAR): EarlyStop | null {
  const values = eValues(differences, bar.margin);
  const read = values.findIndex((e) => e >= provenE(bar) || e <= ABANDONED_E);
  if (read < 0) return null;
  const { wins, losses } = tally(differences.slice(0, read));
  return { wins, losses, result: (values[read] ?? 1) > 1 ? "proven" : "abandoned" };
}
