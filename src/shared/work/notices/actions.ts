import { Refusal } from "../../core/refusal.ts";
import { oneLine } from "../../core/wording.ts";
import { audit } from "../contracts/audit.ts";
import type { WorkDeps } from "../contracts/deps.ts";
import { FAILURES_PAGE } from "../contracts/failures.ts";
import type { JobRecord } from "../contracts/jobs.ts";
import type { Notice, StandingNotice } from "../contracts/notices.ts";

const MOST_JOBS = 20;

export async function dismissNotice(deps: WorkDeps, id: string, actor: string): Promise<Notice> {
  const { notices } = deps;
  const notice = await notices.latest(id);
  if (!notice) throw new Refusal(404, `There is no notice ${id}.`);
  if (notice.closed_at) return notice;
  await notices.close([id]);
  await audit(deps, actor, "notice.dismissed", id, null);
  return (await notices.latest(id)) ?? notice;
}

/** It takes the place of the trial before it. */
export async function raiseTrial({ notices, newId }: WorkDeps): Promise<string> {
  const id = newId("trial");
  const detail = "Someone asked for it, to see that notices get through. Nothing is wrong.";
  await notices.stand("trial_", [{ id, kind: "upkeep", title: "A test notice", detail, path: "/", mark: 0 }]);
  return id;
}

const jobNotice = ({ id, reason }: JobRecord): StandingNotice => ({
  id: `job:${id}`,
  kind: "failed",
  title: `The job ${id} gave up`,
  detail: `${oneLine(reason ?? "")}\nOnce the cause is mended, retry it under Settings, Operations. Or run: mazda jobs --retry ${id}`,
  path: FAILURES_PAGE,
  mark: 0,
});

export async function noticeFailedJobs({ jobs, notices }: WorkDeps): Promise<void> {
  const { items } = await jobs.list({ status: "failed", limit: MOST_JOBS });
  await notices.stand("job:", items.map(jobNotice));
}

export async function retryJob(deps: WorkDeps, id: string): Promise<void> {
  if (!(await deps.jobs.retry(id))) throw new Refusal(404, `There is no job ${id}. It may be done.`);
  await noticeFailedJobs(deps);
}
