import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Check, Judgement } from "../core/verdict.ts";
import type { AgentSettings, Profile } from "./contracts/agents.ts";
import type { Split } from "./contracts/case.ts";
import type { Command } from "./contracts/command.ts";
import type { Approval, Experiment, GateResult, Pair, ProposalStatus, SideRun } from "./contracts/proposal.ts";
import type { Regression, Result } from "./contracts/regression.ts";
import type { Review, ReviewVerdict } from "./contracts/reviews.ts";
import type { Step } from "./contracts/run.ts";
import type { RunMode, ToolCallRecord, Trace, Usage } from "./contracts/trace.ts";
import type { Watch } from "./contracts/watch.ts";
import type { PartVersions, Wrapper } from "./contracts/wrapper.ts";

export const agents = sqliteTable("agents", {
  name: text().primaryKey(),
  profile: text({ mode: "json" }).$type<Profile>().notNull(),
  settings: text({ mode: "json" }).$type<AgentSettings>().notNull(),
  /** Null for a built-in agent, whose package has its own. */
  first_wrapper: text({ mode: "json" }).$type<Wrapper>(),
});

export const traces = sqliteTable(
  "traces",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    mode: text().$type<RunMode>().notNull(),
    subject: text().notNull(),
    revision_id: text().notNull(),
    versions: text({ mode: "json" }).$type<PartVersions>().notNull(),
    input: text({ mode: "json" }),
    output: text({ mode: "json" }),
    tool_calls: text({ mode: "json" }).$type<ToolCallRecord[]>().notNull(),
    usage: text({ mode: "json" }).$type<Usage>().notNull(),
    started_at: text().notNull(),
    duration_ms: real().notNull(),
    judgement: text({ mode: "json" }).$type<Judgement>().notNull(),
    outage: text({ mode: "json" }).$type<Trace["outage"]>(),
  },
  (table) => [index("traces_by_agent").on(table.agent, table.mode), index("traces_by_subject").on(table.subject)],
);

export const spans = sqliteTable(
  "spans",
  {
    trace_id: text().notNull(),
    span_id: text().notNull(),
    /** Null when it has none in its own process. */
    parent_id: text(),
    /** Null for any other span, which matters only as a link between a step and what it belongs to. */
    step: text({ mode: "json" }).$type<Step>(),
    seen_at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.trace_id, table.span_id] }), index("spans_by_age").on(table.seen_at)],
);

export const cases = sqliteTable(
  "cases",
  {
    seq: integer().primaryKey(),
    agent: text().notNull(),
    id: text().notNull(),
    identity: text().notNull(),
    split: text().$type<Split>().notNull(),
    input: text({ mode: "json" }),
    /** Finds the case of a run, whose input may have its keys in another order. */
    input_digest: text(),
    expected: text({ mode: "json" }),
    slice: text(),
    critical: integer({ mode: "boolean" }).notNull(),
    version: integer().notNull().default(1),
  },
  (table) => [
    uniqueIndex("cases_by_id").on(table.agent, table.id),
    index("cases_by_input").on(table.agent, table.input_digest),
  ],
);

/** All that stays of a deleted case: enough that one which comes back cannot pass for new. It holds no text of it. */
export const deletedCases = sqliteTable(
  "deleted_cases",
  {
    seq: integer().primaryKey(),
    agent: text().notNull(),
    id: text().notNull(),
    identity: text().notNull(),
    split: text().$type<Split>().notNull(),
    input_digest: text(),
    version: integer().notNull(),
  },
  (table) => [index("deleted_cases_by_agent").on(table.agent)],
);

export const checkpoints = sqliteTable("checkpoints", {
  id: text().primaryKey(),
  /** How many steps have been recorded. */
  step: integer().notNull(),
  /** Null before the first stage. */
  stage: text(),
  envelope: text({ mode: "json" }),
});

