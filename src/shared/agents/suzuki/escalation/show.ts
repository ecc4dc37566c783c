import { Refusal } from "../../../core/refusal.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import { type Escalation, type EscalationDetail, huntIdOf } from "../contracts/escalation.ts";
import { withLessonStanding } from "../lesson-standing.ts";

export async function escalationOf({ escalations }: SuzukiDeps, id: string): Promise<Escalation> {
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
