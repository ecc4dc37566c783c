import { z } from "zod";
import type { Contest } from "../contracts/agent-state.ts";
import type { CaseHead } from "../contracts/case.ts";
import { type Difference, type Experiment, type Pair, Tally } from "../contracts/proposal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import { sizeOf } from "./cases.ts";
import { DEFAULT_LIMITS, type GateInput, isCase, isChangedReplay, isLost } from "./gates.ts";
import { eValue, pValue } from "./sign-test.ts";
import { standingOf } from "./standing.ts";

export type LoopRuntime = Omit<Runtime, "improvement" | "reporting">;

/** What an experiment carries from step to step. Its pairs are rows of their own. */
export const Envelope = z.object({
  /** The cases' stamp when this round began. It also names the round's frozen files. */
  cases_stamp: z.int(),
  replays: z.array(z.string()),
  quoted_cases: z.array(z.string()),
  try_spent: z.boolean(),
  sign_test: Tally.nullable(),
});
export type Envelope = z.infer<typeof Envelope>;

export const FIRST_ENVELOPE: Envelope = {
  cases_stamp: 0,
  replays: [],
  quoted_cases: [],
  try_spent: false,
  sign_test: null,
};

/** An experiment as one step finds it. */
export interface Bench {
  runtime: LoopRuntime;
  id: string;
  contest: Contest;
  heads: CaseHead[];
  /** Every pair stored, some of which may be out of date. */
  pairs: Pair[];
}

/** Leaves out a case that has been labelled again since its run, and a document that is no longer a replay. */
export function currentPairs({ heads, pairs }: Bench, envelope: Envelope): Pair[] {
  const versions = new Map(heads.map((head) => [head.id, head.version]));
  const replays = new Set(envelope.replays);
  return pairs.filter((pair) =>
    isCase(pair) ? versions.get(pair.subject) === pair.version : replays.has(pair.subject),
  );
}

export function gateInput(bench: Bench, envelope: Envelope): GateInput {
  const pairs = currentPairs(bench, envelope);
  return {
    baseline: bench.contest.baseline.wrapper,
    candidate: bench.contest.candidate.wrapper,
    pairs,
    quoted_cases: envelope.quoted_cases,
    limits: { ...DEFAULT_LIMITS, ...bench.runtime.settings.limits },
    standing: standingOf({ ...envelope, pairs, holdout_size: sizeOf(bench.heads, "holdout") }),
  };
}

const toDifference = ({ subject, baseline, candidate, changes }: Pair): Difference => ({
  subject,
  baseline_run_id: baseline.run_id,
  candidate_run_id: candidate.run_id,
  changes,
});

export function summarise(bench: Bench, envelope: Envelope, stage: string): Experiment {
  const { pairs, standing } = gateInput(bench, envelope);
  const cases = pairs.filter(isCase);
  return {
    ...standing.holdout,
    train: standing.train,
    e_value: eValue(standing.holdout),
    p_value: pValue(standing.holdout),
    wins_needed: standing.wins_needed,
    try_spent: envelope.try_spent,
    cases_stamp: envelope.cases_stamp,
    progress: { stage, cases_run: cases.length, cases: bench.heads.length, replays_run: pairs.length - cases.length },
    lost_cases: cases.filter(isLost).map(toDifference),
    changed_documents: pairs.filter(isChangedReplay).map(toDifference),
  };
}
