import { z } from "zod";
import { AgentJob, job } from "../../core/job.ts";
import type { Page, PageQuery } from "../../core/page.ts";
import { ALPHA } from "../sign-test.ts";
import type { keptRuns } from "../tables.ts";
import type { Split } from "./case.ts";
import { Command } from "./command.ts";

export const ProposalStatus = z.enum([
  "testing",
  "inconclusive",
  "rejected",
  "awaiting_approval",
  "active",
  "superseded",
  "rolled_back",
]);
export type ProposalStatus = z.infer<typeof ProposalStatus>;

export const OPEN_STATUSES: ProposalStatus[] = ["testing", "inconclusive", "awaiting_approval"];

/** What an experiment can make of a proposal. */
export interface Finding {
  status: Extract<ProposalStatus, "inconclusive" | "rejected" | "awaiting_approval">;
  reason: string;
}

export const Tally = z.object({ wins: z.int(), losses: z.int(), ties: z.int() });
export type Tally = z.infer<typeof Tally>;

export const GateResult = z
  .object({ name: z.enum(["safety", "cost", "regression", "usefulness"]), passed: z.boolean(), reason: z.string() })
  .meta({ id: "GateResult" });
export type GateResult = z.infer<typeof GateResult>;

export const Difference = z.object({
  /** A case's id, or a document's. */
  subject: z.string(),
  baseline_run_id: z.string(),
  candidate_run_id: z.string(),
  changes: z.array(z.object({ field: z.string(), baseline: z.unknown(), candidate: z.unknown() })),
});
export type Difference = z.infer<typeof Difference>;

export const Side = z.enum(["baseline", "candidate"]);
export type Side = z.infer<typeof Side>;

/** A task on which the service kept failing while it did others. It gives no sign. */
export const SetAside = z.object({ subject: z.string(), critical: z.boolean(), side: Side, reason: z.string() });
export type SetAside = z.infer<typeof SetAside>;

export const ExperimentStage = z.enum([
  "queued",
  "prepare",
  "train",
  "awaiting_try",
  "holdout",
  "repeat",
  "remaining",
  "replay",
  "conclude",
  "done",
]);
export type ExperimentStage = z.infer<typeof ExperimentStage>;

export const Wait = z.object({
  reason: z.string(),
  code: z.enum(["step_failed"]).optional(),
  until: z.iso.datetime().nullable().describe("Null when it waits for configuration or a person"),
});
export type Wait = z.infer<typeof Wait>;

export const Estimate = z
  .object({ mean: z.number(), low: z.number(), high: z.number() })
  .meta({ id: "Estimate", description: "A mean, with about a 95% interval" });
export type Estimate = z.infer<typeof Estimate>;

export const Scores = z
  .object({
    cases: z.int(),
    runs: z.int().describe("How often each side ran a case"),
    baseline: Estimate,
    candidate: Estimate,
    difference: Estimate,
  })
  .meta({ id: "Scores" });
export type Scores = z.infer<typeof Scores>;

export const Tries = z.object({
  left: z
    .int()
    .describe("How many more could fail before the holdout is too small to prove anything; 10 or more is 10"),
  renews_at: z.int().nullable().describe("The size of holdout that adds one; null when 10 are left"),
  unproven: z.int().describe("The tries so far that have not ended in proof. Each makes the next stricter"),
  alpha: z.number().describe("The next try's chance of proving a useless change"),
  least_wins: z.int().describe("The fewest wins, with no loss, that the next try takes as proof"),
});
export type Tries = z.infer<typeof Tries>;

