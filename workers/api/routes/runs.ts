import { z } from "@hono/zod-openapi";
import { Case, Given } from "../../../src/shared/contracts/case.ts";
import { PageQuery, pageOf } from "../../../src/shared/contracts/page.ts";
import { Run, RunRequest, toRun, WaitingRun } from "../../../src/shared/contracts/run.ts";
import type { Services } from "../../../src/shared/contracts/services.ts";
import { RunMode, type Trace } from "../../../src/shared/contracts/trace.ts";
import { Verdict } from "../../../src/shared/contracts/verdict.ts";
import { audit } from "../../../src/shared/loop/agents.ts";
import { correctRun } from "../../../src/shared/loop/cases.ts";
import { notStored } from "../../../src/shared/loop/retention.ts";
import { submitRun } from "../../../src/shared/loop/runs.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import { requireEntity } from "../query.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";
import { AgentParam, runtimeOf } from "./agents.ts";

export const runs = router();

export const htmlReply = { description: "A self-contained page", content: { "text/html": { schema: z.string() } } };

async function traceOf(services: Services, id: string): Promise<Trace> {
  const [trace] = await services.traces.get([id]);
  if (!trace) throw await notStored(services, `run ${id}`);
  return trace;
}

runs.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/runs",
    summary: "An agent's runs, newest first",
    request: {
      params: AgentParam,
      query: PageQuery.extend({ mode: RunMode.default("live"), verdict: Verdict.optional() }),
    },
    responses: { 200: jsonReply(pageOf(Run), "A page of traces"), ...refusals },
  },
  async (c) => {
    const { persistence, package: agent } = await runtimeOf(c);
    const page = await persistence.traces.list(agent.name, c.req.valid("query"));
    return c.json({ ...page, items: page.items.map(toRun) }, 200);
  },
);

runs.openapi(
  {
    method: "get",
    path: "/v1/runs/{id}",
    summary: "A run's trace",
    request: { params: IdParam },
    responses: { 200: jsonReply(Run, "The trace"), ...refusals },
  },
  async (c) => c.json(toRun(await traceOf(c.var.services, c.req.valid("param").id)), 200),
);

runs.openapi(
  {
    method: "get",
    path: "/v1/runs/{id}/report",
    summary: "A run as a page: its result, verdict, checks and input",
    request: { params: IdParam },
    responses: { 200: htmlReply, ...refusals },
  },
  async (c) => {
    const trace = await traceOf(c.var.services, c.req.valid("param").id);
    const { reporting } = await createRuntime(c.var.services, trace.agent);
    return c.html(await reporting.run(trace, `Run on ${trace.subject}`), 200);
  },
);

runs.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/runs",
    summary: "Run a task or, given its output, record and judge a run made elsewhere. Nothing is posted to the books",
    request: { params: AgentParam, body: jsonBody(RunRequest) },
    responses: {
      200: jsonReply(Run, "The judged run"),
      202: jsonReply(WaitingRun, "The model is out or not configured. The run is kept, and finishes under this id"),
      ...refusals,
    },
  },
  async (c) => {
    const [runtime, request] = [await runtimeOf(c), c.req.valid("json")];
    // An agent with no `parseInput` takes any JSON, and its `entity` may mean anything.
    const { entity } = Object(runtime.package.parseInput && request.input);
    if (typeof entity === "string") await requireEntity(c, entity);
    const trace = await submitRun(runtime, request);
    const { id, outage } = trace;
    return outage ? c.json({ id, status: "waiting" as const, reason: outage.reason }, 202) : c.json(toRun(trace), 200);
  },
);

runs.openapi(
  {
    method: "post",
    path: "/v1/runs/{id}/correction",
    summary: "Say what a run should have answered, or with an empty body confirm it. Either makes a case",
    request: { params: IdParam, body: jsonBody(z.strictObject({ expected: Given.optional() })) },
    responses: { 200: jsonReply(Case, "The case"), ...refusals },
  },
  async (c) => {
    const { services, actor } = c.var;
    const { expected } = c.req.valid("json");
    const trace = await traceOf(services, c.req.valid("param").id);
    const made = await correctRun(await createRuntime(services, trace.agent), trace, expected);
    await audit(services, actor, expected === undefined ? "run.confirmed" : "run.corrected", trace.id, {
      case_id: made.id,
    });
    return c.json(made, 200);
  },
);
