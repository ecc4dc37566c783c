import type { Pair, Tally } from "../contracts/proposal.ts";
import { counted } from "../contracts/wording.ts";
import { earlyStop, eValue, LEAST_PROOF, PROVEN_E, PROVEN_P, pValue, signsOf, tally, winsNeeded } from "./sign-test.ts";
import { winsAndLosses } from "./wording.ts";

/** What the signs so far say of a candidate. */
export interface Standing {
  result: "proven" | "open" | "lost";
  reason: string;
  train: Tally;
  holdout: Tally;
  /** The holdout's, in order. */
  signs: number[];
  /** E has crossed a bound on train, so the rest of train need not come first. */
  train_decided: boolean;
  /** Train gives it the right to a try. */
  promising: boolean;
  wins_needed: number | null;
}

export interface Trial {
  /** In the order in which their signs are read. */
  pairs: Pair[];
  holdout_size: number;
  try_spent: boolean;
  /** The signs that the sign test was given. It is valid once only, so it never sees later ones. */
  sign_test: Tally | null;
}

const figure = (value: number): string => Number(value.toPrecision(3)).toString();

type Ruling = Pick<Standing, "result" | "reason">;

function onTrain(signs: number[]): Ruling | null {
  const stop = earlyStop(signs);
  const { wins, losses } = tally(signs);
  if (stop?.result === "abandoned")
    return { result: "lost", reason: `Abandoned on train after ${winsAndLosses(stop)}.` };
  if (wins > losses) return null;
  if (signs.length === 0) return { result: "open", reason: "It has not been run on any train case." };
  const record = `${winsAndLosses({ wins, losses })} in ${counted(signs.length, "train case")}`;
  // A tie on a handful of cases is no evidence against an idea, and a rejected idea is not proposed again.
  return wins === losses && signs.length < LEAST_PROOF
    ? { result: "open", reason: `Too few cases to tell: ${record}.` }
    : { result: "lost", reason: `It does no better than the active wrapper: ${record}.` };
}

function onHoldout(signs: number[], { holdout_size, try_spent, sign_test }: Trial): Ruling {
  const size = counted(holdout_size, "case");
  if (!try_spent) {
    const reason =
      holdout_size < LEAST_PROOF
        ? `It does better on train, but the holdout has ${size}, too few to prove anything, so no try was spent.`
        : `It does better on train, but has had no try on the holdout of ${size}; tries are renewed as that grows.`;
    return { result: "open", reason };
  }
  const stop = earlyStop(signs);
  const all = tally(signs);
  const record = `${winsAndLosses(all)} in ${counted(signs.length, "holdout case")}`;
  if (stop?.result === "abandoned") {
    return { result: "lost", reason: `Abandoned on the holdout after ${winsAndLosses(stop)}.` };
  }
  if (stop) return { result: "proven", reason: `Proven by ${record}: E passed ${PROVEN_E} at ${winsAndLosses(stop)}.` };
  if (sign_test && pValue(sign_test) <= PROVEN_P) {
    return { result: "proven", reason: `Proven by ${record}: the sign test gives p = ${figure(pValue(sign_test))}.` };
  }
  return { result: "open", reason: `Not proven by ${record}: E is ${figure(eValue(all))} and must reach ${PROVEN_E}.` };
}

export function standingOf(trial: Trial): Standing {
  const signsFrom = (source: Pair["source"]): number[] => signsOf(trial.pairs.filter((pair) => pair.source === source));
  const trainSigns = signsFrom("train");
  // Critical holdout cases are run for the regression gate even with no try, and must not count as proof then.
  const holdoutSigns = trial.try_spent ? signsFrom("holdout") : [];
  const holdout = tally(holdoutSigns);
  // Train only decides who gets a try.
  const stopped = trial.try_spent ? null : onTrain(trainSigns);
  const { result, reason } = stopped ?? onHoldout(holdoutSigns, trial);
  const wins_needed = result === "open" ? winsNeeded(holdout, trial.sign_test === null) : null;
  return {
    result,
    reason,
    train: tally(trainSigns),
    holdout,
    signs: holdoutSigns,
    train_decided: earlyStop(trainSigns) !== null,
    promising: stopped === null,
    wins_needed,
  };
}
