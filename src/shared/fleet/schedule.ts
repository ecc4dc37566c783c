import { jobHandlerFor, type Schedule } from "../core/job.ts";
import { advanceRounds, queueRounds } from "./check.ts";
import type { FleetDeps } from "./contracts/deps.ts";
import { fleetCheckJob, pushJob } from "./contracts/fleet.ts";
import { advancePush } from "./push.ts";

const handle = jobHandlerFor<FleetDeps>();

export const schedule: Schedule<FleetDeps> = {
  jobs: [
    handle(fleetCheckJob, (deps) => advanceRounds(deps)),
    handle(pushJob, async (deps, { agent }) => advancePush(deps, (await deps.runtimeOf(agent)).package)),
  ],
  minutely: { "queue the fleet's check": (deps) => queueRounds(deps) },
  nightly: { "queue the fleet's check": (deps) => queueRounds(deps, { always: true }) },
};
