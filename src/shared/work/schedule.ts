import type { App } from "../app.ts";
import { jobHandlerFor, type Schedule } from "../core/job.ts";
import { outboxJob } from "./contracts/failures.ts";
import { pruneJob } from "./contracts/retention.ts";
import { NIGHTLY, noticeLateNight, SWEEP } from "./notices/crons.ts";
import { noticeDocuments, noticeFailedJobs } from "./notices/standing.ts";
import { advancePruning } from "./retention.ts";

const handle = jobHandlerFor<App>();

export const schedule: Schedule<App> = {
  jobs: [
    handle(pruneJob, advancePruning),
    handle(outboxJob, async (deps, { object, name }) => {
      await deps[object](name).deliverOwed();
      return "done";
    }),
  ],
  start: {
    "queue overdue jobs": ({ jobs }) => jobs.sweep({ restarted: true }),
    "queue overdue notices": ({ notices }) => notices.sweep(),
  },
  minutely: {
    "queue overdue jobs": ({ jobs }) => jobs.sweep({ restarted: false }),
    "queue overdue notices": ({ notices }) => notices.sweep(),
    "check that the nightly work runs": noticeLateNight,
    "record its firing": ({ upkeep }) => upkeep.recordFiring(SWEEP.cron, SWEEP.period_ms),
    "look for documents that need a person": noticeDocuments,
    "look for jobs that gave up": noticeFailedJobs,
  },
  nightly: {
    "record its firing": ({ upkeep }) => upkeep.recordFiring(NIGHTLY.cron, NIGHTLY.period_ms),
    "queue the pruning": ({ jobs }) => jobs.add([pruneJob()]),
  },
};
