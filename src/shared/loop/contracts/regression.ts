import { z } from "zod";
import { AgentJob, job } from "../../core/job.ts";
import type { Page, PageQuery } from "../../core/page.ts";
import { Tally } from "./proposal.ts";

/** How the active wrapper did on one case, on one night. */
export const Result = z.object({
  case_id: z.string(),
  version: z.int(),
  right: z.number(),
  labelled: z.number(),
  /** It was scored with a number, and passed. A lower number than before is then no lost case. */
  passed: z.boolean().optional(),
  run_id: z.string(),
});
export type Result = z.infer<typeof Result>;

export const LostCase = z.object({
  case_id: z.string(),
  critical: z.boolean(),
  run_id: z.string(),
  right: z.number(),
  right_before: z.number(),
  lost_again: z.boolean().nullable().describe("Whether a rerun lost it too. Only a critical case is rerun"),
});
export type LostCase = z.infer<typeof LostCase>;

export const Scores = z.object({
  mean: z.number().nullable().describe("From 0 to 1, over the cases that were scored"),
  scored: z.int(),
  unscored: z.int().describe("Refused, timed out, or not graded by the judge"),
  lowest: z.array(z.object({ case_id: z.string(), score: z.number() })).describe("Up to 20 that fell short of 1"),
});
export type Scores = z.infer<typeof Scores>;

/** `wins`, `losses` and `ties` are against the previous run of the same revision. */
export const Regression = Tally.extend({
  id: z.string(),
  agent: z.string(),
  revision_id: z.string(),
  previous_id: z.string().nullable(),
  started_at: z.iso.datetime(),
  finished_at: z.iso.datetime(),
  outcome: z.enum(["first", "steady", "worse"]),
  summary: z.string(),
  cases: z.int(),
  cases_right: z.int(),
  cases_left_out: z.int(),
  scores: Scores.optional().describe("Absent from a report of release 0.1.0"),
  p_value: z.number().describe("The chance of so many losses if nothing has changed"),
  lost_cases: z.array(LostCase),
  cost_microdollars: z.int(),
}).meta({ id: "Regression" });
export type Regression = z.infer<typeof Regression>;

/** These hold holdout results, so the port is no part of the runtime that a proposer is given. */
export interface Regressions {
  /** One added twice is kept once. */
  add(report: Regression, results: Result[]): Promise<void>;
  get(id: string): Promise<Regression | null>;
  /** Newest first. */
  list(agent: string, query: PageQuery): Promise<Page<Regression>>;
  /** The revision's last run, other than `except`. */
  previous(agent: string, revisionId: string, except: string): Promise<{ id: string; results: Result[] } | null>;
  /** The revision's first run, or its last that was worse, since a person has been told of that one. */
  reference: Regressions["previous"];
}

/** The same run with nothing to compare it to. Only the last is kept, and nothing follows from it. */
export const Check = Regression.pick({
  id: true,
  revision_id: true,
  started_at: true,
  cases_left_out: true,
  cost_microdollars: true,
})
  .extend({ scores: Scores })
  .meta({ id: "CaseCheck" });
export type Check = z.infer<typeof Check>;

export const checkKey = (agent: string): string => `regressions/${agent}/check.json`;
export const checkJob = job("check", AgentJob, (agent: string) => [`check:${agent}`, { agent }]);

export const regressionJob = job("regression", AgentJob, (agent: string) => [`regression:${agent}`, { agent }]);
