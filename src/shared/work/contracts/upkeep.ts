import { z } from "zod";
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

/** Documents of every entity that are in one plight. */
export interface Pile {
  count: number;
  /** `seq` rises with each upload. */
  newest: { seq: number; id: string; name: string; reason: string | null } | null;
}

export interface Backlog {
  held: Pile;
  /** Not those that a person voided. */
  failed: Pile;
  /** Queued, with a reason: they wait for a service or for configuration. */
  waiting: Pile;
  /** Of those, the ones whose executor is down or not configured. */
  no_executor: Pile;
}

export interface Firing {
  cron: string;
  last_at: number;
  /** Since the last digest. */
  missed: number;
}

export const CronState = z
  .object({
    name: z.string(),
    cron: z.string(),
    last_at: z.iso.datetime().nullable().describe("Null until it first fires"),
    late: z.boolean(),
  })
  .meta({ id: "Cron" });
export type CronState = z.infer<typeof CronState>;

/** What the sweep and the digest look at to learn what needs a person. */
export interface Upkeep {
  /** Work of every kind that is queued or running, counted at one instant, since one kind hands on to another. */
  pending(): Promise<number>;
  backlog(): Promise<Backlog>;
  jobs(query: PageQuery & { status?: JobStatus }): Promise<Page<JobRecord>>;
  /** Queues a job again at once, with its attempts renewed if it gave up. False when there is none. */
  retry(jobId: string): Promise<boolean>;
  /** Counts as missed each whole period that has gone by with no firing. */
  recordFiring(cron: string, periodMs: number): Promise<void>;
  firings(): Promise<Firing[]>;
  forgetMissed(): Promise<void>;
}
