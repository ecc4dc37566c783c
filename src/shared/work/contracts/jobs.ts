import { z } from "zod";
import type { Job, JobStep } from "../../core/job.ts";
import type { Page, PageQuery } from "../../core/page.ts";

export const JobStatus = z.enum(["queued", "running", "failed"]);
export type JobStatus = z.infer<typeof JobStatus>;

export const JobRecord = z
  .object({
    id: z.string(),
    kind: z.string(),
    status: JobStatus,
    reason: z.string().nullable().describe("Why it waits, or why it gave up"),
    attempts: z.int(),
  })
  .meta({ id: "Job" });
export type JobRecord = z.infer<typeof JobRecord>;

export interface Lease {
  token: string;
  attempts: number;
}

export interface Jobs {
  add(jobs: Job[]): Promise<void>;
  /** Like `add`, but one that is waiting, or has failed, is left so. For a job that is asked for very often. */
  nudge(job: Job): Promise<void>;
  /** Replaces a job's payload, so that its next step starts from there. */
  amend(job: Job): Promise<void>;
  claim(id: string): Promise<(Job & Lease) | null>;
  settle(job: Job & Lease, step: JobStep): Promise<void>;
  /** Retries with backoff; after the last attempt the job stays, as failed, with its reason. */
  fail(job: Job & Lease, reason: string): Promise<void>;
  sweep(options: { restarted: boolean }): Promise<void>;
  /** Delivers an agent's waiting jobs now. One that still cannot go on waits again. */
  wake(agent: string): Promise<void>;
  /** Drops an agent's jobs, but for those that are running. Gives whether any is. */
  cancel(agent: string): Promise<boolean>;
  has(id: string): Promise<boolean>;
  /** Whether a running job has been added again, or woken, since its step began. */
  isCalledAgain(id: string): Promise<boolean>;
  pending(): Promise<number>;
  list(query: PageQuery & { status?: JobStatus }): Promise<Page<JobRecord>>;
  /** Queues a job again at once, with its attempts renewed if it gave up. False when there is none. */
  retry(id: string): Promise<boolean>;
}