/** `wins`, `losses` and `ties` are the holdout's signs. */
export const Experiment = Tally.extend({
  signs: z.array(z.int()).describe("The holdout's signs in the order read: 1 a win, -1 a loss, 0 a tie"),
  differences: z.array(z.number()).describe("The same cases' differences in score on their first runs, from -1 to 1"),
  scores: Scores.nullable().describe("The mean scores on the holdout, from 0 to 1"),
  train_scores: Scores.nullable(),
  alpha: z.number().describe("Its try's share of the agent's chance of a false proof"),
  margin: z
    .number()
    .describe("0 when it must be better. Otherwise it is cheaper, and must be less than this much worse"),
  final_p: z.number().nullable().describe("What the final test gave; null until that is made"),
  train: Tally,
  train_e_value: z.number(),
  e_value: z.number(),
  p_value: z.number(),
  /** With no further loss. Null once it is proven or rejected. */
  wins_needed: z.int().nullable(),
  try_spent: z.boolean(),
  /** Tells whether any case has been added or labelled again since. */
  cases_stamp: z.int(),
  method: z.string().nullable().describe("A digest of the model and evaluation that it ran under"),
  progress: z.object({ stage: ExperimentStage, cases_run: z.int(), cases: z.int(), replays_run: z.int() }),
  waiting: Wait.nullable(),
  won_cases: z.array(Difference).describe("The first 200"),
  lost_cases: z.array(Difference),
  changed_documents: z.array(Difference),
  set_aside: z.array(SetAside),
}).meta({ id: "Experiment" });
export type Experiment = z.infer<typeof Experiment>;

export const NO_EXPERIMENT: Experiment = {
  wins: 0,
  losses: 0,
  ties: 0,
  signs: [],
  differences: [],
  scores: null,
  train_scores: null,
  alpha: ALPHA,
  margin: 0,
  final_p: null,
  train_e_value: 1,
  train: { wins: 0, losses: 0, ties: 0 },
  e_value: 1,
  p_value: 1,
  wins_needed: null,
  try_spent: false,
  cases_stamp: 0,
  method: null,
  progress: { stage: "queued", cases_run: 0, cases: 0, replays_run: 0 },
  waiting: null,
  won_cases: [],
  lost_cases: [],
  changed_documents: [],
  set_aside: [],
};

export const Approval = z
  .object({
    id: z.string(),
    proposal_id: z.string(),
    decision: z.enum(["approved", "rejected", "rolled_back", "restored"]),
    actor: z.string(),
    at: z.iso.datetime(),
    reason: z.string().nullable(),
  })
  .meta({ id: "Approval" });
export type Approval = z.infer<typeof Approval>;

export const Terms = z.object({
  changes: z.array(z.string()).describe("What the commands do, a sentence for each"),
  subjects: z.record(z.string(), z.string()).describe("What each listed case or document is, by its id"),
  answers: z.record(z.string(), z.string()).optional().describe("The right answer of each listed case, by its id"),
  values: z.record(z.string(), z.record(z.string(), z.string())).describe("By field, the name of each key"),
  unit: z.string().describe("What counts once in a proof, in the singular"),
});
export type Terms = z.infer<typeof Terms>;

export const Proposal = z
  .object({
    id: z.string(),
    agent: z.string(),
    status: ProposalStatus,
    status_reason: z.string().nullable(),
    reason: z.string(),
    commands: z.array(Command),
    /** The commands that would undo these. */
    inverse: z.array(Command),
    baseline_id: z.string(),
    /** The revision that it became, once approved. */
    revision_id: z.string().nullable(),
    unproven: z.boolean(),
    created_by: z.string(),
    created_at: z.iso.datetime(),
    experiment: Experiment,
    gates: z.array(GateResult),
    approvals: z.array(Approval),
    terms: Terms.optional().describe("Words for it, the agent's own where it has some. A list leaves them out"),
  })
  .meta({ id: "Proposal" });
export type Proposal = z.infer<typeof Proposal>;

export type StatusChange = Pick<Proposal, "id" | "status" | "status_reason"> &
  Partial<Pick<Proposal, "revision_id" | "unproven">>;
export type NewProposal = Omit<Proposal, "experiment" | "gates" | "approvals" | "terms">;

/** How one wrapper did on one task. */
export interface Showing {
  run_id: string;
  /** How many labelled fields it had right. */
  right: number;
  /** How many there are; 0 when it could not be scored. */
  labelled: number;
  /** It was scored with a number, and passed. */
  passed?: boolean;
  /** It was wrong, and would have taken effect with no review. */
  silently_wrong: boolean;
  tokens: number;
  cost_microdollars: number;
}

