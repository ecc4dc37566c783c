import type { Job, JobStep } from "../../core/job.ts";

export interface Lease {
  token: string;
  attempts: number;
}

export interface Jobs {
  add(jobs: Job[]): Promise<void>;
  /** Like `add`, but one that is waiting, or has failed, is left so. For a job that is asked for very often. */
  nudge(job: Job): Promise<void>;
  claim(id: string): Promise<(Job & Lease) | null>;
  settle(job: Job & Lease, step: JobStep): Promise<void>;
  /** Retries with backoff; after the last attempt the job stays, as failed, with its reason. */
  fail(job: Job & Lease, reason: string): Promise<void>;
  sweep(options: { restarted: boolean }): Promise<void>;
  /** Delivers an agent's waiting jobs now. One that still cannot go on waits again. */
  wake(agent: string): Promise<void>;
  pending(): Promise<number>;
}

export const MAX_ATTEMPTS = 5;
/** A queue consumer is stopped after 15 minutes, so a lease older than that has no living holder. */
export const LEASE_MS = 16 * 60_000;
/** How long a row may wait for its queue message before the sweep takes the message for lost. */
export const DELIVERY_MS = 60_000;
/** How often work that waits for configuration is looked at again. */
export const PARKED_SECONDS = 600;
export const SWEEP_ROWS = 1_000;

export const backoffSeconds = (attempts: number): number => Math.min(2 ** attempts, 3_600);
