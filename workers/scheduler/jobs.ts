import type { App } from "../../src/shared/app.ts";
import { interruptionOf } from "../../src/shared/core/outage.ts";
import { messageOf } from "../../src/shared/core/refusal.ts";
import { SCHEDULES } from "../../src/shared/schedules.ts";
import { MAX_ATTEMPTS } from "../../src/shared/work/contracts/lease.ts";

const handlers = new Map(SCHEDULES.flatMap(({ jobs }) => jobs.map(({ kind, run }) => [kind, run] as const)));

/** Advances a job by one recorded step. */
export async function runJob(services: App, id: string): Promise<void> {
  const job = await services.jobs.claim(id);
  if (!job) return;
  try {
    // A step that kills its Worker never reaches the catch below, and would otherwise be tried for ever.
    if (job.attempts > MAX_ATTEMPTS) throw new Error("It was interrupted each time that it ran.");
    const handler = handlers.get(job.kind);
    if (!handler) throw new Error(`No job is called ${job.kind}.`);
    await services.jobs.settle(job, await handler(services, job.payload, job.attempts));
  } catch (error) {
    const down = interruptionOf(error);
    if (down) return services.jobs.settle(job, { wait_seconds: down.retry_after_seconds, reason: down.reason });
    console.error(`Job ${job.id} failed.`, error);
    await services.jobs.fail(job, messageOf(error));
  }
}
