import type { Study, World } from "../contracts/agent-package.ts";
import type { Case, CaseHead } from "../contracts/case.ts";
import type { Trace } from "../contracts/trace.ts";
import type { Revision } from "../contracts/wrapper.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { runTasks, wasRefused } from "../kernel.ts";

const MAX_STUDIED_CASES = 300;

/** The one way by which cases reach a study: the newest of train, oldest first. */
export const studiedIds = (heads: CaseHead[]): string[] =>
  heads.flatMap((head) => (head.split === "train" ? head.id : [])).slice(-MAX_STUDIED_CASES);

export function scored({ evaluation }: LoopRuntime, cases: Case[], traces: Trace[]): Run[] {
  const bySubject = new Map(traces.map((trace) => [trace.subject, trace]));
  return cases.flatMap((labelled) => {
    const trace = bySubject.get(labelled.id);
    if (!trace || wasRefused(trace)) return [];
    return [{ case: labelled, trace, score: evaluation.score(trace.output, labelled.expected, trace.judgement) }];
  });
}

export async function runCases(runtime: LoopRuntime, revision: Revision, world: World, ids: string[]): Promise<Run[]> {
  const cases = await runtime.persistence.cases.get(runtime.package.name, ids);
  const tasks = cases.map(({ id, input, expected }) => ({ subject: id, input, expected }));
  return scored(runtime, cases, await runTasks(runtime, { revision, mode: "experiment", world, tasks }));
}

export type Run = Study["runs"][number];

const PASSES = 2;

/** What one call to the proposer is about. */
export interface Lesson {
  failures: Run[];
  passes: Run[];
}

export const failed = ({ score }: Run): boolean => score.right < score.labelled;

function kindOf({ trace: { judgement }, case: { slice } }: Run): string {
  const checks = judgement.scorecard.filter((check) => check.result === "fail").map((check) => check.name);
  return JSON.stringify([judgement.failure_type, checks, slice]);
}

const groupsBy = (runs: Run[], key: (run: Run) => string): Run[][] =>
  [...Map.groupBy(runs, key).values()].sort((a, b) => b.length - a.length);

/** The first of each group, then the second of each, and so on. */
const inTurns = <Item>(groups: Item[][]): Item[] =>
  groups
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);

/** Four failures with one expected answer would teach "always give that answer". */
const varied = (runs: Run[]): Run[] => inTurns(groupsBy(runs, (run) => JSON.stringify(run.case.expected)));

/** The first failure stays first. The other kinds follow in turn, so that a lesson cut short still shows each. */
export function lessonOf(runs: Run[]): Lesson {
  const distinct = [...Map.groupBy(runs, (run) => run.case.identity).values()].flatMap((same) => same.slice(0, 1));
  const failures = distinct.filter(failed);
  return {
    failures: [...failures.slice(0, 1), ...inTurns(groupsBy(failures.slice(1), kindOf).map(varied))],
    passes: varied(distinct.filter((run) => !failed(run))).slice(0, PASSES),
  };
}
