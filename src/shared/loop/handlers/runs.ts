import { type Handler, handlerFor } from "../../core/handler.ts";
import { htmlResponse } from "../../core/responses.ts";
import { notStored } from "../../work/retention.ts";
import { audit } from "../agents.ts";
import { correctRun } from "../cases.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import { toRun } from "../contracts/run.ts";
import type { Trace } from "../contracts/trace.ts";
import * as ops from "../operations/runs.ts";
import { submitRun } from "../runs.ts";

async function traceOf(services: LoopDeps, id: string): Promise<Trace> {
  const [trace] = await services.traces.get([id]);
  if (!trace) throw await notStored(services, `run ${id}`);
  return trace;
}

const handle = handlerFor<LoopDeps>();

export const handlers: Handler<LoopDeps>[] = [
  handle(ops.listCases, async (services, { params, query }) => {
    const { persistence, package: agent } = await services.runtimeOf(params.agent);
    return persistence.cases.list(agent.name, query);
  }),
  handle(ops.addCases, async (services, { params, input: { cases: given } }) => {
    await (await services.runtimeOf(params.agent)).improvement.importCases(given);
    return { imported: given.length };
  }),
  handle(ops.listRuns, async (services, { params, query }) => {
    const { persistence, package: agent } = await services.runtimeOf(params.agent);
    const page = await persistence.traces.list(agent.name, query);
    return { ...page, items: page.items.map(toRun) };
  }),
  handle(ops.getRun, async (services, { params }) => toRun(await traceOf(services, params.id))),
  handle(ops.getRunReport, async (services, { params }) => {
    const trace = await traceOf(services, params.id);
    const { reporting } = await services.runtimeOf(trace.agent);
    return htmlResponse(await reporting.run(trace, `Run on ${trace.subject}`));
  }),
  handle(ops.addRun, async (services, { params, input }) => {
    const trace = await submitRun(await services.runtimeOf(params.agent), input);
    const { id, outage } = trace;
    return outage
      ? Response.json({ id, status: "waiting" as const, reason: outage.reason }, { status: 202 })
      : toRun(trace);
  }),
  handle(ops.correctRun, async (services, { actor, params, input: { expected } }) => {
    const trace = await traceOf(services, params.id);
    const made = await correctRun(await services.runtimeOf(trace.agent), trace, expected);
    await audit(services, actor, expected === undefined ? "run.confirmed" : "run.corrected", trace.id, {
      case_id: made.id,
    });
    return made;
  }),
];
