import { jobHandlerFor, type Schedule } from "../../core/job.ts";
import { MAZDA } from "../../documents/contracts/reading.ts";
import { trainerJob } from "../../loop/contracts/reviews.ts";
import type { TrainerDeps } from "./contracts/deps.ts";
import { advanceReviews, wakeTrainer } from "./review.ts";

const handle = jobHandlerFor<TrainerDeps>();

export const schedule: Schedule<TrainerDeps> = {
  jobs: [handle(trainerJob, async (deps, _, attempts) => advanceReviews(deps, await deps.runtimeOf(MAZDA), attempts))],
  start: { "wake the Trainer": wakeTrainer },
  minutely: { "wake the Trainer": wakeTrainer },
  nightly: { "queue the Trainer": ({ jobs }) => jobs.add([trainerJob()]) },
};
