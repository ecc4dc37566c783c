import { type JobStep, MAX_ATTEMPTS } from "../../src/shared/contracts/jobs.ts";
import { messageOf } from "../../src/shared/contracts/refusal.ts";
import type { Services } from "../../src/shared/contracts/services.ts";

type Handler = (services: Services, payload: unknown) => Promise<JobStep>;

const handlers: Record<string, Handler> = {};

/** Advances a job by one recorded step. */
export async function runJob(services: Services, id: string): Promise<void> {
  const job = await services.jobs.claim(id);
  if (!job) return;
  try {
    // A step that kills its Worker never reaches the catch below, and would otherwise be tried for ever.
    if (job.attempts > MAX_ATTEMPTS) throw new Error("It was interrupted each time that it ran.");
    const handler = handlers[job.kind];
    if (!handler) throw new Error(`No job is called ${job.kind}.`);
    await services.jobs.settle(job, await handler(services, job.payload));
  } catch (error) {
    console.error(`Job ${job.id} failed.`, error);
    await services.jobs.fail(job, messageOf(error));
  }
}