/** As much of a run as a pair is made from. */
export interface SideRun {
  showing: Showing;
  fields: Record<string, unknown>;
}

/** An experiment's run that may be used again. Its name says of what, and under which conditions. */
export type KeptRun = typeof keptRuns.$inferSelect;

/** Baseline and candidate on one case, or on one replayed document. */
export interface Pair {
  subject: string;
  /** The case's version when it was run: one that is labelled again is run again. */
  version: number;
  /** Which run of the case this is, from the second on. */
  repeat?: number;
  identity: string;
  source: Split | "replay" | "confirmed_replay";
  slice: string | null;
  critical: boolean;
  baseline: Showing;
  candidate: Showing;
  /** Where one side could not be graded, and they tie: the difference in score if that side is taken to be wrong. */
  ungraded_difference?: number;
  changes: Difference["changes"];
}

export const SearchBudget = z
  .object({
    search_calls: z.int().describe("The most model calls that the search on train may make; 0 where it makes none"),
    proof_runs: z.int().describe("The most runs of cases that the experiment on its proposal may then take"),
  })
  .meta({ id: "SearchBudget" });
export type SearchBudget = z.infer<typeof SearchBudget>;

export const SearchProgress = z.object({ calls: z.int(), budget: z.int() });
export type SearchProgress = z.infer<typeof SearchProgress>;

export const StudyOutcome = z.object({ at: z.iso.datetime(), outcome: z.string(), proposal_ids: z.array(z.string()) });
export type StudyOutcome = z.infer<typeof StudyOutcome>;

export interface Proposals {
  /** Only the Agent object's outbox calls this, so statuses arrive in the order in which they were decided. */
  record(news: { filed: NewProposal[]; changes: StatusChange[]; approvals: Approval[] }): Promise<void>;
  get(id: string): Promise<Proposal | null>;
  /** Newest first. */
  list(agent: string, query: PageQuery & { statuses?: ProposalStatus[] }): Promise<Page<Proposal>>;
  report(id: string, experiment: Experiment, gates: GateResult[]): Promise<void>;
  noteWait(ids: string[], waiting: Wait | null): Promise<void>;
  addPairs(id: string, pairs: Pair[], kept: KeptRun[]): Promise<void>;
  /** The first runs, and the repeats too if asked. */
  pairs(id: string, repeats?: boolean): Promise<Pair[]>;
  /** The holdout cases run by each edit of this baseline that lost one of these holdout cases. */
  triedBesideLosses(agent: string, baselineId: string, caseIds: string[]): Promise<string[]>;
  dropPairs(id: string): Promise<void>;
  keepRuns(kept: KeptRun[]): Promise<void>;
  /** By name, those made since the given time. */
  keptRuns(names: string[], since: number): Promise<Map<string, SideRun>>;
  expireRuns(before: number): Promise<void>;
  noteStudy(agent: string, study: StudyOutcome): Promise<void>;
  lastStudy(agent: string): Promise<StudyOutcome | null>;
}

/** `calls` is the budget that was stated to whoever asked for it, and `request` names that asking. */
export const improveJob = job(
  "improve",
  AgentJob.extend({ calls: z.int().optional(), request: z.string().optional() }),
  (agent: string, calls?: number, request?: string) => [`improve:${agent}`, { agent, calls, request }],
);
export const activatedJob = job("activated", AgentJob, (agent: string) => [`activated:${agent}`, { agent }]);
/** One job advances all of an agent's experiments. `cause` is what first queued it, for whoever finds it failed. */
export const experimentJob = job(
  "experiment",
  AgentJob.extend({ cause: z.string().optional() }),
  (agent: string, cause: string) => [`experiments:${agent}`, { agent, cause }],
);

/** The most work that took effect, and that nobody corrected, which an experiment runs again. */
export const MAX_REPLAYS = 200;
