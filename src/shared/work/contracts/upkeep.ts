import { z } from "zod";
import type { JobStep } from "../../core/job.ts";
import { DAY_MS } from "../../core/time.ts";
import type { Failure } from "./failures.ts";
import type { Place } from "./retention.ts";

export const SWEEP = { name: "minute sweep", cron: "* * * * *", period_ms: 60_000, grace_ms: 4 * 60_000 };
export const NIGHTLY = { name: "nightly run", cron: "0 8 * * *", period_ms: DAY_MS, grace_ms: 2 * 3_600_000 };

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

export interface Crons {
  /** Counts as missed each whole period that has gone by with no firing. */
  recordFiring(cron: string, periodMs: number): Promise<void>;
  firings(): Promise<Firing[]>;
  forgetMissed(): Promise<void>;
}

/** How many of something there are, with its name for one, and for many if an "s" will not do. */
export type Tally = [count: number, one: string, many?: string];

/** Every module's upkeep, together. */
export interface Upkeep {
  /** Work of every kind that is queued or running, counted at one instant, since one kind hands on to another. */
  pending(): Promise<number>;
  waiting(): Promise<Tally[]>;
  announce(): Promise<void>;
  /** By kind, and newest first within one. */
  failures(): Promise<Failure[]>;
  retry(failureId: string, actor: string): Promise<void>;
  /** One bounded step. It reads the policy anew, so that a longer retention holds from the next step on. */
  prune(place: Place): Promise<JobStep>;
  checkErasable(agent: string): Promise<void>;
  erase(agent: string): Promise<void>;
}