/** A copy of what the Agent object decided; no decision reads its status from here. */
export const proposals = sqliteTable(
  "proposals",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    status: text().$type<ProposalStatus>().notNull(),
    status_reason: text(),
    reason: text().notNull(),
    commands: text({ mode: "json" }).$type<Command[]>().notNull(),
    inverse: text({ mode: "json" }).$type<Command[]>().notNull(),
    baseline_id: text().notNull(),
    revision_id: text(),
    unproven: integer({ mode: "boolean" }).notNull(),
    created_by: text().notNull(),
    created_at: text().notNull(),
  },
  (table) => [index("proposals_by_agent").on(table.agent)],
);

export const experiments = sqliteTable("experiments", {
  proposal_id: text().primaryKey(),
  summary: text({ mode: "json" }).$type<Experiment>().notNull(),
  gates: text({ mode: "json" }).$type<GateResult[]>().notNull(),
});

export const pairs = sqliteTable(
  "pairs",
  {
    seq: integer().primaryKey(),
    proposal_id: text().notNull(),
    /** A case and the document that it came from may share an id. */
    replay: integer({ mode: "boolean" }).notNull(),
    subject: text().notNull(),
    version: integer().notNull(),
    pair: text({ mode: "json" }).$type<Pair>().notNull(),
  },
  (table) => [uniqueIndex("pairs_by_subject").on(table.proposal_id, table.replay, table.subject)],
);

export const keptRuns = sqliteTable(
  "kept_runs",
  {
    name: text().primaryKey(),
    /** Milliseconds since 1970. */
    at: integer().notNull(),
    run: text({ mode: "json" }).$type<SideRun>().notNull(),
  },
  (table) => [index("kept_runs_by_age").on(table.at)],
);

export const approvals = sqliteTable(
  "approvals",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    proposal_id: text().notNull(),
    decision: text().$type<Approval["decision"]>().notNull(),
    actor: text().notNull(),
    at: text().notNull(),
    reason: text(),
  },
  (table) => [index("approvals_by_proposal").on(table.proposal_id)],
);

/** Each agent's last study. */
export const studies = sqliteTable("studies", {
  agent: text().primaryKey(),
  at: text().notNull(),
  outcome: text().notNull(),
  proposal_ids: text({ mode: "json" }).$type<string[]>().notNull(),
});

export const reviews = sqliteTable(
  "reviews",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    subject: text().notNull(),
    run_id: text(),
    revision_id: text(),
    verdict: text().$type<ReviewVerdict>().notNull(),
    outcome: text().$type<Review["outcome"]>(),
    summary: text().notNull(),
    checks: text({ mode: "json" }).$type<Check[]>().notNull(),
    coaching: text({ mode: "json" }).$type<string[]>().notNull(),
    attempt: integer().notNull(),
    next_attempt: integer(),
    reviewed_at: text().notNull(),
  },
  (table) => [index("reviews_by_subject").on(table.subject), index("reviews_by_verdict").on(table.verdict)],
);

export const owedReviews = sqliteTable(
  "owed_reviews",
  {
    seq: integer().primaryKey(),
    /** A run's id, or a document's. */
    id: text().notNull().unique(),
    turn: integer().notNull().default(0),
    /** 0 for at once. */
    due_at: integer().notNull().default(0),
    /** Why it could not be made, and is set aside until `due_at`. */
    failure: text(),
  },
  (table) => [index("owed_reviews_due").on(table.due_at)],
);

export const watches = sqliteTable(
  "watches",
  {
    agent: text().notNull(),
    revision_id: text().notNull(),
    status: text().$type<Watch["status"]>().notNull(),
    watch: text({ mode: "json" }).$type<Watch>().notNull(),
    /** How far the traces and the cases had come when it was last worked out. */
    seen_runs: integer().notNull(),
    seen_cases: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.revision_id] })],
);

export const regressions = sqliteTable(
  "regressions",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    revision_id: text().notNull(),
    report: text({ mode: "json" }).$type<Regression>().notNull(),
    results: text({ mode: "json" }).$type<Result[]>().notNull(),
  },
  (table) => [index("regressions_by_agent").on(table.agent)],
);
