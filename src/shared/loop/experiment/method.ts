import { sha256 } from "../../core/digest.ts";
import { isRefusal, Refusal } from "../../core/refusal.ts";
import type { Decision } from "../contracts/agent-state.ts";
import { experimentJob, OPEN_STATUSES, type Proposal } from "../contracts/proposal.ts";
import type { LoopRuntime } from "./state.ts";

const CHANGED = "The agent's model or evaluation has changed since it was tested";
/** Raised when what counts as evidence changes, so that no run or proof from before is used. */
const EVIDENCE_VERSION = 2;

/**
 * A digest of what runs and scores a task, the default model included. Evidence gathered under one says nothing about
 * another. Null while the model is not configured or Letta is down, which is no change of model.
 */
export async function methodOf(runtime: LoopRuntime): Promise<string | null> {
  const { profile } = runtime.package;
  const direct = profile.llm === "model" || profile.evaluation === "model_judge";
  const elsewhere = await runtime.llm.modelName?.().then(
    (name) => [name],
    () => null,
  );
  if ((direct && !runtime.hasModel) || elsewhere === null) return null;
  const choices = Object.entries(profile).sort(([a], [b]) => a.localeCompare(b));
  return sha256(JSON.stringify([EVIDENCE_VERSION, choices, direct && runtime.modelName, ...(elsewhere ?? [])]));
}

export const isStale = ({ status, experiment }: Proposal, method: string | null): boolean =>
  OPEN_STATUSES.includes(status) && method !== null && experiment.method !== null && experiment.method !== method;

/** A second look at the holdout costs a second try, and a proposal has only one, so the edit is filed anew. */
export async function fileAgain({ persistence: { state } }: LoopRuntime, proposal: Proposal): Promise<void> {
  const { id, agent, baseline_id, commands, reason, created_by } = proposal;
  try {
    await state.reject({ proposal_id: id, actor: "experiment", reason: `${CHANGED}. It is filed again.` });
    await state.file({ agent, baseline_id, commands, reason, actor: created_by });
  } catch (error) {
    // A person decided it, or another revision became active, in the meantime.
    if (!isRefusal(error)) throw error;
  }
}

export async function approveIfCurrent(runtime: LoopRuntime, decision: Decision): Promise<void> {
  const { proposals, jobs, state } = runtime.persistence;
  const proposal = await proposals.get(decision.proposal_id);
  if (!proposal || !isStale(proposal, await methodOf(runtime))) return state.approve(decision);
  await jobs.add([experimentJob(proposal.agent, proposal.id)]);
  throw new Refusal(409, `${CHANGED}, so its edit is being tested again. See the agent's proposals.`);
}
