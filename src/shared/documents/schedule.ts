import { jobHandlerFor, type Schedule } from "../core/job.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";
import { advanceAudit, auditJob } from "./imports.ts";
import { askAboutPayees, payeesJob, queuePayees } from "./intake/payees.ts";
import { keepVoided, voidJob } from "./refile.ts";

const handle = jobHandlerFor<DocumentsDeps>();

export const schedule: Schedule<DocumentsDeps> = {
  jobs: [handle(auditJob, advanceAudit), handle(voidJob, keepVoided), handle(payeesJob, askAboutPayees)],
  start: {
    "queue overdue documents": ({ documents }) => documents.sweep({ restarted: true }),
    "queue the unknown payees": queuePayees,
  },
  minutely: { "queue overdue documents": ({ documents }) => documents.sweep({ restarted: false }) },
  nightly: {
    "queue the audits": async ({ jobs, documents }) => jobs.add((await documents.entities()).map(auditJob)),
    "queue the unknown payees": queuePayees,
  },
};
