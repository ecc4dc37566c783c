import { jobHandlerFor, type Schedule } from "../../core/job.ts";
import type { SuzukiDeps } from "./contracts/deps.ts";
import { huntJob } from "./contracts/escalation.ts";
import { checkMerge, mergeJob, sweepEscalations } from "./escalation/file.ts";
import { advanceHunt } from "./hunt/live.ts";

const handle = jobHandlerFor<SuzukiDeps>();

export const schedule: Schedule<SuzukiDeps> = {
  jobs: [handle(huntJob, (deps, { escalation_id }) => advanceHunt(deps, escalation_id)), handle(mergeJob, checkMerge)],
  minutely: { "queue the escalations": sweepEscalations },
};
