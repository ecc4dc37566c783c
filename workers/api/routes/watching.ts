import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { Regression, regressionJob } from "../../../src/shared/loop/contracts/regression.ts";
import { Posted, Watch } from "../../../src/shared/loop/contracts/watch.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import type { Services } from "../../../src/shared/services.ts";
import { notStored } from "../../../src/shared/work/retention.ts";
import { IdParam, jsonReply, refusals, router } from "../router.ts";
import { AgentParam, runtimeOf } from "./agents.ts";
import { htmlReply } from "./runs.ts";

export const watching = router();

async function regressionOf(services: Services, id: string): Promise<Regression> {
  const report = await services.regressions.get(id);
  if (!report) throw await notStored(services, `regression run ${id}`);
  return report;
}

watching.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/watches",
    summary: "How each approved revision has done on its first live runs, newest first",
    request: { params: AgentParam, query: PageQuery },
    responses: { 200: jsonReply(pageOf(Watch), "A page of watches"), ...refusals },
  },
  async (c) => {
    const { package: agent } = await runtimeOf(c);
    return c.json(slicePage(await c.var.services.watches.list(agent.name), c.req.valid("query")), 200);
  },
);

watching.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/revisions/{id}/posted",
    summary: "What a revision posted with no review, oldest first: what to check after a rollback",
    request: { params: AgentParam.extend(IdParam.shape), query: PageQuery },
    responses: { 200: jsonReply(pageOf(Posted), "A page of results"), ...refusals },
  },
  async (c) => {
    const { agent, id } = c.req.valid("param");
    const revisions = await (await runtimeOf(c)).improvement.revisions();
    if (!revisions.some(({ revision_id }) => revision_id === id)) {
      throw new Refusal(404, `This agent has no revision ${id}.`);
    }
    return c.json(await c.var.services.watches.posted(agent, id, c.req.valid("query")), 200);
  },
);

watching.openapi(
  {
    method: "post",
    path: "/v1/agents/{agent}/regressions",
    summary: "Rerun the stored cases on the active wrapper now, as the nightly cron does",
    request: { params: AgentParam },
    responses: { 202: jsonReply(z.object({ job_id: z.string() }), "Queued"), ...refusals },
  },
  async (c) => {
    const { package: agent, persistence } = await runtimeOf(c);
    if ((await persistence.cases.list(agent.name, { limit: 1 })).items.length === 0) {
      throw new Refusal(409, `${agent.name} has no cases to rerun. Correct some of its results, or import cases.`);
    }
    const job = regressionJob(agent.name);
    await persistence.jobs.add([job]);
    return c.json({ job_id: job.id }, 202);
  },
);

watching.openapi(
  {
    method: "get",
    path: "/v1/agents/{agent}/regressions",
    summary: "An agent's regression runs, newest first",
    request: { params: AgentParam, query: PageQuery },
    responses: { 200: jsonReply(pageOf(Regression), "A page of reports"), ...refusals },
  },
  async (c) => {
    const { package: agent } = await runtimeOf(c);
    return c.json(await c.var.services.regressions.list(agent.name, c.req.valid("query")), 200);
  },
);

watching.openapi(
  {
    method: "get",
    path: "/v1/regressions/{id}",
    summary: "A regression run's report",
    request: { params: IdParam },
    responses: { 200: jsonReply(Regression, "The report"), ...refusals },
  },
  async (c) => c.json(await regressionOf(c.var.services, c.req.valid("param").id), 200),
);

watching.openapi(
  {
    method: "get",
    path: "/v1/regressions/{id}/report",
    summary: "A regression run's report as a page",
    request: { params: IdParam },
    responses: { 200: htmlReply, ...refusals },
  },
  async (c) => {
    const report = await regressionOf(c.var.services, c.req.valid("param").id);
    const { reporting } = await createRuntime(c.var.services, report.agent);
    return c.html(await reporting.regression(report), 200);
  },
);
