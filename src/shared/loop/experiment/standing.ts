import { counted } from "../../core/wording.ts";
import type { Pair, Showing, Side, Tally } from "../contracts/proposal.ts";
import {
  type Bar,
  differencesOf,
  earlyStop,
  eValue,
  FIRST_BAR,
  LEAST_PROOF,
  leastProof,
  provenP,
  pValue,
  rounded,
  scoreOf,
  shareOfProof,
  sum,
  tally,
  winsNeeded,
} from "../sign-test.ts";
import { winsAndLosses } from "../wording.ts";
import { usageOf } from "./scores.ts";

/** A lead on train earns a try if chance gives one as clear at most this often: 4 to 0 does, and 3 to 1 does not. */
const CLEAR_LEAD_P = 0.1;
/** An edit is cheaper if it saves both this share of a case's tokens and this many. */
const SAVING = { share: 0.1, tokens: 20 };

/** What the cases so far say of a candidate. */
export interface Standing {
  result: "proven" | "open" | "lost";
  reason: string;
  train: Tally;
  holdout: Tally;
  /** The differences in score on the holdout's first runs, in order. */
  differences: number[];
  /** The runs that it rests on. */
  runs: { train: Pair[]; holdout: Pair[] };
  train_e_value: number;
  /** E has crossed a bound on train, so the rest of train need not come first. */
  train_decided: boolean;
  /** Train gives it the right to a try. */
  promising: boolean;
  /** What its try is to prove, or would be. */
  bar: Bar;
  wins_needed: number | null;
}

export interface Trial {
  /** First runs, in the order in which they are read. */
  pairs: Pair[];
  /** Later runs of holdout cases, on a noisy model. */
  repeats?: Pair[];
  holdout_size: number;
  try_spent: boolean;
  /** Its try's. Until it has one, the next try's, with the margin that a cheaper edit would have. */
  bar?: Bar;
  /** What the final test gave. It is valid once only, so it never sees later cases. */
  final_p: number | null;
}

const figure = (value: number): string => Number(value.toPrecision(3)).toString();

type Ruling = Pick<Standing, "result" | "reason">;

/** A test speaks of chance. These say what happened, and an edit that lowers any of them is never proven. */
const MEASURES: Record<string, (showing: Showing) => [part: number, whole: number]> = {
  "mean score": (showing) => [scoreOf(showing), 1],
  "share of wholly right cases": (showing) => [Number(scoreOf(showing) >= 1), 1],
  "share of all fields right": ({ right, labelled }) => [right, labelled],
};

/** The total over the cases, each of which counts once however often it was run. */
const overCases = (pairs: Pair[], value: (pair: Pair) => number): number =>
  sum([...Map.groupBy(pairs, ({ subject }) => subject).values()].map((runs) => sum(runs.map(value)) / runs.length));

function measured(pairs: Pair[]): { words: string; fell: boolean }[] {
  const scored = pairs.filter(({ baseline }) => baseline.labelled > 0);
  if (scored.length === 0) return [];
  return Object.entries(MEASURES).map(([name, measure]) => {
    const shareOf = (side: Side): number =>
      overCases(scored, (pair) => measure(pair[side])[0]) / overCases(scored, (pair) => measure(pair[side])[1]);
    const [before, after] = [shareOf("baseline"), shareOf("candidate")];
    const words = `${name} goes from ${figure(100 * before)}% to ${figure(100 * after)}%`;
    return { words, fell: rounded(after - before) < 0 };
  });
}

/** An answer that the judge cannot grade is a tie, which must not be where an edit keeps its losses. */
function hidesLosses(pairs: Pair[]): boolean {
  const gainOf = (pair: Pair): number => pair.ungraded_difference ?? scoreOf(pair.candidate) - scoreOf(pair.baseline);
  return rounded(overCases(pairs, gainOf)) < 0;
}

function withMeans(reason: string, pairs: Pair[]): string {
  const [mean, whole] = measured(pairs);
  return mean && whole ? `${reason} Case by case, the ${mean.words}, and the ${whole.words}.` : reason;
}

function isCheaper(pairs: Pair[]): boolean {
  const [before, after] = [usageOf(pairs, "baseline"), usageOf(pairs, "candidate")];
  const saved = before.tokens - after.tokens;
  return (
    saved >= Math.max(SAVING.tokens, SAVING.share * before.tokens) &&
    after.cost_microdollars <= before.cost_microdollars
  );
}

/** A train too small for a clear lead will do, if it has no loss and wins at a rate that would be proof. */
function leadsClearly(train: number[], holdoutSize: number): boolean {
  const { wins, losses } = tally(train);
  if (rounded(sum(train)) <= 0) return false;
  return pValue(train) <= CLEAR_LEAD_P || (losses === 0 && wins * holdoutSize >= LEAST_PROOF * train.length);
}

/** Chosen from train alone. A cheaper edit need only be no worse, unless it looks able to prove that it is better. */
function claimOf(pairs: Pair[], train: number[], holdoutSize: number, offered: Bar): Bar {
  const better =
    !isCheaper(pairs) ||
    earlyStop(train)?.result === "proven" ||
    (holdoutSize < leastProof(offered) && leadsClearly(train, holdoutSize));
  return better ? { ...offered, margin: 0 } : offered;
}

