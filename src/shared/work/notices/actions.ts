import { Refusal } from "../../core/refusal.ts";
import type { WorkDeps } from "../contracts/deps.ts";
import type { Notice } from "../contracts/notices.ts";
import { noticeFailedJobs } from "./standing.ts";

export async function dismissNotice(evidence: WorkDeps, id: string, actor: string): Promise<Notice> {
  const { notices, audit } = evidence;
  const notice = await notices.latest(id);
  if (!notice) throw new Refusal(404, `There is no notice ${id}.`);
  if (notice.closed_at) return notice;
  await notices.close([id]);
  const at = evidence.now().toISOString();
  await audit.add([{ id: evidence.newId("audit"), at, actor, action: "notice.dismissed", subject: id, detail: null }]);
  return (await notices.latest(id)) ?? notice;
}

/** It takes the place of the trial before it. */
export async function raiseTrial({ notices, newId }: WorkDeps): Promise<string> {
  const id = newId("trial");
  const detail = "Someone asked for it, to see that notices get through. Nothing is wrong.";
  await notices.stand("trial_", [{ id, kind: "upkeep", title: "A test notice", detail, path: "/", mark: 0 }]);
  return id;
}

export async function retryJob(evidence: WorkDeps, id: string): Promise<void> {
  if (!(await evidence.upkeep.retry(id))) throw new Refusal(404, `There is no job ${id}. It may be done.`);
  await noticeFailedJobs(evidence);
}
