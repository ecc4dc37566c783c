import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Adoption, Decision, Filing, Rollback } from "../../src/shared/loop/contracts/agent-state.ts";
import {
  type Approval,
  activatedJob,
  experimentJob,
  type Finding,
  OPEN_STATUSES,
} from "../../src/shared/loop/contracts/proposal.ts";
import { MONITOR, type Withdrawal, watchJob, withdrawnJob } from "../../src/shared/loop/contracts/watch.ts";
import type { Revision } from "../../src/shared/loop/contracts/wrapper.ts";
import { applyCommands, wrapperFingerprint } from "../../src/shared/loop/propose/commands.ts";
import type { Candidate } from "./proposals.ts";
import { audit, changeStatus, type Transaction } from "./transaction.ts";

const EXPERIMENT = "experiment";

type Grounds = Pick<Withdrawal, "reason" | "evidence">;

function activeBaseline({ revisions }: Transaction, baselineId: string): Revision {
  const active = revisions.activeId();
  if (baselineId === active) return revisions.get(baselineId);
  throw new Refusal(409, `It was written for ${baselineId}, and ${active} is active now. File it again.`);
}

function recordDecision({ news, clock }: Transaction, decision: Approval["decision"], given: Decision): void {
  news.approvals.push({ id: clock.newId("approval"), at: clock.now().toISOString(), decision, ...given });
}

export function supersedeOpen(transaction: Transaction, actor: string, status_reason: string): void {
  for (const { id } of transaction.candidates.open()) {
    changeStatus(transaction, actor, { id, status: "superseded", status_reason });
  }
}

/** Every open proposal was tested against the revision that is leaving, so its evidence no longer holds. */
function activate(transaction: Transaction, action: string, request: Rollback, grounds?: Partial<Grounds>): void {
  const { revisions, news } = transaction;
  const { agent, revision_id, actor } = request;
  const snapshot_id = revisions.activeId();
  revisions.activate(revision_id);
  supersedeOpen(transaction, actor, `It was tested against ${snapshot_id}, and then ${revision_id} became active.`);
  audit(transaction, { actor, action, subject: agent, detail: { revision_id, snapshot_id, ...grounds } });
  news.jobs.push(watchJob(agent), activatedJob(agent));
}

export function file(transaction: Transaction, { actor, ...filing }: Filing): { id: string; created: boolean } {
  const { candidates, clock, news } = transaction;
  const { agent, baseline_id, commands, reason } = filing;
  const { wrapper, inverse } = applyCommands(activeBaseline(transaction, baseline_id).wrapper, commands);
  const twin = candidates.open().find((other) => wrapperFingerprint(other.wrapper) === wrapperFingerprint(wrapper));
  if (twin) return { id: twin.id, created: false };

  const id = clock.newId("prop");
  candidates.add({ id, agent, baseline_id, wrapper });
  const origin = { created_by: actor, created_at: clock.now().toISOString() };
  const state = { status: "testing" as const, status_reason: null, revision_id: null, unproven: false };
  news.filed.push({ id, ...filing, inverse, ...origin, ...state });
  audit(transaction, { actor, action: "proposal.filed", subject: id, detail: { agent, baseline_id, reason } });
  news.jobs.push(experimentJob(agent, id));
  return { id, created: true };
}

export function resume(transaction: Transaction, id: string): void {
  const { agent, status } = transaction.candidates.get(id);
  if (status === "inconclusive") changeStatus(transaction, EXPERIMENT, { id, status: "testing", status_reason: null });
  if (status === "inconclusive" || status === "testing") transaction.news.jobs.push(experimentJob(agent, id));
}

/** An experiment that ends after its proposal was rejected or superseded must not bring it back. */
export function conclude(transaction: Transaction, id: string, { status, reason }: Finding): void {
  if (transaction.candidates.get(id).status !== "testing") return;
  changeStatus(transaction, EXPERIMENT, { id, status, status_reason: reason });
}

function whyNotApprove({ id, status }: Candidate, reason: string | null): string | null {
  if (status === "awaiting_approval" || (status === "inconclusive" && reason)) return null;
  return status === "inconclusive"
    ? `Proposal ${id} is inconclusive. Give it more cases, or approve it with an unproven_reason.`
    : `Proposal ${id} is ${status.replace("_", " ")}, so it cannot be approved.`;
}

