import { z } from "zod";
import { IdParam, operation, READERS } from "../core/operation.ts";
import { PageQuery, pageOf } from "../core/page.ts";
import { Verdict } from "../core/verdict.ts";
import { RevisionRecord } from "./contracts/agent-state.ts";
import { AgentChange, AgentSettings, Registration, SearchCalls } from "./contracts/agents.ts";
import { Case, CaseImport, Given, MAX_IMPORTED_CASES, Split } from "./contracts/case.ts";
import { Draft } from "./contracts/command.ts";
import { Proposal, ProposalStatus, SearchBudget } from "./contracts/proposal.ts";
import { Check, Regression } from "./contracts/regression.ts";
import { Run, RunRequest, WaitingRun } from "./contracts/run.ts";
import { AgentSummary } from "./contracts/runtime.ts";
import { RunMode } from "./contracts/trace.ts";
import { Posted, Watch } from "./contracts/watch.ts";
import { CountedNote, PartVersions, Wrapper } from "./contracts/wrapper.ts";
import { WrapperEdit } from "./propose/wrapper-edit.ts";

export const AgentDetail = z
  .object({
    ...AgentSummary.shape,
    settings: AgentSettings,
    waits_for: z.string().nullable().describe("What keeps it from running; null when nothing does"),
  })
  .meta({ id: "AgentDetail" });

export const listAgents = operation({
  route: "GET /v1/agents",
  summary: "The agents",
  roles: READERS,
  query: PageQuery,
  output: pageOf(AgentDetail),
  replies: { 200: "A page of agents" },
});

export const addAgent = operation({
  route: "POST /v1/agents",
  summary: "Register an agent",
  roles: [],
  input: Registration,
  output: AgentDetail,
  replies: { 201: "The agent" },
});

export const configureAgent = operation({
  route: "PATCH /v1/agents/{agent}",
  summary: "Change an agent's profile or settings; a changed profile supersedes its open proposals",
  roles: [],
  input: AgentChange,
  output: AgentDetail,
  replies: { 200: "The agent" },
});

const Deletion = z.object({ name: z.string(), status: z.enum(["deleted", "deleting"]) });

export const deleteAgent = operation({
  route: "DELETE /v1/agents/{agent}",
  summary: "Delete a registered agent with its revisions, cases, runs and proposals. The audit log stays",
  roles: [],
  output: Deletion,
  replies: {
    200: "It is gone, and its name is free",
    202: "It is out of use. The rest goes when a step of its work has ended",
  },
});

export const getAgent = operation({
  route: "GET /v1/agents/{agent}",
  summary: "An agent's cases, its holdout's tries and what its last study found",
  roles: READERS,
  output: AgentDetail,
  replies: { 200: "The agent" },
});

export const improveAgent = operation({
  route: "POST /v1/agents/{agent}/improve",
  summary: "Search on train for edits that mend the failures, and test the best bundle",
  roles: [],
  input: z.strictObject({ search_calls: SearchCalls.optional().describe("This search's budget of model calls") }),
  optional: true,
  output: z.object({ status: z.string(), budget: SearchBudget }),
  replies: { 202: "Queued; the agent's `last_study` will say what it found" },
});

export const listMemoryNotes = operation({
  route: "GET /v1/agents/{agent}/notes",
  summary: "The active wrapper's notes, with how many train cases each helped and hurt",
  roles: READERS,
  query: PageQuery,
  output: pageOf(CountedNote),
  replies: { 200: "A page of notes" },
});

export const proposeWrapperEdit = operation({
  route: "POST /v1/agents/{agent}/wrapper-edits",
  summary: "File an edited wrapper as a proposal",
  roles: [],
  input: WrapperEdit,
  output: z.object({ id: z.string() }),
  replies: { 202: "The proposal, being tested" },
});

export const ActiveWrapper = z.object({
  revision_id: z.string(),
  versions: PartVersions,
  ...Wrapper.shape,
  system_prompt: z.string().describe("The system message with its rules and notes, just as the model is given it"),
});

export const getWrapper = operation({
  route: "GET /v1/agents/{agent}/wrapper",
  summary: "The active wrapper, with an ETag",
  roles: ["agent", "trainer", "viewer", "treasurer"],
  output: ActiveWrapper,
  replies: { 200: "The wrapper and its revision", 304: { description: "It is the one that If-None-Match names" } },
  etag: true,
});

