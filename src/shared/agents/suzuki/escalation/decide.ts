import { Refusal } from "../../../core/refusal.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import {
  type Escalation,
  type EscalationChange,
  type EscalationDetail,
  type HuntOrder,
  huntIdOf,
} from "../contracts/escalation.ts";
import { withLessonStanding } from "../lessons.ts";
import { tidyPath } from "./identity.ts";
import { REDACTED, redact, redactRecord } from "./redact.ts";
import { closeHuntNotice, hasBegun, huntable, noticeEscalations, setGoing } from "./standing.ts";

async function escalationOf({ escalations }: SuzukiDeps, id: string): Promise<Escalation> {
  const escalation = await escalations.get(id);
  if (!escalation) throw new Refusal(404, `There is no escalation ${id}. GET /v1/escalations lists them.`);
  return escalation;
}

export async function showEscalation(evidence: SuzukiDeps, id: string): Promise<EscalationDetail> {
  const [escalation, stored] = await Promise.all([escalationOf(evidence, id), evidence.escalations.hunts(id)]);
  const hunts = await Promise.all(stored.map((hunt) => withLessonStanding(hunt, evidence.proposals)));
  const latest = hunts.find((hunt) => hunt.id === huntIdOf(escalation));
  const { stages = [], report = null, refactor = [], diff = null, result = null } = latest ?? {};
  return { ...escalation, stages, report, refactor, diff, result, earlier: hunts.filter((hunt) => hunt !== latest) };
}

// What a person decides about an escalation.

interface Decider {
  services: SuzukiDeps;
  actor: string;
}

async function decide(
  { services, actor }: Decider,
  stored: Escalation,
  action: string,
  change: EscalationChange,
): Promise<Escalation> {
  const changed = await services.escalations.change(stored, change);
  if (!changed) {
    const double = change.repo_path ? ", or another escalation has this bug_id and repository" : "";
    throw new Refusal(409, `It has changed meanwhile${double}. Nothing was done.`);
  }
  const [id, at] = [services.newId("audit"), services.now().toISOString()];
  await services.audit.add([{ id, at, actor, action: `escalation.${action}`, subject: stored.id, detail: change }]);
  await setGoing(services, changed);
  await closeHuntNotice(services, stored.id);
  await noticeEscalations(services);
  return changed;
}

export async function approveCommand(by: Decider, id: string, command: string): Promise<Escalation> {
  const stored = await escalationOf(by.services, id);
  if (command !== stored.metadata.failing_command) {
    throw new Refusal(409, "That is not this escalation's failing_command. Read it again, and send it exactly.");
  }
  if (command.includes(REDACTED)) {
    throw new Refusal(409, "A secret was taken out of this command, so it cannot run. Hunt it with another.");
  }
  if (command === stored.approved_command) return stored;
  if (!["needs_approval", "waiting", "queued"].includes(stored.status)) {
    throw new Refusal(409, `Its status is ${stored.status}, so no command waits for approval.`);
  }
  const standing = await huntable(by.services, stored.repo_path);
  return decide(by, stored, "approved", { ...standing, approved_command: command });
}

export async function dismissEscalation(by: Decider, id: string, why?: string): Promise<Escalation> {
  const stored = await escalationOf(by.services, id);
  if (stored.status === "dismissed") return stored;
  const reason = `${by.actor} dismissed it${why ? `: ${redact(why)}` : "."}`;
  return decide(by, stored, "dismissed", { status: "dismissed", reason });
}

/** Also for a defect that a person fixed without Suzuki. */
export async function markMerged(by: Decider, id: string): Promise<Escalation> {
  const stored = await escalationOf(by.services, id);
  if (stored.status === "merged") return stored;
  if (stored.outcome !== "C") throw new Refusal(409, "It is not outcome C, so there is no fix to merge.");
  return decide(by, stored, "merged", { status: "merged", reason: `${by.actor} says that the fix is merged.` });
}

export async function orderHunt(by: Decider, id: string, order: HuntOrder): Promise<Escalation> {
  const stored = await escalationOf(by.services, id);
  if (stored.status === "running")
    throw new Refusal(409, "It is being hunted now. Wait for that, or dismiss it first.");
  const repo_path = tidyPath(order.repo_path && redact(order.repo_path)) ?? stored.repo_path;
  if (!repo_path) throw new Refusal(422, "It names no repository. Give repo_path.");
  const metadata = { ...stored.metadata, ...redactRecord(order.metadata ?? {}) };
  // A hunt that is just starting has stored nothing yet, and must not go on with the old fields.
  const isFresh = ["recorded", "returned", "needs_review"].includes(stored.status);
  const isApproved = metadata.failing_command === stored.approved_command && repo_path === stored.repo_path;
  return decide(by, stored, "hunt_ordered", {
    ...(await huntable(by.services, repo_path)),
    ...{ repo_path, metadata },
    bug_description: order.bug_description ? redact(order.bug_description) : stored.bug_description,
    approved_command: isApproved ? stored.approved_command : null,
    round: stored.round + (isFresh && !(await hasBegun(by.services, stored)) ? 0 : 1),
  });
}
