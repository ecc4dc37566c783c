import type { Proposal, ProposalStatus, Proposals } from "../../loop/contracts/proposal.ts";
import type { Hunt, StageEnvelope } from "./contracts/hunt.ts";

export type Finding = Pick<StageEnvelope, "status" | "summary" | "artifacts">;

const DECISIONS: Record<ProposalStatus, string> = {
  testing: "is still being tested",
  inconclusive: "is inconclusive, and goes on collecting signs from later hunts",
  rejected: "was rejected",
  awaiting_approval: "awaits a person's approval",
  active: "was approved by a person, and is in use",
  superseded: "was overtaken by a later change",
  rolled_back: "was approved, and later rolled back",
};

/** The proposal is null until the evidence store has its copy. */
export function experimentFinding(proposal_id: string, proposal: Proposal | null): Finding {
  const gates = proposal?.gates ?? [];
  const artifacts = { proposal_id, gates };
  if (!proposal || proposal.status === "testing") {
    const wait = proposal?.experiment.waiting?.reason ?? "The hunt's result does not wait for it.";
    return { status: "running", summary: `Past hunts are being replayed with and without it. ${wait}`, artifacts };
  }
  if (gates.length === 0) return { status: "skipped", summary: "It was decided before its test ended.", artifacts };
  const rulings = gates.map(({ name, passed }) => `${name} ${passed ? "passed" : "not passed"}`).join(", ");
  const { cases_run } = proposal.experiment.progress;
  return { status: "passed", summary: `Past hunts replayed: ${cases_run}. Gates: ${rulings}.`, artifacts };
}

export function decisionFinding(proposal_id: string, proposal: Proposal | null): Finding {
  const proposal_status = proposal?.status ?? "testing";
  const testing = proposal_status === "testing";
  const reason = testing ? "Only a person can activate it." : (proposal?.status_reason ?? "");
  return {
    status: testing ? "running" : "passed",
    summary: `${proposal_id} ${DECISIONS[proposal_status]}. ${reason}`.trim(),
    artifacts: { proposal_id, proposal_status },
  };
}

/** An experiment can take days and a person longer, so these two stages are read from the proposal as it now stands. */
export async function withLessonStanding(hunt: Hunt, proposals: Proposals): Promise<Hunt> {
  const id = hunt.stages.find(({ stage }) => stage === "propose_improvement")?.artifacts.proposal_id;
  if (typeof id !== "string") return hunt;
  const proposal = await proposals.get(id);
  const findings: Partial<Record<StageEnvelope["stage"], Finding>> = {
    experiment_and_gate: experimentFinding(id, proposal),
    activate_or_reject: decisionFinding(id, proposal),
  };
  return { ...hunt, stages: hunt.stages.map((envelope) => ({ ...envelope, ...findings[envelope.stage] })) };
}
