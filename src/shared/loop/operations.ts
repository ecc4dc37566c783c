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
  description:
    "`profile.llm` says what answers. No model need be configured yet: `waits_for` says what is " +
    "missing. A taken name is 409. On `model` the toolset is offered and its calls are recorded, but each is " +
    "answered that it cannot be run here.\n\n" +
    "The `prompt_template`, and no other part, holds `{{input}}` or `{{variables}}`, which are fields of the " +
    "input; a backslash before one makes it text. An input that lacks one is 422. An input may also be a list of " +
    "chat messages, with text only and no system prompt: the user's last goes in the template. A list that ends " +
    "with the assistant's turn, and any for an agent on the fleet, goes in as JSON.\n\n" +
    "With the evaluation `figures` it is a manager, with its own mailbox, controls and cap. Its toolset may name " +
    "any tool of `accounting-manager`: `read_qb_warehouse`, `read_report`, `read_accounting_snapshot`, " +
    "`read_categorization_rules`, `search_framework_rag`, `read_mailbox_history`, and those of `GET /v1/actions`. " +
    "`forward_to_role` works only in live mode, and passes a request on at most twice.",
  roles: [],
  input: Registration,
  output: AgentDetail,
  replies: { 201: "The agent" },
});

export const configureAgent = operation({
  route: "PATCH /v1/agents/{agent}",
  summary: "Change an agent's profile or settings; a changed profile supersedes its open proposals",
  description:
    "What is left out is kept, and a null clears an optional field of the profile or a cost limit. A change of " +
    "the proposer's model supersedes nothing. Any change wakes waiting work, and is audited. The evaluation of " +
    "`mazda` is fixed. On Cloudflare, keep `concurrency` at 7 or less for a manager, or an agent on the fleet " +
    "or with a model judge.",
  roles: [],
  input: AgentChange,
  output: AgentDetail,
  replies: { 200: "The agent" },
});

const Deletion = z.object({ name: z.string(), status: z.enum(["deleted", "deleting"]) });

export const deleteAgent = operation({
  route: "DELETE /v1/agents/{agent}",
  summary: "Delete a registered agent with its revisions, cases, runs and proposals. The audit log stays",
  description:
    "Its model calls and jobs go too, and its own tokens are revoked. Past notices, backups and its agent on " +
    "the fleet stay. A new agent of that name has fresh tries, so give it fresh cases. A built-in agent, or a manager " +
    "that has prepared actions, is 409.",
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
  description:
    "The cron at 08:00 UTC does the same, unless the last bundle still waits for a person or for cases. By " +
    "default a search may make 100 calls and 4 for each train case, and as many again with tools and with a model " +
    "judge. A run counts as one call, and one more for each tool call and model judge. If the experiments' share " +
    "of the cap is spent, it waits for the next UTC day.\n\n" +
    "It keeps no edit that mends no train case, and does not look for a shorter wrapper. The commands of a " +
    "proposal that a person rejected, or that was rolled back, are not tried again until the cases have doubled. " +
    "A bank row is never shown to the model. On the `rules` runtime a rule is kept only if it mends at least two " +
    "payees.",
  roles: [],
  input: z.strictObject({ search_calls: SearchCalls.optional().describe("This search's budget of model calls") }),
  optional: true,
  output: z.object({ status: z.string(), budget: SearchBudget }),
  replies: { 202: "Queued; the agent's `last_study` will say what it found" },
});

