import { canonicalJson, sha256 } from "../core/digest.ts";
import { Refusal } from "../core/refusal.ts";
import { causeOf } from "./cases.ts";
import type { Task } from "./contracts/agent-package.ts";
import { frozenWorldOf } from "./contracts/agent-package.ts";
import { MAX_RUN_CHARACTERS, type Made, type Order } from "./contracts/run.ts";
import type { Runtime } from "./contracts/runtime.ts";
import type { Trace } from "./contracts/trace.ts";
import { answerOf, brokeDown, outcomeOf, runTasks } from "./kernel.ts";

/** The same key always names the same run, and never another agent's. */
export const runIdOf = async (agent: string, key: string): Promise<string> =>
  `run_${(await sha256(JSON.stringify([agent, key]))).slice(0, 24)}`;

/** The order as it is to be kept. Refuses one that could never be carried out, while its sender is there to be told. */
export function checkOrder({ package: agent }: Runtime, order: Order, revisionIds: string[]): Order {
  if (JSON.stringify(order).length > MAX_RUN_CHARACTERS) {
    throw new Refusal(413, `The run is over ${MAX_RUN_CHARACTERS} characters in all.`);
  }
  const revision = order.made?.revision_id;
  if (revision !== undefined && !revisionIds.includes(revision)) {
    throw new Refusal(422, `revision_id: ${agent.name} has no revision ${revision}.`);
  }
  const { input, expected = null } = order;
  try {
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
  const { persistence, evaluation, package: agent } = runtime;
  const active = await persistence.activeRevision();
  const [tasks, world, revisions] = await Promise.all([
    tasksOf(runtime, orders),
    worldOf(runtime),
    persistence.state.revisions(),
  ]);
  const mode = modeOf(runtime);
  const runs = orders.map(({ id, made }, index) => ({ id, made, task: tasks[index] as Task }));
  const answers = runs.flatMap(({ task, made }) => (made.stopped ? [] : answerOf(runtime, task, made)));
  const setting = { mode, world, wrapper: active.wrapper };
  const rulings = (answers.length > 0 ? await evaluation.judge(answers, setting) : []).values();

  return runs.map(({ id, task: { subject, input, expected }, made: { stopped, revision_id = active.id, ...made } }) => {
    const ruling = stopped && "error" in stopped ? brokeDown(stopped.error) : (stopped ?? rulings.next().value);
    if (!ruling) throw new Error("The judge gave fewer judgements than there were answers.");
    const { versions } = revisions.find((revision) => revision.revision_id === revision_id) ?? active;
    return {
      id,
      agent: agent.name,
      mode,
      subject,
      revision_id,
      versions,
      input,
      ...made,
      ...outcomeOf(ruling, expected),
    };
  });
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
