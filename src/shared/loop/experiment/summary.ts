import type { Difference, Experiment, ExperimentStage, Pair } from "../contracts/proposal.ts";
import { eValue, pValue } from "../sign-test.ts";
import { isCase, isChangedReplay, isLost } from "./gates.ts";
import { type Bench, type Envelope, gateInput } from "./state.ts";

/** A summary is one D1 row of at most 2 MB. Past this much in a list, its entries name their runs and no more. */
const DETAIL_CHARACTERS = 100_000;
const MAX_WON_CASES = 200;

function differences(pairs: Pair[]): Difference[] {
  let room = DETAIL_CHARACTERS;
  return pairs.map(({ subject, baseline, candidate, changes }) => {
    if (room >= 0) room -= JSON.stringify(changes).length;
    const runs = { baseline_run_id: baseline.run_id, candidate_run_id: candidate.run_id };
    return { subject, ...runs, changes: room >= 0 ? changes : [] };
  });
}

export function summarise(bench: Bench, envelope: Envelope, stage: ExperimentStage): Experiment {
  const { pairs, standing, set_aside } = gateInput(bench, envelope);
  const cases = pairs.filter(isCase);
  const won = cases.filter(({ baseline, candidate }) => candidate.right > baseline.right);
  return {
    ...standing.holdout,
    signs: standing.differences.map(Math.sign),
    differences: standing.differences,
    train_e_value: standing.train_e_value,
    train: standing.train,
    e_value: eValue(standing.differences),
    p_value: pValue(standing.differences),
    wins_needed: standing.wins_needed,
    try_spent: envelope.try_spent,
    cases_stamp: envelope.cases_stamp,
    method: envelope.method,
    progress: { stage, cases_run: cases.length, cases: bench.heads.length, replays_run: pairs.length - cases.length },
    waiting: null,
    won_cases: differences(won.slice(0, MAX_WON_CASES)),
    lost_cases: differences(cases.filter(isLost)),
    changed_documents: differences(pairs.filter(isChangedReplay)),
    set_aside,
  };
}