export const listMemoryNotes = operation({
  route: "GET /v1/agents/{agent}/notes",
  summary: "The active wrapper's notes, with how many train cases each helped and hurt",
  description:
    "A bundle's cases count for each of its notes: to measure one alone, propose only its removal. The next " +
    "search tries going without a note that hurts more than it helps.",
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
  description:
    "To run the agent elsewhere, send `system_prompt` as the system message, and `prompt_template` with the task " +
    "filled in as the user's. Poll with If-None-Match.",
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
  description:
    "Held documents are read again, and so are those that rest on a withdrawn rule. Rows that a rule decided " +
    "follow in open months, and in a closed one when it is reopened. A restored revision is never rolled back " +
    "automatically.",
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
  description:
    "A hash of a case's `identity`, which by default is a hash of its input, puts it in train or holdout for " +
    "good. Cases with one identity count as one. A case whose input has been on train goes to train. An input, or " +
    "its labels, may have 300,000 characters. Inconclusive proposals are given the new cases at once.",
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
  description:
    "It gives no try back. A holdout case that an edit to the active wrapper lost is 409 without " +
    "`retire_holdout`: if its label is wrong, import it again instead. A case that comes back with the id, input " +
    "or identity of a deleted train case is in train, so those are kept, the input as a hash.",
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
  description:
    "Its `failure_type` depends on the evaluation. `exact`: `wrong_answer`, `wrong_format`, `empty_reply`. " +
    "`json_fields`: `wrong_field`, `missing_field`, `invalid_json`. Mazda's own: `wrong_total`, `wrong_date`, " +
    "`wrong_category` and others. `model_judge`: `rubric_not_met`. `reported`: `low_score`. " +
    "`figures`: `unsourced_figure`, `unsourced_claim`, `wrong_period`, `echoed_prompt` and others. An answer that " +
    "breaks the profile's `output_schema` is `wrong_shape`.",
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
  description:
    "A run with a stored case's input is judged by that case's labels. It may hold 600,000 characters. A task " +
    "given to `mazda` posts nothing, and is listed under `?mode=shadow`. A waiting run shows an `outage` until it " +
    "finishes, or for good after four timeouts while the service was up. One that the service refuses twice, " +
    "while it answers simpler requests, has the failure type `refused` and no score.",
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
  description:
    "A body may be gzipped, and hold 10,000 spans. An error is always JSON. Each `invoke_agent` span is a run, " +
    "and so is each model call outside one that ends in an answer. Its agent is the first registered name among " +
    "`gen_ai.agent.name`, `?agent=` and `service.name`.\n\n" +
    "Content comes from `gen_ai.input.messages` and `gen_ai.output.messages`, or the older `gen_ai.prompt`, " +
    "`gen_ai.completion` and span events; log records are not read. The active template is taken off the input. " +
    "Tool calls come from `execute_tool` spans. The attributes `mazda.revision_id` and `mazda.expected` are " +
    "optional. A failed model call, an HTTP or API error, a timeout or a failed connection is an outage; any " +
    "other error is a failure.\n\n" +
    "A model call waits 30 seconds for its parent span and is then recorded alone, so an invocation that comes " +
    "later is a second run. What is rejected only after that wait is audited as `spans.rejected`. Spans are kept " +
    "for a day.",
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
  description:
    "A `prompt_patch` has `append`, or a `find` that matches one place and its `replace`. A `memory_note` with an " +
    "`id` changes that note, and a null `text` removes it. A command that cannot apply, or that adds or drops a " +
    "template's variable, is 422. On the `rules` runtime only context rules change a reading.",
  roles: [],
  input: z.strictObject(Draft.shape),
  output: IdParam,
  replies: { 202: "Filed; the same edit as an open proposal's gives that one's id" },
});

export const getProposal = operation({
  route: "GET /v1/proposals/{id}",
  summary: "A proposal, with its experiment and gates",
  description:
    "A case's difference is the candidate's score minus the baseline's. `e_value` is the mean over λ in {0.2, " +
    "0.4, 0.6, 0.8, 0.95} of the product of 1 + λd, where d is a difference over the largest so far. A try is " +
    "proven at E ≥ 5/α, or by one exact sign-flip test at p ≤ 0.8α when the holdout runs out, and abandoned at E " +
    "≤ 0.1. The first try's α is 1.25%; after n tries without proof it is 0.25% / (n (n + 1)). Tries made before " +
    "this test was released are not counted. A try is spent only if the holdout is large enough and train gives p " +
    "≤ 0.1. The intervals of `scores` decide nothing.\n\n" +
    "On a noisy model each holdout case is run 3 times if there are up to 25, and twice if up to 120. The tally " +
    "and `scores` count the repeats; E, the lists and the other gates read the first runs. A cheaper edit's first " +
    "try takes 54 holdout cases that all tie, or 110 at a margin of 0.05, and its measured mean may not fall.\n\n" +
    "The safety gate also blocks an edit that repeats a case's id, amount, e-mail address, phone number, personal " +
    "name or six to eight of its words in a row, unless many cases share them. On the `rules` runtime one new " +
    "wrong posting fails it. A wrapper may grow to 4,000 tokens or, if more, to its first size plus a quarter and " +
    "1,000. The regression gate also fails if a critical case is `set_aside`, or too many are for the candidate " +
    "alone.",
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
  description:
    "It supersedes the other proposals on the same baseline, so of two approvals at once one is 409. It is also " +
    "409 if `MAZDA_MODEL` has changed since the experiment, and the edit is then tested anew.",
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
  description:
    "A CUSUM looks at the first 300 live runs for a rise of 15 points over the previous revision's rate of " +
    "failure. A failure is a run whose result a correction changed, or that the judge failed and nobody " +
    "confirmed; corrections count until 30 days after the 300th. Runs with labels are compared only with runs " +
    "with labels. An outage is no run. Categories and transfers that a learned rule chose have sums of their own, " +
    "by payee, against allowances of 20% and 10%.\n\n" +
    "A revision is rolled back at once if a result that was failed or held has taken effect, if it used a tool " +
    "that cannot be undone without approval, if it loses a critical case twice in a regression run, or if the " +
    "`rules` runtime crashes under it. The first revision, and one that a rollback restored, only raise a notice. " +
    "A team's member answers for its own part of its leader's runs.",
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
  description:
    "It runs up to 1,000 cases, the critical ones and then the newest, from the experiments' share of the cap; " +
    "an agent whose runs are long may set fewer. The outcome is `worse`, with a notice, if a critical case is lost, or the sign-flip test " +
    "gives p ≤ 0.05 against the revision's previous run or p ≤ 0.01 against its first.",
  roles: [],
  output: z.object({ job_id: z.string(), asked_at: z.iso.datetime() }),
  replies: { 202: "Queued" },
});

export const startCheck = operation({
  route: "POST /v1/agents/{agent}/check",
  summary: "Score the active wrapper on the stored cases. Nothing is rolled back, and nobody is notified",
  description: "It runs the same cases as a regression run, from the experiments' share of the cap.",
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
