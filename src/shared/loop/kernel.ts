import pLimit from "p-limit";
import { type Interruption, interruptionOf, Outage } from "../core/outage.ts";
import { messageOf } from "../core/refusal.ts";
import { type Check, type Judgement, REFUSED } from "../core/verdict.ts";
import type { Answer, Setting, Task, World } from "./contracts/agent-package.ts";
import { isRefused } from "./contracts/model.ts";
import { COACHING_CALL } from "./contracts/reviews.ts";
import type { Runtime } from "./contracts/runtime.ts";
import type { RunMode, Trace, Work } from "./contracts/trace.ts";
import type { Revision } from "./contracts/wrapper.ts";
import { isLabelled } from "./evaluators/scorecard.ts";
import { addUsage, LAST_START_MS, LAST_STEP_MS, noWork, OUT_OF_TIME, toolCaller } from "./work.ts";

const countOf = ({ judgement }: Trace, result: Check["result"]): number =>
  judgement.scorecard.filter((check) => check.result === result).length;

/** By what was confirmed first: nonsense fails one check and no other is made, so it has the fewest failures. */
const isBetter = (second: Trace, first: Trace): boolean =>
  second.judgement.hold === null ||
  (countOf(second, "pass") - countOf(first, "pass") || countOf(first, "fail") - countOf(second, "fail")) > 0;

/** One trace for a task that the rules held and the model then read: the better answer, and the cost of both. */
export function betterOf(rules: Trace, model: Trace): Trace {
  const work = {
    started_at: rules.started_at,
    duration_ms: rules.duration_ms + model.duration_ms,
    tool_calls: model.tool_calls,
    usage: {
      input_tokens: rules.usage.input_tokens + model.usage.input_tokens,
      output_tokens: rules.usage.output_tokens + model.usage.output_tokens,
      cost_microdollars: model.usage.cost_microdollars,
    },
  };
  const refused = model.judgement.failure_type === REFUSED;
  if (model.outage || (!refused && isBetter(model, rules))) return { ...model, ...work };
  const words = model.output === null ? model.judgement.hold : "The model read it too, and did no better.";
  // A person still gets the rules' reading, but it does not show what the wrapper would have done.
  const unscored = refused && { verdict: model.judgement.verdict, failure_type: REFUSED };
  const judgement = { ...rules.judgement, ...unscored, hold: `${rules.judgement.hold} ${words}` };
  return { ...rules, ...work, judgement };
}

export const MAX_TURNS = 8;

const TOO_SLOW: Interruption = {
  reason: "The model timed out: its turns took too long in all.",
  retry_after_seconds: 1,
};

export type KernelRuntime = Pick<
  Runtime,
  "package" | "settings" | "clock" | "llm" | "firstLlm" | "prompt" | "tool" | "context" | "evaluation"
>;

/** What an agent did, before it is judged. With `stopped` it gave no answer or came with its score, and that stands in for the judge's ruling. */
export type Attempt = Omit<Trace, "judgement" | "outage"> &
  Pick<Task, "expected"> & { stopped?: Judgement | Interruption };

/** Adds to `work` as it goes, so that a run which throws still shows what it did and what it cost. */
export async function converse(runtime: KernelRuntime, task: Task, setting: Setting, work: Work): Promise<unknown> {
  const { llm, prompt, tool, context, clock } = runtime;
  const { wrapper } = setting;
  const messages = [prompt.system(wrapper, context.notes(wrapper)), ...prompt.turns(wrapper, task)];
  const deadline = task.deadline ?? clock.now().getTime() + LAST_STEP_MS;
  const callTool = toolCaller({ tool, task, setting, work, deadline, key: task.key ?? clock.newId("run") });
  const most = runtime.package.max_turns ?? MAX_TURNS;
  for (let turns = 0; turns < most; turns++) {
    // A caller that sets its own deadline says itself what passing it means.
    if (task.deadline === undefined && clock.now().getTime() > deadline) throw new Outage(TOO_SLOW, true);
    const { output, tool_calls, usage } = await llm.turn({ messages, tools: wrapper.toolset, task, setting, work });
    addUsage(work.usage, usage);
    if (tool_calls.length === 0) return output;
    messages.push({ role: "assistant", content: typeof output === "string" ? output : "", tool_calls });
    for (const call of tool_calls) {
      const { result } = await callTool(call);
      messages.push({ role: "tool", call_id: call.id, content: JSON.stringify(result) });
    }
  }
  throw new Error(`It was still calling tools after ${most} turns.`);
}

/** An outage, the agent's or the judge's, gives no verdict on the wrapper. */
export const outcomeOf = (ruling: Judgement | Interruption, expected: unknown): Pick<Trace, "judgement" | "outage"> =>
  "verdict" in ruling
    ? { judgement: { ...ruling, ...(isLabelled(expected) && { labelled: true }) }, outage: null }
    : {
        judgement: { scorecard: [], verdict: "needs_review", failure_type: null, hold: ruling.reason },
        outage: ruling,
      };