export function approve(transaction: Transaction, decision: Decision): void {
  const { proposal_id: id, actor, reason } = decision;
  const candidate = transaction.candidates.get(id);
  const refusal = whyNotApprove(candidate, reason);
  if (refusal) throw new Refusal(409, refusal);
  const baseline = activeBaseline(transaction, candidate.baseline_id);
  const unproven = candidate.status === "inconclusive";
  const origin = { proposal_id: id, unproven, created_by: actor, created_at: transaction.clock.now().toISOString() };
  const revision_id = transaction.revisions.add(baseline, candidate.wrapper, origin);
  const status_reason = unproven ? `Approved by ${actor} without proof: ${reason}` : `Approved by ${actor}.`;
  changeStatus(transaction, actor, { id, status: "active", status_reason, revision_id, unproven });
  recordDecision(transaction, "approved", decision);
  activate(transaction, "revision.activated", { agent: candidate.agent, revision_id, actor });
  transaction.revisions.beginProbation();
}

export function reject(transaction: Transaction, decision: Decision): void {
  const { proposal_id: id, actor, reason } = decision;
  const { status } = transaction.candidates.get(id);
  if (!OPEN_STATUSES.includes(status)) {
    const advice = status === "active" ? " Roll it back instead." : "";
    throw new Refusal(409, `Proposal ${id} is already ${status.replace("_", " ")}.${advice}`);
  }
  const status_reason = reason ? `Rejected by ${actor}: ${reason}` : `Rejected by ${actor}.`;
  changeStatus(transaction, actor, { id, status: "rejected", status_reason });
  recordDecision(transaction, "rejected", decision);
}

/** A proposal is active exactly while its commands are part of the active revision. */
export function rollback(transaction: Transaction, request: Rollback, grounds?: Grounds): Revision {
  const { revisions } = transaction;
  const { revision_id, actor } = request;
  const target = revisions.get(revision_id);
  const leaving = revisions.activeId() ?? revision_id;
  if (leaving === revision_id) return target;
  const before = new Set(revisions.lineage(leaving));
  const after = new Set(revisions.lineage(revision_id));
  const reason = grounds?.reason ?? null;
  const status_reason = `${actor} made ${revision_id} active again.${reason ? ` ${reason}` : ""}`;
  for (const id of before.symmetricDifference(after)) {
    changeStatus(transaction, actor, { id, status: after.has(id) ? "active" : "rolled_back", status_reason });
    recordDecision(transaction, after.has(id) ? "restored" : "rolled_back", { proposal_id: id, actor, reason });
  }
  activate(transaction, "revision.rolled_back", request, grounds);
  return target;
}

export function adopt(transaction: Transaction, { agent, letta_id, wrapper, has_run, actor }: Adoption): Revision {
  const { revisions, candidates, clock } = transaction;
  const newest = revisions.list().at(-1);
  // An adoption that was cut short is asked for again.
  if (newest?.active && JSON.stringify(revisions.get(newest.revision_id).wrapper) === JSON.stringify(wrapper)) {
    return revisions.get(newest.revision_id);
  }
  const used = has_run || candidates.any() || revisions.list().length > 1;
  const active = used ? revisions.activeId() : null;
  if (!active) revisions.clear();
  const origin = { proposal_id: null, unproven: false, created_by: actor, created_at: clock.now().toISOString() };
  const revision_id = revisions.add(active ? revisions.get(active) : null, wrapper, origin);
  activate(transaction, "revision.adopted", { agent, revision_id, actor }, { reason: `Taken from ${letta_id}.` });
  return revisions.get(revision_id);
}

export function withdraw(transaction: Transaction, withdrawal: Withdrawal): boolean {
  const { agent, revision_id, ...grounds } = withdrawal;
  const active = transaction.revisions.probation();
  if (active?.revision_id !== revision_id || !active.parent_id) return false;
  const { parent_id: restored_id, proposal_id } = active;
  rollback(transaction, { agent, revision_id: restored_id, actor: MONITOR }, grounds);
  transaction.news.jobs.push(withdrawnJob({ ...withdrawal, restored_id, proposal_id }));
  return true;
}
