import { z } from "zod";
import { canonicalJson } from "../core/digest.ts";
import type { JobStep } from "../core/job.ts";
import { job } from "../core/job.ts";
import type { Interruption } from "../core/outage.ts";
import { Refusal } from "../core/refusal.ts";
import { MAX_TIMEOUTS } from "./contracts/model.ts";
import type { Order, RunRequest } from "./contracts/run.ts";
import type { Runtime } from "./contracts/runtime.ts";
import type { Trace } from "./contracts/trace.ts";
import { carryOut, checkOrder, runIdOf } from "./orders.ts";

export interface RunJob {
  agent: string;
  order: Order;
}

export const runJobOf = job("run", z.custom<RunJob>(), (agent: string, order: Order) => [
  `run:${order.id}`,
  { agent, order },
]);

async function orderOf(runtime: Runtime, request: RunRequest): Promise<Order> {
  const { id: key, input, expected, output, revision_id, tool_calls = [], usage } = request;
  const { clock, improvement, package: agent } = runtime;
  const id = key === undefined ? clock.newId("run") : await runIdOf(agent.name, key);
  const made = {
    output,
    revision_id,
    tool_calls,
    usage: usage ?? { input_tokens: 0, output_tokens: 0, cost_microdollars: 0 },
    started_at: clock.now().toISOString(),
    duration_ms: 0,
  };
  const revisions = revision_id === undefined ? [] : await improvement.revisions();
  const order = { id, input, expected, made: output === undefined ? undefined : made };
  return checkOrder(
    runtime,
    order,
    revisions.map((revision) => revision.revision_id),
  );
}

/** When only the judge was out, the answer is paid for already and just its grade is owed. */
function stillOwed(order: Order, { output, revision_id, tool_calls, usage, started_at, duration_ms }: Trace): Order {
  return output === null
    ? order
    : { ...order, made: { output, revision_id, tool_calls, usage, started_at, duration_ms } };
}

/** Runs or records one task. A trace with an outage stands in for a run that is kept as a job. */
export async function submitRun(runtime: Runtime, request: RunRequest): Promise<Trace> {
  const { traces, jobs } = runtime.persistence;
  await runtime.package.validation?.admit?.(request.input);
  const order = await orderOf(runtime, request);
  const [earlier] = request.id === undefined ? [] : await traces.get([order.id]);
  if (earlier && canonicalJson(earlier.input) !== canonicalJson(order.input)) {
    throw new Refusal(409, `The id ${request.id} was already used for another input, in ${earlier.id}.`);
  }
  if (earlier) return earlier;
  const trace = await carryOut(runtime, order);
  if (trace.outage) await jobs.add([runJobOf(trace.agent, stillOwed(order, trace))]);
  await traces.add([trace]);
  // Of two requests at once with one id, the first to be stored is the run.
  return request.id === undefined ? trace : ((await traces.get([order.id]))[0] ?? trace);
}

export function withTimeouts(outage: Interruption, earlier: number): Interruption & { timeouts: number } {
  const timeouts = earlier + (outage.timeouts ?? 0);
  if (timeouts < MAX_TIMEOUTS) return { ...outage, timeouts };
  return {
    reason: `${outage.reason} It was tried ${timeouts} times, and given up.`,
    retry_after_seconds: null,
    timeouts,
  };
}

/** The job of a run that had to wait. */
export async function resumeRun(runtime: Runtime, { order }: RunJob): Promise<JobStep> {
  const { traces } = runtime.persistence;
  const [earlier] = await traces.get([order.id]);
  if (earlier && !earlier.outage) return "done";
  const trace = await carryOut(runtime, earlier ? stillOwed(order, earlier) : order);
  const outage = trace.outage && withTimeouts(trace.outage, earlier?.outage?.timeouts ?? 0);
  await traces.replaceInterrupted({ ...trace, outage });
  if (!outage || outage.timeouts >= MAX_TIMEOUTS) return "done";
  return { wait_seconds: outage.retry_after_seconds, reason: outage.reason };
}