export const listRevisions = operation({
  route: "GET /v1/agents/{agent}/revisions",
  summary: "Every revision that has been active, oldest first",
  roles: READERS,
  query: PageQuery,
  output: pageOf(RevisionRecord),
  replies: { 200: "A page of revisions" },
});

export const rollBack = operation({
  route: "POST /v1/agents/{agent}/rollback",
  summary: "Make an earlier revision the active one again",
  roles: [],
  input: z.strictObject({ revision_id: z.string().min(1).max(100) }),
  output: ActiveWrapper,
  replies: { 200: "The wrapper that is now active" },
});

export const listCases = operation({
  route: "GET /v1/agents/{agent}/cases",
  summary: "An agent's cases, oldest first",
  roles: READERS,
  query: PageQuery.extend({ split: Split.optional() }),
  output: pageOf(Case),
  replies: { 200: "A page of cases" },
});

export const addCases = operation({
  route: "POST /v1/agents/{agent}/cases",
  summary: "Import labelled cases; an id seen before takes the new labels and keeps its split",
  roles: [],
  input: z.strictObject({ cases: z.array(CaseImport).max(MAX_IMPORTED_CASES) }),
  output: z.object({ imported: z.int() }),
  replies: { 200: "Stored" },
});

const RETIRE = "Needed to delete a holdout case that an edit lost: the others that it was tried on move to train";
const CasesDeleted = z.object({ deleted: z.int(), retired: z.int().describe("Holdout cases that moved to train") });

export const deleteCase = operation({
  route: "DELETE /v1/agents/{agent}/cases/{id}",
  summary: "Delete a case; proposals that are testing or inconclusive are superseded",
  roles: [],
  query: z.object({ retire_holdout: z.stringbool().optional().describe(RETIRE) }),
  output: CasesDeleted,
  replies: { 200: "It is gone" },
});

export const deleteCases = operation({
  route: "POST /v1/agents/{agent}/case-deletions",
  summary: "Delete several cases, all or none",
  roles: [],
  input: z.strictObject({
    ids: z.array(CaseImport.shape.id).min(1).max(MAX_IMPORTED_CASES),
    retire_holdout: z.boolean().optional().describe(RETIRE),
  }),
  output: CasesDeleted,
  replies: { 200: "They are gone" },
});

export const htmlReply = { description: "A self-contained page", content: { "text/html": { schema: z.string() } } };

export const listRuns = operation({
  route: "GET /v1/agents/{agent}/runs",
  summary: "An agent's runs, newest first",
  roles: READERS,
  query: PageQuery.extend({ mode: RunMode.default("live"), verdict: Verdict.optional() }),
  output: pageOf(Run),
  replies: { 200: "A page of traces" },
});

export const getRun = operation({
  route: "GET /v1/runs/{id}",
  summary: "A run's trace",
  roles: READERS,
  output: Run,
  replies: { 200: "The trace" },
});

export const getRunReport = operation({
  route: "GET /v1/runs/{id}/report",
  summary: "A run as a page: its result, verdict, checks and input",
  roles: READERS,
  replies: { 200: htmlReply },
});

export const addRun = operation({
  route: "POST /v1/agents/{agent}/runs",
  summary:
    "Run a task or, given its output, record and judge a run made elsewhere. An agent that has an intake of its own takes it in shadow mode",
  roles: ["agent"],
  input: RunRequest,
  output: Run,
  replies: {
    200: "The judged run",
    202: {
      description: "The model is out or not configured. The run is kept, and finishes under this id",
      content: { "application/json": { schema: WaitingRun } },
    },
  },
});

export const correctRun = operation({
  route: "POST /v1/runs/{id}/correction",
  summary: "Say what a run should have answered, or with an empty body confirm it. Either makes a case",
  roles: [],
  input: z.strictObject({ expected: Given.optional() }),
  output: Case,
  replies: { 200: "The case" },
});

export const Spans = z.looseObject({ resourceSpans: z.array(z.unknown()).nullish() });

/** The protocol's own names, which are not snake_case. */
const Exported = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

export const PROTOBUF = "application/x-protobuf";

