import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf } from "../../../src/shared/contracts/page.ts";
import { Refusal } from "../../../src/shared/contracts/refusal.ts";
import { RunMode, Trace, type Traces } from "../../../src/shared/contracts/trace.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import { IdParam, jsonReply, refusals, router } from "../router.ts";
import { AgentParam, runtimeOf } from "./agents.ts";

export const runs = router();

export const htmlReply = { description: "A self-contained page", content: { "text/html": { schema: z.string() } } };

async function traceOf(traces: Traces, id: string): Promise<Trace> {
  const [trace] = await traces.get([id]);
  if (!trace) throw new Refusal(404, `There is no run ${id}.`);
  return trace;
}

runs.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/runs",
    summary: "An agent's runs, newest first",
    request: { params: AgentParam, query: PageQuery.extend({ mode: RunMode.default("live") }) },
    responses: { 200: jsonReply(pageOf(Trace), "A page of traces"), ...refusals },
  },
  async (c) => {
    const { persistence, package: agent } = await runtimeOf(c);
    return c.json(await persistence.traces.list(agent.name, c.req.valid("query")), 200);
  },
);

runs.openapi(
  {
    method: "get",
    path: "/v1/runs/{id}",
    summary: "A run's trace",
    request: { params: IdParam },
    responses: { 200: jsonReply(Trace, "The trace"), ...refusals },
  },
  async (c) => c.json(await traceOf(c.var.services.traces, c.req.valid("param").id), 200),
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
    const trace = await traceOf(c.var.services.traces, c.req.valid("param").id);
    const { reporting } = await createRuntime(c.var.services, trace.agent);
    return c.html(await reporting.run(trace, `Run on ${trace.subject}`), 200);
  },
);
