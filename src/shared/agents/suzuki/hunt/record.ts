import { sha256 } from "../../../core/digest.ts";
import { splitOf } from "../../../loop/cases.ts";
import type { Case } from "../../../loop/contracts/case.ts";
import type { Trace } from "../../../loop/contracts/trace.ts";
import { refusedRun } from "../../../loop/kernel.ts";
import { runIdOf } from "../../../loop/runs.ts";
import { SUZUKI } from "../contracts/hunt.ts";
import { type Goal, judgeHunt } from "../evaluation.ts";
import { resultOf, whyReturned } from "./result.ts";
import { refusalIn } from "./stage.ts";
import type { HuntContext, HuntState } from "./state.ts";

/** One defect is one piece of evidence, whatever its round and wherever its repository is checked out. */
export const identityOf = (bug_id: string): Promise<string> => sha256(`defect:${bug_id}`);

/**
 * Null with no commit to replay it at, and for outcome B, which as a case would teach her to return nothing. Hunted
 * again at one commit, it is the same case.
 */
export async function recordCase({ services, id, task }: HuntContext, state: HuntState): Promise<Case | null> {
  const { clone } = state;
  if (!clone || whyReturned(state)) return null;
  const input = { ...task, commit: clone.base };
  const [known] = await services.cases.withInputs(SUZUKI, [input]);
  if (known) return known;
  const identity = await identityOf(task.bug_id);
  const provable = clone.has_document && clone.repository.reprocess_command !== null;
  const expected: Goal = { goal: provable ? "proven" : "verified" };
  const made = { id, identity, split: await splitOf(identity), input, expected, slice: null, critical: false };
  await services.cases.put(SUZUKI, [made]);
  return made;
}

/** Stores the hunt's one trace, unless it is stored already. */
export async function recordTrace(context: HuntContext, state: HuntState, labelled: Case | null): Promise<Trace> {
  const { services, revision_id } = context;
  const id = await runIdOf(SUZUKI, context.id);
  const [earlier] = await services.traces.get([id]);
  if (earlier) return earlier;
  const revisions = await services.agent(SUZUKI).revisions();
  const versions = revisions.find((revision) => revision.revision_id === revision_id)?.versions;
  if (!versions) throw new Error(`${SUZUKI} has no revision ${revision_id}.`);
  const output = resultOf(state);
  const refusal = refusalIn(state);
  const started_at = state.hunt.stages[0]?.started_at ?? services.now().toISOString();
  const trace: Trace = {
    id,
    agent: SUZUKI,
    mode: "live",
    subject: labelled?.id ?? context.id,
    revision_id,
    versions,
    input: labelled?.input ?? context.task,
    output,
    tool_calls: state.work.tool_calls,
    usage: output.usage,
    started_at,
    duration_ms: services.now().getTime() - Date.parse(started_at),
    judgement: refusal === null ? judgeHunt(output, labelled?.expected) : refusedRun(refusal),
    outage: null,
  };
  await services.traces.add([trace]);
  return trace;
}
