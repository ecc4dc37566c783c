import { jobHandlerFor, type Schedule } from "../core/job.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { advanceAudit, auditJob } from "./imports.ts";
import { keepVoided, voidJob } from "./refile.ts";

const handle = jobHandlerFor<DocumentsDeps>();

export const schedule: Schedule<DocumentsDeps> = {
  jobs: [handle(auditJob, advanceAudit), handle(voidJob, keepVoided)],
  start: { "queue overdue documents": ({ documents }) => documents.sweep({ restarted: true }) },
  minutely: { "queue overdue documents": ({ documents }) => documents.sweep({ restarted: false }) },
  nightly: { "queue the audits": async ({ jobs, documents }) => jobs.add((await documents.entities()).map(auditJob)) },
};
