import type { Study } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { Command, Draft } from "../contracts/command.ts";
import type { Proposal } from "../contracts/proposal.ts";
import { isRefusal } from "../contracts/refusal.ts";
import type { Revision } from "../contracts/wrapper.ts";
import { sizeOf, stampOf } from "./cases.ts";
import type { LoopRuntime } from "./experiment-state.ts";
import { runTasks } from "./kernel.ts";
import { LEAST_PROOF } from "./sign-test.ts";
import { counted } from "./wording.ts";

export const PROPOSER = "proposer";
const MAX_STUDIED_CASES = 300;
const CASES_PER_BATCH = 100;
const PROPOSALS_RECALLED = 200;

const ideaOf = (commands: Command[]): string => String(commands.map((command) => JSON.stringify(command)).sort());

/** Whether the proposer should be told not to bring this one again. */
function staysRejected({ created_by, gates, approvals, experiment }: Proposal, trainSize: number): boolean {
  const blocked = gates.filter((gate) => !gate.passed).map((gate) => gate.name);
  // A person's unsafe commands may quote a holdout case, which the proposer must never see.
  if (created_by !== PROPOSER && blocked.includes("safety")) return false;
  const { wins, losses, ties } = experiment.train;
  const onlyDidNothing = losses === 0 && wins === 0 && String(blocked) === "usefulness" && approvals.length === 0;
  // An idea that no case called for may be just what newer cases need.
  return !onlyDidNothing || trainSize <= ties;
}

async function runTrain(runtime: LoopRuntime, revision: Revision, heads: CaseHead[]): Promise<Omit<Study, "rejected">> {
  const { package: agent, persistence, evaluation } = runtime;
  const world = await agent.frozenWorld();
  const ids = heads.flatMap((head) => (head.split === "train" ? head.id : [])).slice(-MAX_STUDIED_CASES);
  const runs: Study["runs"] = [];
  for (let start = 0; start < ids.length; start += CASES_PER_BATCH) {
    const cases = await persistence.cases.get(agent.name, ids.slice(start, start + CASES_PER_BATCH));
    const tasks = cases.map(({ id, input, expected }) => ({ subject: id, input, expected }));
    const traces = await runTasks(runtime, { revision, mode: "experiment", world, tasks });
    for (const [index, labelled] of cases.entries()) {
      const trace = traces[index];
      if (trace) runs.push({ case: labelled, trace, score: evaluation.score(trace.output, labelled.expected) });
    }
  }
  return { wrapper: revision.wrapper, world, runs: runs.reverse() };
}

/** Gives the new cases to proposals that lack proof, and wakes any experiment whose job gave up. */
async function resumeOpen(runtime: LoopRuntime, heads: CaseHead[], favoured: string[]): Promise<string[]> {
  const { proposals, state } = runtime.persistence;
  const statuses: Proposal["status"][] = ["inconclusive", "testing"];
  const { items } = await proposals.list(runtime.package.name, { limit: PROPOSALS_RECALLED, statuses });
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

/** Runs the active wrapper afresh on train, files what the proposer makes of it, and notes the outcome. */
export async function study(runtime: LoopRuntime): Promise<"again" | "done"> {
  const { package: agent, persistence, clock } = runtime;
  const revision = await persistence.activeRevision();
  const heads = await persistence.cases.heads(agent.name);
  const statuses: Proposal["status"][] = ["rejected", "rolled_back"];
  const closed = await persistence.proposals.list(agent.name, { limit: PROPOSALS_RECALLED, statuses });
  const trainSize = sizeOf(heads, "train");
  const rejected = closed.items.filter((old) => staysRejected(old, trainSize)).map((old) => old.commands);

  const seen = await runTrain(runtime, revision, heads);
  const drafts = seen.runs.length > 0 ? await agent.propose({ ...seen, rejected }) : [];
  if ((await persistence.activeRevision()).id !== revision.id) return "again";
  const known = new Set(rejected.map(ideaOf));
  const fresh = drafts.filter((draft) => !known.has(ideaOf(draft.commands)));
  const { ids, notes } = await fileDrafts(runtime, revision.id, fresh);
  const resumed = await resumeOpen(runtime, heads, ids);

  const failures = seen.runs.filter(({ score }) => score.right < score.labelled).length;
  const outcome = [
    seen.runs.length === 0
      ? "There are no train cases to study yet; corrections make them."
      : `${failures === 0 ? "No failures" : counted(failures, "failure")} among ${counted(seen.runs.length, "train case")}.`,
    ...(failures > 0 && fresh.length === 0 ? ["The proposer found no new edit that would fix any."] : []),
    ...[agent.advise?.({ ...seen, rejected }) ?? []].flat(),
    ...notes,
    ...(resumed.length > 0 ? [`Gave the new cases to ${resumed.join(", ")}.`] : []),
  ].join(" ");
  const proposal_ids = [...new Set([...ids, ...resumed])];
  await persistence.proposals.noteStudy(agent.name, { at: clock.now().toISOString(), outcome, proposal_ids });
  return "done";
}
