import type { World } from "../contracts/agent-package.ts";
import type { Case, CaseHead } from "../contracts/case.ts";
import type { Trace } from "../contracts/trace.ts";
import type { Revision } from "../contracts/wrapper.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { runTasks, wasRefused } from "../kernel.ts";
import type { Run } from "./lessons.ts";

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
