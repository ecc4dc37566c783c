import { z } from "zod";
import { canonicalJson, sha256 } from "../core/digest.ts";
import { type JobStep, job } from "../core/job.ts";
import type { Interruption } from "../core/outage.ts";
import { Refusal } from "../core/refusal.ts";
import { causeOf } from "./cases.ts";
import { frozenWorldOf, type Task } from "./contracts/agent-package.ts";
import type { RevisionRecord } from "./contracts/agent-state.ts";
import { MAX_TIMEOUTS } from "./contracts/model.ts";
import { MAX_RUN_CHARACTERS, type Made, type Order, type RunRequest } from "./contracts/run.ts";
import type { Runtime } from "./contracts/runtime.ts";
import type { Trace } from "./contracts/trace.ts";
import { withFeedback } from "./evaluators/reported.ts";
import { graded } from "./evaluators/scorecard.ts";
import { checkInput } from "./families/prompt.ts";
import { type Attempt, brokeDown, judgeAttempts, runTasks } from "./kernel.ts";
import { noWork } from "./work.ts";

/** The same key always names the same run, and never another agent's. */
export const runIdOf = async (agent: string, key: string): Promise<string> =>
  `run_${(await sha256(JSON.stringify([agent, key]))).slice(0, 24)}`;

/** The order as it is to be kept. Refuses one that could never be carried out, while its sender is there to be told. */
export function checkOrder({ package: agent }: Runtime, order: Order, revisions: RevisionRecord[]): Order {
  if (JSON.stringify(order).length > MAX_RUN_CHARACTERS) {
    throw new Refusal(413, `The run is over ${MAX_RUN_CHARACTERS} characters in all.`);
  }
  const revision = order.made?.revision_id;
  if (revision !== undefined && !revisions.some(({ revision_id }) => revision_id === revision)) {
    throw new Refusal(422, `revision_id: ${agent.name} has no revision ${revision}.`);
  }
  const { input, expected = null } = order;
  try {
    if (!order.made) checkInput(agent, input);
    if (expected === null) return { ...order, input: agent.validation?.parseInput?.(input) ?? input };
    return { ...order, ...agent.validation?.parseCase?.({ input, expected }) };
  } catch (error) {
    throw new Refusal(422, `It is not a task that ${agent.name} can run: ${causeOf(error)}`);
  }
}

/** A run of a stored case's input is about that case, and is judged by its labels unless it brought its own. */
async function tasksOf({ package: agent, persistence }: Runtime, orders: Order[]): Promise<Task[]> {
  const stored = await persistence.cases.withInputs(
    agent.name,
    orders.map((order) => order.input),
  );
  const cases = new Map(stored.map((labelled) => [canonicalJson(labelled.input), labelled]));
  return orders.map(({ id, input, expected }) => {
    const known = cases.get(canonicalJson(input));
    return { subject: known?.id ?? id, key: id, input, expected: expected ?? known?.expected };
  });
}

const modeOf = ({ package: agent }: Runtime): Trace["mode"] => (agent.intake ? "shadow" : "live");
const worldOf = ({ package: agent }: Runtime): Promise<unknown> => agent.world?.live?.() ?? frozenWorldOf(agent);

/** Judges runs that have been made, in one call. It stores nothing. */
export async function judgeMade(runtime: Runtime, orders: (Order & { made: Made })[]): Promise<Trace[]> {
  const { persistence, package: agent } = runtime;
  const active = await persistence.activeRevision();
  const [tasks, world, revisions] = await Promise.all([
    tasksOf(runtime, orders),
    worldOf(runtime),
    persistence.state.revisions(),
  ]);
  const mode = modeOf(runtime);
  const attempts = orders.map(
    ({ id, made: { stopped: ending, score, feedback: _, revision_id = active.id, ...made } }, index): Attempt => {
      const { subject, input, expected } = tasks[index] as Task;
      const { versions } = revisions.find((revision) => revision.revision_id === revision_id) ?? active;
      const ruling = score === undefined ? undefined : graded(score, agent.profile.pass_score);
      const stopped = ending && "error" in ending ? brokeDown(ending.error) : (ending ?? ruling);
      return { id, agent: agent.name, mode, subject, revision_id, versions, input, expected, ...made, stopped };
    },
  );
  const traces = await judgeAttempts(runtime, attempts, { mode, world, wrapper: active.wrapper });
  return traces.map((trace, at) => ({ ...trace, judgement: withFeedback(trace.judgement, orders[at]?.made.feedback) }));
}

/** Runs the task, or judges the run that came with it. It stores nothing. */
export async function carryOut(runtime: Runtime, order: Order): Promise<Trace> {
  const { id, made } = order;
  if (made) return (await judgeMade(runtime, [{ ...order, made }]))[0] as Trace;
  const [revision, world, tasks] = await Promise.all([
    runtime.persistence.activeRevision(),
    worldOf(runtime),
    tasksOf(runtime, [order]),
  ]);
  const [trace] = await runTasks(runtime, { revision, mode: modeOf(runtime), world, tasks });
  return { ...(trace as Trace), id };
}

export interface RunJob {
  agent: string;
  order: Order;
}

export const runJobOf = job("run", z.custom<RunJob>(), (agent: string, order: Order) => [
  `run:${order.id}`,
  { agent, order },
]);

async function orderOf(runtime: Runtime, request: RunRequest): Promise<Order> {
  const { id: key, input, expected, output, revision_id, tool_calls = [], usage, score, feedback } = request;
  const { clock, improvement, package: agent } = runtime;
  const id = key === undefined ? clock.newId("run") : await runIdOf(agent.name, key);
  const made = {
    output,
    revision_id,
    tool_calls,
    score,
    feedback,
    usage: usage ?? noWork().usage,
    started_at: clock.now().toISOString(),
    duration_ms: 0,
  };
  const revisions = revision_id === undefined ? [] : await improvement.revisions();
  return checkOrder(runtime, { id, input, expected, made: output === undefined ? undefined : made }, revisions);
}

/** When only the judge was out, the answer is paid for already and just its grade is owed. */
function stillOwed(order: Order, { output, revision_id, tool_calls, usage, started_at, duration_ms }: Trace): Order {
  return output === null
    ? order
    : { ...order, made: { ...order.made, output, revision_id, tool_calls, usage, started_at, duration_ms } };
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