export function brokeDown(error: string): Judgement {
  const hold = `The run stopped with an error: ${error}`;
  const scorecard: Judgement["scorecard"] = [{ name: "run", result: "fail", detail: hold, evidence: [] }];
  return { scorecard, verdict: "fail", failure_type: "other", hold };
}

export function refusedRun(error: string): Judgement {
  const hold = `The model never answered: ${error}`;
  const scorecard: Judgement["scorecard"] = [{ name: "run", result: "doubt", detail: hold, evidence: [] }];
  return { scorecard, verdict: "needs_review", failure_type: REFUSED, hold };
}

export const wasRefused = ({ judgement }: Pick<Trace, "judgement">): boolean => judgement.failure_type === REFUSED;

/** One trace for each attempt, in order. Those that gave an answer are judged in one call. */
export async function judgeAttempts(
  { evaluation }: KernelRuntime,
  attempts: Attempt[],
  setting: Setting,
): Promise<Trace[]> {
  const answers = attempts.flatMap(({ stopped, subject, input, expected, output, tool_calls }): Answer[] =>
    stopped ? [] : [{ subject, input, expected, output, ...(evaluation.reads_calls && { tool_calls }) }],
  );
  const judgements = (answers.length > 0 ? await evaluation.judge(answers, setting) : []).values();
  return attempts.map(({ stopped, expected, ...run }) => {
    const ruling = stopped ?? judgements.next().value;
    if (!ruling) throw new Error("The judge gave fewer judgements than there were answers.");
    return { ...run, ...outcomeOf(ruling, expected) };
  });
}

export interface Batch {
  revision: Revision;
  mode: RunMode;
  world: World;
  tasks: Task[];
}

async function attempt(
  runtime: KernelRuntime,
  task: Task,
  setting: Setting,
  down: Interruption | undefined,
): Promise<Omit<Attempt, "id" | "agent" | "mode" | "revision_id" | "versions">> {
  const { subject, input, expected, coaching } = task;
  const started = runtime.clock.now();
  const work = noWork();
  if (coaching) work.tool_calls.push({ name: COACHING_CALL, input: null, decision: "ran", result: coaching });
  const ending = down
    ? { output: null, stopped: down }
    : await (runtime.package.conduct?.(task, setting, work) ?? converse(runtime, task, setting, work)).then(
        (output) => ({ output }),
        (error) => ({
          output: null,
          stopped: interruptionOf(error) ?? (isRefused(error) ? refusedRun : brokeDown)(messageOf(error)),
        }),
      );
  const duration_ms = runtime.clock.now().getTime() - started.getTime();
  return { subject, input, expected, ...work, ...ending, started_at: started.toISOString(), duration_ms };
}

async function runOnce(runtime: KernelRuntime, { revision, mode, world, tasks }: Batch): Promise<Trace[]> {
  const { clock, settings, package: agent } = runtime;
  const { id: revision_id, wrapper, versions } = revision;
  const setting = { mode, wrapper, world };
  // Once a service is down the tasks not yet begun are not tried, so that a batch does not hammer it.
  let down: Interruption | undefined;
  const lastStart = clock.now().getTime() + LAST_START_MS;
  const attempts = await pLimit(settings.concurrency).map(tasks, async (task) => {
    if (clock.now().getTime() > lastStart) down ??= OUT_OF_TIME;
    const made = await attempt(runtime, task, setting, down);
    const { stopped } = made;
    if (stopped && "reason" in stopped)
      down ??= { reason: stopped.reason, retry_after_seconds: stopped.retry_after_seconds };
    return { id: clock.newId("run"), agent: agent.name, mode, revision_id, versions, ...made };
  });
  return judgeAttempts(runtime, attempts, setting);
}

/** The first step alone, for a caller that cannot wait for a model. */
export const firstStepOf = (runtime: KernelRuntime): KernelRuntime => ({
  ...runtime,
  llm: runtime.firstLlm ?? runtime.llm,
  firstLlm: null,
});

/** One trace for each task, in order, judged together. It stores nothing, and throws only if the judge does. */
export async function runTasks(runtime: KernelRuntime, batch: Batch): Promise<Trace[]> {
  const traces = await runOnce(firstStepOf(runtime), batch);
  if (!runtime.firstLlm) return traces;
  const { onModel } = runtime.package;
  const held = batch.tasks.flatMap((task, position) => {
    const first = traces[position] as Trace;
    if (first.judgement.hold === null || first.outage) return [];
    return !onModel || (onModel.mayHelp(first.judgement) && onModel.admits(task.input))
      ? [{ task, position, first }]
      : [];
  });
  const seconds = await runOnce(runtime, { ...batch, tasks: held.map(({ task }) => task) });
  for (const [at, { position, first }] of held.entries()) traces[position] = betterOf(first, seconds[at] as Trace);
  return traces;
}
