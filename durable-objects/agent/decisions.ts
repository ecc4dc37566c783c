import { count, eq, inArray } from "drizzle-orm";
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
import { barOf } from "../../src/shared/loop/experiment/tries.ts";
import { applyCommands, wrapperFingerprint } from "../../src/shared/loop/propose/commands.ts";
import { leastProof } from "../../src/shared/loop/sign-test.ts";
import * as revisions from "./revisions.ts";
import { proposals, type Store } from "./tables.ts";
import { audit, changeStatus, type Transaction } from "./transaction.ts";

const EXPERIMENT = "experiment";

type Grounds = Pick<Withdrawal, "reason" | "evidence">;

type Candidate = typeof proposals.$inferSelect;

export function candidateOf({ db }: Store, id: string): Candidate {
  const [candidate] = db.select().from(proposals).where(eq(proposals.id, id)).all();
  if (!candidate) throw new Refusal(404, `There is no proposal ${id}.`);
  return candidate;
}

const openCandidates = ({ db }: Store): Candidate[] =>
  db.select().from(proposals).where(inArray(proposals.status, OPEN_STATUSES)).all();

export const unprovenTries = ({ db }: Store): number =>
  db
    .select({ tries: count(proposals.try_number) })
    .from(proposals)
    .get()?.tries ?? 0;

function activeBaseline(transaction: Transaction, baselineId: string): Revision {
  const active = revisions.activeId(transaction);
  if (baselineId === active) return revisions.get(transaction, baselineId);
  throw new Refusal(409, `It was written for ${baselineId}, and ${active} is active now. File it again.`);
}

function recordDecision({ news, clock }: Transaction, decision: Approval["decision"], given: Decision): void {
  news.approvals.push({ id: clock.newId("approval"), at: clock.now().toISOString(), decision, ...given });
}

export function supersedeOpen(
  transaction: Transaction,
  actor: string,
  status_reason: string,
  only = OPEN_STATUSES,
): void {
  for (const { id } of openCandidates(transaction).filter(({ status }) => only.includes(status))) {
    changeStatus(transaction, actor, { id, status: "superseded", status_reason });
  }
}

/** Every open proposal was tested against the revision that is leaving, so its evidence no longer holds. */
function activate(transaction: Transaction, action: string, request: Rollback, grounds?: Partial<Grounds>): void {
  const { news } = transaction;
  const { agent, revision_id, actor } = request;
  const snapshot_id = revisions.activeId(transaction);
  revisions.activate(transaction, revision_id);
  supersedeOpen(transaction, actor, `It was tested against ${snapshot_id}, and then ${revision_id} became active.`);
  audit(transaction, { actor, action, subject: agent, detail: { revision_id, snapshot_id, ...grounds } });
  news.jobs.push(watchJob(agent), activatedJob(agent));
}

export function file(transaction: Transaction, { actor, ...filing }: Filing): { id: string; created: boolean } {
  const { db, clock, news } = transaction;
  const { agent, baseline_id, commands, reason } = filing;
  const { wrapper, inverse } = applyCommands(activeBaseline(transaction, baseline_id).wrapper, commands);
  const twin = openCandidates(transaction).find(
    (other) => wrapperFingerprint(other.wrapper) === wrapperFingerprint(wrapper),
  );
  if (twin) return { id: twin.id, created: false };

  const id = clock.newId("prop");
  db.insert(proposals).values({ id, agent, baseline_id, wrapper, status: "testing", try_spent: false }).run();
  const origin = { created_by: actor, created_at: clock.now().toISOString() };
  const state = { status: "testing" as const, status_reason: null, revision_id: null, unproven: false };
  news.filed.push({ id, ...filing, inverse, ...origin, ...state });
  audit(transaction, { actor, action: "proposal.filed", subject: id, detail: { agent, baseline_id, reason } });
  news.jobs.push(experimentJob(agent, id));
  return { id, created: true };
}

export function resume(transaction: Transaction, id: string): void {
  const { agent, status } = candidateOf(transaction, id);
  if (status === "inconclusive") changeStatus(transaction, EXPERIMENT, { id, status: "testing", status_reason: null });
  if (status === "inconclusive" || status === "testing") transaction.news.jobs.push(experimentJob(agent, id));
}

