import type { Estimate, Pair, Scores, Showing, Side } from "../contracts/proposal.ts";
import { differencesBy, differencesOf, rounded, scoreOf, sum } from "../sign-test.ts";

const Z = 1.96;

/**
 * A mean with about a 95% interval. The `ends` are counted as if seen, as Agresti and Coull do, or a few cases that all
 * agree would give an interval of no width.
 */
function estimate(values: number[], ends: number[], least: number): Estimate {
  const meanOf = (some: number[]): number => sum(some) / some.length;
  const padded = [...values, ...ends];
  const [mean, centre] = [meanOf(values), meanOf(padded)];
  const reach = Z * Math.sqrt(meanOf(padded.map((value) => (value - centre) ** 2)) / padded.length);
  return {
    mean: rounded(mean),
    low: rounded(Math.max(least, Math.min(mean, centre - reach))),
    high: rounded(Math.min(1, Math.max(mean, centre + reach))),
  };
}

/** Each identity counts once, however many cases and runs it has. Null while none has been scored. */
export function scoresOf(pairs: Pair[]): Scores | null {
  const scored = pairs.filter(({ baseline }) => baseline.labelled > 0);
  if (scored.length === 0) return null;
  const [before, after] = [
    differencesBy(scored, ({ baseline }) => scoreOf(baseline)),
    differencesBy(scored, ({ candidate }) => scoreOf(candidate)),
  ];
  const differences = differencesOf(scored);
  const largest = differences.reduce((most, difference) => Math.max(most, Math.abs(difference)), 0) || 1;
  return {
    cases: differences.length,
    runs: scored.reduce((most, { repeat = 1 }) => Math.max(most, repeat), 1),
    baseline: estimate(before, [0, 0, 1, 1], 0),
    candidate: estimate(after, [0, 0, 1, 1], 0),
    difference: estimate(differences, [-largest, largest], -1),
  };
}

export type Usage = Pick<Showing, "tokens" | "cost_microdollars">;

/** What a side uses on a case, on average. */
export function usageOf(pairs: Pair[], side: Side): Usage {
  const mean = (measure: keyof Usage): number => sum(pairs.map((pair) => pair[side][measure])) / (pairs.length || 1);
  return { tokens: mean("tokens"), cost_microdollars: mean("cost_microdollars") };
}
