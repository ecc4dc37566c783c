// The part of the composition root that only the scheduler loads: what every module does in the background.

import { schedule as manager } from "./agents/manager/schedule.ts";
import { schedule as suzuki } from "./agents/suzuki/schedule.ts";
import { schedule as trainer } from "./agents/trainer/schedule.ts";
import type { App } from "./app.ts";
import type { Schedule } from "./core/job.ts";
import { schedule as documents } from "./documents/schedule.ts";
import { schedule as fleet } from "./fleet/schedule.ts";
import { schedule as loop } from "./loop/schedule.ts";
import { schedule as quickbooks } from "./quickbooks/schedule.ts";
import { schedule as work } from "./work/schedule.ts";

export const SCHEDULES: Schedule<App>[] = [work, documents, manager, trainer, suzuki, loop, fleet, quickbooks];
