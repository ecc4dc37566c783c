import { isRefusal } from "../../core/refusal.ts";
import { counted } from "../../core/wording.ts";
import { sizeOf, stampOf } from "../cases.ts";
import type { Study } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { Draft } from "../contracts/command.ts";
import type { Revision } from "../contracts/wrapper.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { LEAST_PROOF } from "../sign-test.ts";
import { PROPOSER, recall } from "./history.ts";
import { failed } from "./lessons.ts";

const REMARKS_REPORTED = 12;

export interface Findings {
  drafts: Draft[];
  remarks: string[];
  revision: Revision;
  heads: CaseHead[];
  seen: Study;
}

/** Gives the new cases to proposals that lack proof, and wakes any experiment whose job gave up. */
async function resumeOpen(runtime: LoopRuntime, heads: CaseHead[], favoured: string[]): Promise<string[]> {
  const { state } = runtime.persistence;
  const items = await recall(runtime, ["inconclusive", "testing"]);
  const holdoutSize = sizeOf(heads, "holdout");
  const { left } = await state.tries(holdoutSize);
  // Older ideas, drawn from fewer cases, must not take the last tries from the ones just filed.
  let spare = holdoutSize < LEAST_PROOF || left === 0 ? Number.POSITIVE_INFINITY : left - favoured.length;
  const resumed: string[] = [];
  for (const { id, status, experiment } of items) {
    if (status === "inconclusive") {
      if (experiment.cases_stamp === stampOf(heads)) continue;
      if (!experiment.try_spent && !favoured.includes(id) && spare-- <= 0) continue;
      resumed.push(id);
    }
    await state.resume(id);
  }
  return resumed;
}

async function fileDrafts(
  { persistence, package: agent }: LoopRuntime,
  baseline_id: string,
  drafts: Draft[],
): Promise<{ ids: string[]; notes: string[] }> {
  const ids: string[] = [];
  const notes: string[] = [];
  for (const draft of drafts) {
    try {
      const { id, created } = await persistence.state.file({
        ...draft,
        agent: agent.name,
        baseline_id,
        actor: PROPOSER,
      });
      ids.push(id);
      notes.push(created ? `Filed ${id}.` : `The fix found is already filed as ${id}.`);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      notes.push(`A draft was dropped. ${error.message}`);
    }
  }
  return { ids, notes };
}

export const noteStudy = (runtime: LoopRuntime, outcome: string, proposal_ids: string[] = []): Promise<void> =>
  runtime.persistence.proposals.noteStudy(runtime.package.name, {
    at: runtime.clock.now().toISOString(),
    outcome,
    proposal_ids,
  });

/** Files the drafts, and notes the outcome for a person to read. */
export async function closeStudy(runtime: LoopRuntime, findings: Findings): Promise<void> {
  const { revision, heads, seen, drafts, remarks } = findings;
  const { ids, notes } = await fileDrafts(runtime, revision.id, drafts);
  const resumed = await resumeOpen(runtime, heads, ids);
  const failures = seen.runs.filter(failed).length;
  const outcome = [
    seen.runs.length === 0
      ? "There are no train cases to study yet; corrections make them."
      : `${failures === 0 ? "No failures" : counted(failures, "failure")} among ${counted(seen.runs.length, "train case")}.`,
    ...(failures > 0 && drafts.length === 0 ? ["The proposer found no new edit that would fix any."] : []),
    ...[...new Set(remarks)].slice(0, REMARKS_REPORTED),
    ...[runtime.package.rules?.advise?.(seen) ?? []].flat(),
    ...notes,
    ...(resumed.length > 0 ? [`Gave the new cases to ${resumed.join(", ")}.`] : []),
  ].join(" ");
  await noteStudy(runtime, outcome, [...new Set([...ids, ...resumed])]);
}
