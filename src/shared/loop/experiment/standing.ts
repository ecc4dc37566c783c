import { counted } from "../../core/wording.ts";
import type { Pair, Showing, Tally } from "../contracts/proposal.ts";
import {
  differencesOf,
  earlyStop,
  eValue,
  LEAST_PROOF,
  PROVEN_E,
  PROVEN_P,
  rounded,
  scoreOf,
  sum,
  tally,
  winsNeeded,
} from "../sign-test.ts";
import { winsAndLosses } from "../wording.ts";

/** What the cases so far say of a candidate. */
export interface Standing {
  result: "proven" | "open" | "lost";
  reason: string;
  train: Tally;
  holdout: Tally;
  /** The holdout's differences in score, in order. */
  differences: number[];
  train_e_value: number;
  /** E has crossed a bound on train, so the rest of train need not come first. */
  train_decided: boolean;
  /** Train gives it the right to a try. */
  promising: boolean;
  wins_needed: number | null;
}

export interface Trial {
  /** In the order in which they are read. */
  pairs: Pair[];
  holdout_size: number;
  try_spent: boolean;
  /** What the sign-flip test gave. It is valid once only, so it never sees later cases. */
  final_p: number | null;
}

const figure = (value: number): string => Number(value.toPrecision(3)).toString();

type Ruling = Pick<Standing, "result" | "reason">;

/** A test speaks of chance. These say what happened, and an edit that lowers any of them is never proven. */
const MEASURES: Record<string, (showings: Showing[]) => number> = {
  "mean score": (showings) => sum(showings.map(scoreOf)) / showings.length,
  "share of wholly right cases": (showings) => showings.filter((one) => scoreOf(one) >= 1).length / showings.length,
  "share of all fields right": (showings) =>
    sum(showings.map(({ right }) => right)) / sum(showings.map(({ labelled }) => labelled)),
};

function measured(pairs: Pair[]): { words: string; fell: boolean }[] {
  const scored = pairs.filter(({ baseline }) => baseline.labelled > 0);
  if (scored.length === 0) return [];
  return Object.entries(MEASURES).map(([name, measure]) => {
    const before = measure(scored.map(({ baseline }) => baseline));
    const after = measure(scored.map(({ candidate }) => candidate));
    const words = `${name} goes from ${figure(100 * before)}% to ${figure(100 * after)}%`;
    return { words, fell: rounded(after - before) < 0 };
  });
}

/** An answer that the judge cannot grade is a tie, which must not be where an edit keeps its losses. */
function hidesLosses(pairs: Pair[]): boolean {
  const gainOf = (pair: Pair): number => pair.ungraded_difference ?? scoreOf(pair.candidate) - scoreOf(pair.baseline);
  return rounded(sum(pairs.map(gainOf))) < 0;
}

function withMeans(reason: string, pairs: Pair[]): string {
  const [mean, whole] = measured(pairs);
  return mean && whole ? `${reason} The ${mean.words}, and the ${whole.words}.` : reason;
}

function onTrain(pairs: Pair[], differences: number[]): Ruling | null {
  const stop = earlyStop(differences);
  const lead = rounded(sum(differences));
  if (stop?.result === "abandoned") {
    return { result: "lost", reason: withMeans(`Abandoned on train after ${winsAndLosses(stop)}.`, pairs) };
  }
  if (lead > 0) return null;
  if (differences.length === 0) return { result: "open", reason: "It has not been run on any train case." };
  const record = `${winsAndLosses(tally(differences))} in ${counted(differences.length, "train case")}`;
  // A tie on a handful of cases is no evidence against an idea, and a rejected idea is not proposed again.
  return lead === 0 && differences.length < LEAST_PROOF
    ? { result: "open", reason: `Too few cases to tell: ${record}.` }
    : { result: "lost", reason: withMeans(`It does no better than the active wrapper: ${record}.`, pairs) };
}

function withoutTry({ holdout_size }: Trial): Ruling {
  const size = counted(holdout_size, "case");
  const reason =
    holdout_size < LEAST_PROOF
      ? `It does better on train, but the holdout has ${size}, too few to prove anything, so no try was spent.`
      : `It does better on train, but has had no try on the holdout of ${size}; tries are renewed as that grows.`;
  return { result: "open", reason };
}

function onHoldout(pairs: Pair[], differences: number[], { pairs: all, final_p }: Trial): Ruling {
  const ruling = (result: Ruling["result"], reason: string): Ruling => ({ result, reason: withMeans(reason, pairs) });
  const stop = earlyStop(differences);
  const record = `${winsAndLosses(tally(differences))} in ${counted(differences.length, "holdout case")}`;
  if (stop?.result === "abandoned") return ruling("lost", `Abandoned on the holdout after ${winsAndLosses(stop)}.`);
  for (const [where, cases] of Object.entries({ "the holdout": pairs, "all cases": all })) {
    const fall = measured(cases).find(({ fell }) => fell);
    if (fall) return { result: "open", reason: `Not proven by ${record}: on ${where} the ${fall.words}.` };
    if (hidesLosses(cases)) {
      const reason = `Not proven by ${record}: on ${where} it does worse if the answers that the judge could not grade are wrong.`;
      return { result: "open", reason };
    }
  }
  if (stop) return ruling("proven", `Proven by ${record}: E passed ${PROVEN_E} at ${winsAndLosses(stop)}.`);
  if (final_p !== null && final_p <= PROVEN_P) {
    return ruling("proven", `Proven by ${record}: the sign-flip test gives p = ${figure(final_p)}.`);
  }
  return ruling("open", `Not proven by ${record}: E is ${figure(eValue(differences))} and must reach ${PROVEN_E}.`);
}

export function standingOf(trial: Trial): Standing {
  const trainPairs = trial.pairs.filter(({ source }) => source === "train");
  // Critical holdout cases are run for the regression gate even with no try, and must not count as proof then.
  const holdoutPairs = trial.try_spent ? trial.pairs.filter(({ source }) => source === "holdout") : [];
  const train = differencesOf(trainPairs);
  const differences = differencesOf(holdoutPairs);
  // Train only decides who gets a try.
  const stopped = trial.try_spent ? null : onTrain(trainPairs, train);
  const { result, reason } =
    stopped ?? (trial.try_spent ? onHoldout(holdoutPairs, differences, trial) : withoutTry(trial));
  return {
    result,
    reason,
    train: tally(train),
    holdout: tally(differences),
    differences,
    train_e_value: eValue(train),
    train_decided: earlyStop(train) !== null,
    promising: stopped === null,
    wins_needed: result === "open" ? Math.max(1, winsNeeded(differences, trial.final_p === null)) : null,
  };
}