export function spendTry(transaction: Transaction, id: string, holdoutSize: number, margin: number): number | null {
  const { try_spent, try_number: held, status } = candidateOf(transaction, id);
  // A try from before tries were numbered had the first one's share.
  if (try_spent) return held ?? 1;
  const try_number = unprovenTries(transaction) + 1;
  const bar = barOf(try_number, margin);
  if (status !== "testing" || holdoutSize < leastProof(bar)) return null;
  transaction.db.update(proposals).set({ try_spent: true, try_number }).where(eq(proposals.id, id)).run();
  const detail = { try_number, holdout_size: holdoutSize, ...bar };
  audit(transaction, { actor: EXPERIMENT, action: "holdout.try_spent", subject: id, detail });
  return try_number;
}

/** An experiment that ends after its proposal was rejected or superseded must not bring it back. */
export function conclude(transaction: Transaction, id: string, { status, reason }: Finding): void {
  if (candidateOf(transaction, id).status !== "testing") return;
  if (status === "awaiting_approval")
    transaction.db.update(proposals).set({ try_number: null }).where(eq(proposals.id, id)).run();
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
  const candidate = candidateOf(transaction, id);
  const refusal = whyNotApprove(candidate, reason);
  if (refusal) throw new Refusal(409, refusal);
  const baseline = activeBaseline(transaction, candidate.baseline_id);
  const unproven = candidate.status === "inconclusive";
  const origin = { proposal_id: id, unproven, created_by: actor, created_at: transaction.clock.now().toISOString() };
  const revision_id = revisions.add(transaction, baseline, candidate.wrapper, origin);
  const status_reason = unproven ? `Approved by ${actor} without proof: ${reason}` : `Approved by ${actor}.`;
  changeStatus(transaction, actor, { id, status: "active", status_reason, revision_id, unproven });
  recordDecision(transaction, "approved", decision);
  activate(transaction, "revision.activated", { agent: candidate.agent, revision_id, actor });
  revisions.beginProbation(transaction);
}

export function reject(transaction: Transaction, decision: Decision): void {
  const { proposal_id: id, actor, reason } = decision;
  const { status } = candidateOf(transaction, id);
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
  const { revision_id, actor } = request;
  const target = revisions.get(transaction, revision_id);
  const leaving = revisions.activeId(transaction) ?? revision_id;
  if (leaving === revision_id) return target;
  const before = revisions.lineage(transaction, leaving);
  const after = revisions.lineage(transaction, revision_id);
  const reason = grounds?.reason ?? null;
  const status_reason = `${actor} made ${revision_id} active again.${reason ? ` ${reason}` : ""}`;
  for (const id of before.symmetricDifference(after)) {
    changeStatus(transaction, actor, { id, status: after.has(id) ? "active" : "rolled_back", status_reason });
    recordDecision(transaction, after.has(id) ? "restored" : "rolled_back", { proposal_id: id, actor, reason });
  }
  activate(transaction, "revision.rolled_back", request, grounds);
  return target;
}

export function adopt(transaction: Transaction, { agent, source, wrapper, has_run, actor }: Adoption): Revision {
  const { db, clock } = transaction;
  const newest = revisions.list(transaction).at(-1);
  // An adoption that was cut short is asked for again.
  if (
    newest?.active &&
    JSON.stringify(revisions.get(transaction, newest.revision_id).wrapper) === JSON.stringify(wrapper)
  ) {
    return revisions.get(transaction, newest.revision_id);
  }
  const used =
    has_run || db.select().from(proposals).limit(1).all().length > 0 || revisions.list(transaction).length > 1;
  const active = used ? revisions.activeId(transaction) : null;
  if (!active) revisions.clear(transaction);
  const origin = { proposal_id: null, unproven: false, created_by: actor, created_at: clock.now().toISOString() };
  const revision_id = revisions.add(transaction, active ? revisions.get(transaction, active) : null, wrapper, origin);
  activate(transaction, "revision.adopted", { agent, revision_id, actor }, { reason: `Taken from ${source}.` });
  return revisions.get(transaction, revision_id);
}

export function withdraw(transaction: Transaction, withdrawal: Withdrawal): boolean {
  const { agent, revision_id, ...grounds } = withdrawal;
  const active = revisions.probation(transaction);
  if (active?.revision_id !== revision_id || !active.parent_id) return false;
  const { parent_id: restored_id, proposal_id } = active;
  rollback(transaction, { agent, revision_id: restored_id, actor: MONITOR }, grounds);
  transaction.news.jobs.push(withdrawnJob({ ...withdrawal, restored_id, proposal_id }));
  return true;
}