export const addTraces = operation({
  route: "POST /v1/traces",
  summary: "Record OpenTelemetry GenAI spans as runs (OTLP/HTTP, in JSON or protobuf; the reply is in the same)",
  roles: ["agent"],
  query: z.object({ agent: z.string().optional() }),
  body: {
    required: true,
    content: { "application/json": { schema: Spans }, [PROTOBUF]: { schema: { type: "string", format: "binary" } } },
  },
  output: Exported,
  replies: { 200: "Taken, except for what `partialSuccess` counts" },
});

const Reason = z.string().trim().max(4_000).nullish();
export const Reasons = z.strictObject({ reason: Reason, unproven_reason: Reason });

export const listProposals = operation({
  route: "GET /v1/agents/{agent}/proposals",
  summary: "An agent's proposals, newest first",
  roles: READERS,
  query: PageQuery.extend({ status: ProposalStatus.optional() }),
  output: pageOf(Proposal),
  replies: { 200: "A page of proposals" },
});

export const addProposal = operation({
  route: "POST /v1/agents/{agent}/proposals",
  summary: "Propose an edit to the active wrapper; it is tested like any other",
  roles: [],
  input: z.strictObject(Draft.shape),
  output: IdParam,
  replies: { 202: "Filed; the same edit as an open proposal's gives that one's id" },
});

export const getProposal = operation({
  route: "GET /v1/proposals/{id}",
  summary: "A proposal, with its experiment and gates",
  roles: READERS,
  output: Proposal,
  replies: { 200: "The proposal" },
});

export const getProposalReport = operation({
  route: "GET /v1/proposals/{id}/report",
  summary: "A proposal as a page for its approver",
  roles: READERS,
  replies: { 200: htmlReply },
});

export const approveProposal = operation({
  route: "POST /v1/proposals/{id}/approve",
  summary: "Activate a proposal that awaits approval, or an inconclusive one with an `unproven_reason`",
  roles: [],
  input: Reasons,
  optional: true,
  output: Proposal,
  replies: { 200: "The proposal, now active" },
});

export const rejectProposal = operation({
  route: "POST /v1/proposals/{id}/reject",
  summary: "Turn down a proposal that is still open",
  roles: [],
  input: Reasons,
  optional: true,
  output: Proposal,
  replies: { 200: "The proposal, now rejected" },
});

export const listWatches = operation({
  route: "GET /v1/agents/{agent}/watches",
  summary: "How each approved revision has done on its first live runs, newest first",
  roles: READERS,
  query: PageQuery,
  output: pageOf(Watch),
  replies: { 200: "A page of watches" },
});

export const listPostedRuns = operation({
  route: "GET /v1/agents/{agent}/revisions/{id}/posted",
  summary: "What a revision posted with no review, oldest first: what to check after a rollback",
  roles: READERS,
  query: PageQuery,
  output: pageOf(Posted),
  replies: { 200: "A page of results" },
});

export const startRegression = operation({
  route: "POST /v1/agents/{agent}/regressions",
  summary: "Rerun the stored cases on the active wrapper now, as the nightly cron does",
  roles: [],
  output: z.object({ job_id: z.string(), asked_at: z.iso.datetime() }),
  replies: { 202: "Queued" },
});

export const startCheck = operation({
  route: "POST /v1/agents/{agent}/check",
  summary: "Score the active wrapper on the stored cases. Nothing is rolled back, and nobody is notified",
  roles: [],
  output: startRegression.output,
  replies: { 202: "Queued" },
});

export const getCheck = operation({
  route: "GET /v1/agents/{agent}/check",
  summary: "The last check that finished",
  roles: READERS,
  output: z.object({ report: Check.nullable() }),
  replies: { 200: "Its report, or null" },
});

export const listRegressions = operation({
  route: "GET /v1/agents/{agent}/regressions",
  summary: "An agent's regression runs, newest first",
  roles: READERS,
  query: PageQuery,
  output: pageOf(Regression),
  replies: { 200: "A page of reports" },
});

export const getRegression = operation({
  route: "GET /v1/regressions/{id}",
  summary: "A regression run's report",
  roles: READERS,
  output: Regression,
  replies: { 200: "The report" },
});

export const getRegressionReport = operation({
  route: "GET /v1/regressions/{id}/report",
  summary: "A regression run's report as a page",
  roles: READERS,
  replies: { 200: htmlReply },
});
