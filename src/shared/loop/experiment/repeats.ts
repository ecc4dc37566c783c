// Which cases are run again before the final test, so that a noisy model's slips weigh less than an edit's effect.
import type { Pair } from "../contracts/proposal.ts";
import { type Bar, differencesOf, leastProof, pValue, scoreOf } from "../sign-test.ts";

/** The most cases that are run twice to learn whether the model is noisy. */
const PROBES = 16;
/** Wins that noise may have turned into ties, and that repeats would bring out. */
const HIDDEN_WINS = 2;
/** A first run with a greater p is too far from proof to be worth more calls. */
const HOPELESS_P = 0.3;

/** The runs that each side has of each case, on a noisy model. A large holdout evens out the noise by itself. */
export const runsFor = (holdoutCases: number): number => (holdoutCases <= 25 ? 3 : holdoutCases <= 120 ? 2 : 1);

const repeatKey = ({ subject, repeat = 1 }: Pick<Pair, "subject" | "repeat">): string => `${repeat}:${subject}`;

export interface Repeating {
  /** First runs, in the order in which they are read. */
  pairs: Pair[];
  repeats: Pair[];
  bar: Bar;
  /** The most runs that a side may have of a case. */
  runs: number;
}

const holdoutOf = (pairs: Pair[]): Pair[] => pairs.filter(({ source }) => source === "holdout");

/** A test that could not pass is kept for when more cases have come. It looks at sizes alone, never at signs. */
export function finalTestIsDue({ pairs, bar, runs }: Repeating): boolean {
  const untied = differencesOf(holdoutOf(pairs)).filter((difference) => difference !== 0).length;
  return bar.margin > 0 || untied + (runs > 1 ? HIDDEN_WINS : 0) >= leastProof(bar);
}

/**
 * Noise shows first where the two sides disagree. Swapping a case's sides changes nothing here, which keeps the
 * sign-flip test exact. The test of a margin has no such symmetry, so for it the probes come from train.
 */
const probesOf = ({ pairs, bar }: Repeating): Pair[] =>
  pairs
    .filter(({ source }) => source === (bar.margin > 0 ? "train" : "holdout"))
    .filter(({ baseline, candidate }) => scoreOf(baseline) !== scoreOf(candidate))
    .slice(0, PROBES);

function isNoisy(repeating: Repeating): boolean {
  const repeats = new Map(repeating.repeats.map((pair) => [repeatKey(pair), pair]));
  return probesOf(repeating).some((first) => {
    const second = repeats.get(repeatKey({ ...first, repeat: 2 })) ?? first;
    return (
      scoreOf(first.baseline) !== scoreOf(second.baseline) || scoreOf(first.candidate) !== scoreOf(second.candidate)
    );
  });
}

/** The holdout's runs that the final test reads: with the repeats on a noisy model, and else the first alone. */
export const holdoutRuns = (repeating: Repeating): Pair[] =>
  holdoutOf([...repeating.pairs, ...(isNoisy(repeating) ? repeating.repeats : [])]);

/**
 * The first run of every repeat that is called for so far, made or not. On a noisy model that is every case alike: to repeat only those
 * that differed would favour a few large wins over many small losses.
 */
export function repeatsWanted(repeating: Repeating): Pair[] {
  const { pairs, bar, runs } = repeating;
  const holdout = holdoutOf(pairs);
  if (runs === 1 || (bar.margin === 0 && pValue(differencesOf(holdout)) > HOPELESS_P)) return [];
  const again = (cases: Pair[], repeat: number): Pair[] => cases.map((first) => ({ ...first, repeat }));
  if (!isNoisy(repeating)) return again(probesOf(repeating), 2);
  return Array.from({ length: runs - 1 }, (_, at) => again(holdout, at + 2)).flat();
}
