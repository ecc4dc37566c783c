import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import { Refusal } from "../../core/refusal.ts";
import { htmlResponse } from "../../core/responses.ts";
import { notStored } from "../../work/retention.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import { type Regression, regressionJob } from "../contracts/regression.ts";
import * as ops from "../operations/watching.ts";

async function regressionOf(services: LoopDeps, id: string): Promise<Regression> {
  const report = await services.regressions.get(id);
  if (!report) throw await notStored(services, `regression run ${id}`);
  return report;
}

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.listWatches, async (services, { params, query }) => {
    const { package: agent } = await services.runtimeOf(params.agent);
    return slicePage(await services.watches.list(agent.name), query);
  }),
  handle(ops.listPostedRuns, async (services, { params, query }) => {
    const { agent, id } = params;
    const revisions = await (await services.runtimeOf(params.agent)).improvement.revisions();
    if (!revisions.some(({ revision_id }) => revision_id === id)) {
      throw new Refusal(404, `This agent has no revision ${id}.`);
    }
    return services.watches.posted(agent, id, query);
  }),
  handle(ops.startRegression, async (services, { params }) => {
    const { package: agent, persistence } = await services.runtimeOf(params.agent);
    if ((await persistence.cases.list(agent.name, { limit: 1 })).items.length === 0) {
      throw new Refusal(409, `${agent.name} has no cases to rerun. Correct some of its results, or import cases.`);
    }
    const job = regressionJob(agent.name);
    await persistence.jobs.add([job]);
    return { job_id: job.id };
  }),
  handle(ops.listRegressions, async (services, { params, query }) => {
    const { package: agent } = await services.runtimeOf(params.agent);
    return services.regressions.list(agent.name, query);
  }),
  handle(ops.getRegression, (services, { params }) => regressionOf(services, params.id)),
  handle(ops.getRegressionReport, async (services, { params }) => {
    const report = await regressionOf(services, params.id);
    const { reporting } = await services.runtimeOf(report.agent);
    return htmlResponse(await reporting.regression(report));
  }),
];