/** Null when train earns it a try. */
function onTrain(pairs: Pair[], differences: number[], holdoutSize: number, { margin }: Bar): Ruling | null {
  const stop = earlyStop(differences);
  const lead = rounded(sum(differences));
  if (stop?.result === "abandoned") {
    return { result: "lost", reason: withMeans(`Abandoned on train after ${winsAndLosses(stop)}.`, pairs) };
  }
  if (differences.length === 0) return { result: "open", reason: "It has not been run on any train case." };
  if (margin > 0 ? lead >= 0 : leadsClearly(differences, holdoutSize)) return null;
  const record = `${winsAndLosses(tally(differences))} in ${counted(differences.length, "train case")}`;
  if (lead > 0) {
    return { result: "open", reason: withMeans(`Its lead is too small to spend a try on: ${record}.`, pairs) };
  }
  if (-lead < (margin * differences.length) / 2) {
    return { result: "open", reason: withMeans(`It is cheaper, but a little behind: ${record}.`, pairs) };
  }
  // A tie on a handful of cases is no evidence against an idea, and a rejected idea is not proposed again.
  return lead === 0 && differences.length < LEAST_PROOF
    ? { result: "open", reason: `Too few cases to tell: ${record}.` }
    : { result: "lost", reason: withMeans(`It does no better than the active wrapper: ${record}.`, pairs) };
}

function withoutTry(holdoutSize: number, bar: Bar): Ruling {
  const how = bar.margin > 0 ? "It is cheaper and no worse on train" : "It does better on train";
  const few = `the holdout has ${counted(holdoutSize, "case")} and a proof takes ${leastProof(bar)}, so no try was spent`;
  return { result: "open", reason: `${how}, but ${holdoutSize < leastProof(bar) ? few : "it has had no try yet"}.` };
}

function onHoldout(runs: Pair[], differences: number[], { pairs: all, final_p }: Trial, bar: Bar): Ruling {
  const ruling = (result: Ruling["result"], reason: string): Ruling => ({ result, reason: withMeans(reason, runs) });
  const stop = earlyStop(differences, bar);
  const record = `${winsAndLosses(tally(differencesOf(runs)))} in ${counted(differences.length, "holdout case")}`;
  if (stop?.result === "abandoned") return ruling("lost", `Abandoned on the holdout after ${winsAndLosses(stop)}.`);
  for (const [where, cases] of Object.entries({ "the holdout": runs, "all cases": all })) {
    const fall = measured(cases).find(({ fell }) => fell);
    if (fall) return { result: "open", reason: `Not proven by ${record}: on ${where} the ${fall.words}.` };
    if (hidesLosses(cases)) {
      const reason = `Not proven by ${record}: on ${where} it does worse if the answers that the judge could not grade are wrong.`;
      return { result: "open", reason };
    }
  }
  const proven = bar.margin > 0 ? `Proven cheaper and no worse, within ${figure(100 * bar.margin)} points,` : "Proven";
  if (stop) return ruling("proven", `${proven} by ${record}: the evidence was enough at ${winsAndLosses(stop)}.`);
  if (final_p !== null && final_p <= provenP(bar)) {
    return ruling(
      "proven",
      `${proven} by ${record}: in the final test, luck alone does as well at most ${figure(100 * final_p)}% of the time.`,
    );
  }
  return ruling(
    "open",
    `Not proven by ${record}: the evidence is ${shareOfProof(eValue(differences, bar.margin), bar)}.`,
  );
}

export function standingOf(trial: Trial): Standing {
  const { pairs, repeats = [], holdout_size, try_spent, bar: given = FIRST_BAR } = trial;
  const trainPairs = pairs.filter(({ source }) => source === "train");
  // Critical holdout cases are run for the regression gate even with no try, and must not count as proof then.
  const holdoutPairs = try_spent ? pairs.filter(({ source }) => source === "holdout") : [];
  const holdoutRuns = [...holdoutPairs, ...repeats];
  const train = differencesOf(trainPairs);
  const differences = differencesOf(holdoutPairs);
  // Train only decides who gets a try, and at what.
  const bar = try_spent ? given : claimOf(trainPairs, train, holdout_size, given);
  const stopped = try_spent ? null : onTrain(trainPairs, train, holdout_size, bar);
  const { result, reason } =
    stopped ?? (try_spent ? onHoldout(holdoutRuns, differences, trial, bar) : withoutTry(holdout_size, bar));
  const needsWins = result === "open" && bar.margin === 0;
  return {
    result,
    reason,
    train: tally(train),
    holdout: tally(differencesOf(holdoutRuns)),
    differences,
    runs: { train: trainPairs, holdout: holdoutRuns },
    train_e_value: eValue(train),
    train_decided: earlyStop(train) !== null,
    promising: stopped === null,
    bar,
    wins_needed: needsWins ? Math.max(1, winsNeeded(differences, trial.final_p === null, bar)) : null,
  };
}
