import { z } from "zod";
import { IdParam, operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Regression } from "../contracts/regression.ts";
import { Posted, Watch } from "../contracts/watch.ts";
import { AgentParam } from "./agents.ts";
import { htmlReply } from "./runs.ts";

export const listWatches = operation({
  route: "GET /v1/agents/{agent}/watches",
  summary: "How each approved revision has done on its first live runs, newest first",
  roles: READERS,
  params: AgentParam,
  query: PageQuery,
  output: pageOf(Watch),
  replies: { 200: "A page of watches" },
});

export const listPostedRuns = operation({
  route: "GET /v1/agents/{agent}/revisions/{id}/posted",
  summary: "What a revision posted with no review, oldest first: what to check after a rollback",
  roles: READERS,
  params: AgentParam.extend(IdParam.shape),
  query: PageQuery,
  output: pageOf(Posted),
  replies: { 200: "A page of results" },
});

export const startRegression = operation({
  route: "POST /v1/agents/{agent}/regressions",
  summary: "Rerun the stored cases on the active wrapper now, as the nightly cron does",
  roles: [],
  params: AgentParam,
  output: z.object({ job_id: z.string() }),
  replies: { 202: "Queued" },
});

export const listRegressions = operation({
  route: "GET /v1/agents/{agent}/regressions",
  summary: "An agent's regression runs, newest first",
  roles: READERS,
  params: AgentParam,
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
