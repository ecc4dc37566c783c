import type { Pair, Tally } from "../contracts/proposal.ts";

/** The chance that one try promotes a useless change. E takes a fifth of it and the one sign test the rest. */
export const ALPHA = 0.0125;
export const PROVEN_E = 5 / ALPHA;
export const PROVEN_P = 0.8 * ALPHA;
export const ABANDONED_E = 0.1;
const BETS = [0.2, 0.4, 0.6, 0.8, 0.95];

type Lead = Pick<Tally, "wins" | "losses">;

/** Valid however often it is looked at. Summed in logarithms, or a long run gives infinity times zero. */
export function eValue({ wins, losses }: Lead): number {
  const wealth = BETS.map((bet) => Math.exp(wins * Math.log1p(bet) + losses * Math.log1p(-bet)));
  return Math.min(wealth.reduce((sum, value) => sum + value) / BETS.length, Number.MAX_VALUE);
}

/** The exact one-sided sign test: the chance of so few losses from a fair coin. */
export function pValue({ wins, losses }: Lead): number {
  const signs = wins + losses;
  let logTerm = -signs * Math.LN2;
  let sum = 0;
  for (let lost = 0; lost <= losses; lost++) {
    sum += Math.exp(logTerm);
    logTerm += Math.log((signs - lost) / (lost + 1));
  }
  return Math.min(sum, 1);
}

/** How many more wins, with no loss among them, would be proof. */
export function winsNeeded({ wins, losses }: Lead, signTestLeft: boolean): number {
  for (let more = 0; ; more++) {
    const record = { wins: wins + more, losses };
    if (eValue(record) >= PROVEN_E || (signTestLeft && pValue(record) <= PROVEN_P)) return more;
  }
}

/** Fewer cases than this can prove nothing. */
export const LEAST_PROOF = winsNeeded({ wins: 0, losses: 0 }, true);

/** One sign for each identity, in the order given: ten scans of one receipt are not ten wins. */
export function signsOf(pairs: Pair[]): number[] {
  return [...Map.groupBy(pairs, (pair) => pair.identity).values()].map((group) =>
    Math.sign(group.reduce((lead, pair) => lead + pair.candidate.right - pair.baseline.right, 0)),
  );
}

export function tally(signs: number[]): Tally {
  const count = (sign: number): number => signs.filter((other) => other === sign).length;
  return { wins: count(1), losses: count(-1), ties: count(0) };
}

export type EarlyStop = Lead & { result: "proven" | "abandoned" };

/** Where E first crosses a bound. It looks after every sign, so the size of a batch never changes the result. */
export function earlyStop(signs: number[]): EarlyStop | null {
  const record = { wins: 0, losses: 0 };
  for (const sign of signs) {
    if (sign === 0) continue;
    record[sign > 0 ? "wins" : "losses"]++;
    const e = eValue(record);
    if (e >= PROVEN_E) return { ...record, result: "proven" };
    if (e <= ABANDONED_E) return { ...record, result: "abandoned" };
  }
  return null;
}
