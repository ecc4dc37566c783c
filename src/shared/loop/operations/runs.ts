import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Verdict } from "../../core/verdict.ts";
import { Case, CaseImport, Given, MAX_IMPORTED_CASES, Split } from "../contracts/case.ts";
import { Run, RunRequest, WaitingRun } from "../contracts/run.ts";
import { RunMode } from "../contracts/trace.ts";
import { AgentParam } from "./agents.ts";

export const listCases = operation({
  route: "GET /v1/agents/{agent}/cases",
  summary: "An agent's cases, oldest first",
  roles: READERS,
  params: AgentParam,
  query: PageQuery.extend({ split: Split.optional() }),
  output: pageOf(Case),
  replies: { 200: "A page of cases" },
});

export const addCases = operation({
  route: "POST /v1/agents/{agent}/cases",
  summary: "Import labelled cases; an id seen before takes the new labels and keeps its split",
  roles: [],
  params: AgentParam,
  input: z.object({ cases: z.array(CaseImport).max(MAX_IMPORTED_CASES) }),
  output: z.object({ imported: z.int() }),
  replies: { 200: "Stored" },
});

export const htmlReply = { description: "A self-contained page", content: { "text/html": { schema: z.string() } } };

export const listRuns = operation({
  route: "GET /v1/agents/{agent}/runs",
  summary: "An agent's runs, newest first",
  roles: READERS,
  params: AgentParam,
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
  summary: "Run a task or, given its output, record and judge a run made elsewhere. Nothing is posted to the books",
  roles: ["agent"],
  params: AgentParam,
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
