import type { Evaluation, World } from "../contracts/agent-package.ts";
import type { Contest } from "../contracts/agent-state.ts";
import { type Interruption, interruptionOf, type Turns } from "../contracts/model.ts";
import type { Difference, Pair, Showing, Side, SideRun } from "../contracts/proposal.ts";
import type { Trace } from "../contracts/trace.ts";
import { type KernelRuntime, runTasks } from "./kernel.ts";
import { createPace, type Pace } from "./pace.ts";

/** A task for both wrappers. `expected` is null when nothing vouches for any answer. */
export type Bout = Omit<Pair, "baseline" | "candidate" | "changes"> & { input: unknown; expected: unknown };

export interface Attempt {
  side: Side;
  bout: Bout;
}

export type Finished = Attempt & { trace: Trace; run: SideRun };
export type Failure = Attempt & { outage: Interruption };

/** A longer value is shown cut short; its run has the whole. */
const SHOWN_CHARACTERS = 500;

export const callsModel = ({ package: { profile } }: KernelRuntime): boolean =>
  profile.llm !== "rules" || profile.evaluation === "model_judge";

function fieldsOf({ output, judgement }: Trace): Record<string, unknown> {
  const fields = typeof output === "object" && !Array.isArray(output) ? output : { output };
  return { ...fields, held_for_review: judgement.hold !== null };
}

function shown(value: unknown): unknown {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : value;
}

function changesBetween(before: SideRun["fields"], after: SideRun["fields"]): Difference["changes"] {
  return Object.keys({ ...before, ...after })
    .map((field) => ({ field, baseline: before[field] ?? null, candidate: after[field] ?? null }))
    .filter((change) => JSON.stringify(change.baseline) !== JSON.stringify(change.candidate))
    .map(({ field, baseline, candidate }) => ({ field, baseline: shown(baseline), candidate: shown(candidate) }));
}

function showingOf({ evaluation }: KernelRuntime, trace: Trace, expected: unknown): Showing {
  const { id, output, judgement, usage } = trace;
  const comparable = expected !== null && output !== null;
  const score = comparable ? evaluation.score(output, expected, judgement) : null;
  return {
    run_id: id,
    right: score?.right ?? 0,
    ...(score?.labelled === 0 && { unscored: true }),
    silently_wrong: comparable && judgement.hold === null && evaluation.harms(output, expected),
    tokens: usage.input_tokens + usage.output_tokens,
    cost_microdollars: usage.cost_microdollars,
  };
}

/** If the judge could not score either side, they tie: its confusion is no loss for a wrapper. */
export function pairOf({ input: _, expected: __, ...task }: Bout, baseline: SideRun, candidate: SideRun): Pair {
  const tie = (baseline.showing.unscored || candidate.showing.unscored) && { right: 0 };
  return {
    ...task,
    baseline: { ...baseline.showing, ...tie },
    candidate: { ...candidate.showing, ...tie },
    changes: changesBetween(baseline.fields, candidate.fields),
  };
}

const waitOf = ({ outage }: Failure): number => outage.retry_after_seconds ?? Number.MAX_VALUE;

/** The one that asks for the longest wait. */
export const worstOf = (failures: (Failure | null | undefined)[]): Failure | null =>
  failures.flatMap((failure) => failure ?? []).sort((a, b) => waitOf(b) - waitOf(a))[0] ?? null;

/** A side's tasks have one setting, so those that end together go to the judge in one trip. */
function judgingTogether(runtime: KernelRuntime, turns: Turns, side: Side): KernelRuntime {
  const { evaluation } = runtime;
  const judge: Evaluation["judge"] = (answers, setting) =>
    Promise.all(answers.map((answer) => turns.gather(side, answer, (all) => evaluation.judge(all, setting))));
  return { ...runtime, evaluation: { ...evaluation, judge } };
}

export interface Round {
  contest: Contest;
  world: World;
  attempts: Attempt[];
  /** Rounds that run at once share one. */
  pace?: Pace;
  /** Called once the last attempt has been begun. */
  onAllBegun?(): void;
}

/**
 * Both sides share one limit on calls. After an outage nothing more is begun. A model judges each task alone,
 * so that its outage loses no other task's run.
 */
export async function runAttempts(
  runtime: KernelRuntime,
  { contest, world, attempts, pace = createPace(runtime), onAllBegun }: Round,
): Promise<{ finished: Finished[]; failure: Failure | null }> {
  const finished: Finished[] = [];
  const failures: Failure[] = [];

  async function runTogether(side: Side, bouts: Bout[]): Promise<void> {
    const place = pace.place();
    const turns = pace.runsAhead ? place.turns : undefined;
    const tasks = bouts.map(({ subject, input, expected }) => ({ subject, input, expected, turns }));
    try {
      const traces = await runTasks(turns ? judgingTogether(runtime, turns, side) : runtime, {
        revision: contest[side],
        mode: "experiment",
        world,
        tasks,
      });
      if (place.dropped) return;
      for (const [index, bout] of bouts.entries()) {
        const trace = traces[index];
        if (!trace) throw new Error(`${bout.subject} has no run.`);
        if (trace.outage) {
          failures.push({ side, bout, outage: trace.outage });
          continue;
        }
        trace.duration_ms = Math.max(0, trace.duration_ms - place.waited_ms);
        const run = { showing: showingOf(runtime, trace, bout.expected), fields: fieldsOf(trace) };
        finished.push({ side, bout, trace, run });
      }
    } catch (error) {
      const outage = interruptionOf(error);
      if (!outage) throw error;
      failures.push(...bouts.map((bout) => ({ side, bout, outage })));
    }
  }

  const groups: [Side, Attempt[]][] = callsModel(runtime)
    ? attempts.map((attempt) => [attempt.side, [attempt]])
    : [...Map.groupBy(attempts, (attempt) => attempt.side)];
  await pace.tasks.map(groups, async ([side, group], position) => {
    if (position === groups.length - 1) onAllBegun?.();
    const bouts = group.map((attempt) => attempt.bout);
    if (!pace.halted) await runTogether(side, bouts);
    if (failures.length > 0) pace.halted = true;
  });
  return { finished, failure: worstOf(failures) };
}
