import { jobHandlerFor, type Schedule } from "../core/job.ts";
import type { WorkDeps } from "./contracts/deps.ts";
import { outboxJob } from "./contracts/failures.ts";
import { pruneJob } from "./contracts/retention.ts";
import { NIGHTLY, SWEEP } from "./contracts/upkeep.ts";
import { noticeFailedJobs } from "./notices/actions.ts";
import { noticeLateNight } from "./notices/crons.ts";

const handle = jobHandlerFor<WorkDeps>();

export const schedule: Schedule<WorkDeps> = {
  jobs: [
    handle(pruneJob, ({ upkeep }, place) => upkeep.prune(place)),
    handle(outboxJob, (deps, object) =>
      deps
        .owing(object)
        .deliverOwed()
        .then(() => "done"),
    ),
  ],
  start: {
    "queue overdue jobs": ({ jobs }) => jobs.sweep({ restarted: true }),
    "queue overdue notices": ({ notices }) => notices.sweep(),
  },
  minutely: {
    "queue overdue jobs": ({ jobs }) => jobs.sweep({ restarted: false }),
    "queue overdue notices": ({ notices }) => notices.sweep(),
    "check that the nightly work runs": noticeLateNight,
    "record its firing": ({ crons }) => crons.recordFiring(SWEEP.cron, SWEEP.period_ms),
    "look for what needs a person": ({ upkeep }) => upkeep.announce(),
    "look for jobs that gave up": noticeFailedJobs,
  },
  nightly: {
    "record its firing": ({ crons }) => crons.recordFiring(NIGHTLY.cron, NIGHTLY.period_ms),
    "queue the pruning": ({ jobs }) => jobs.add([pruneJob()]),
  },
};
