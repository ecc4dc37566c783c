import pLimit, { type LimitFunction } from "p-limit";
import { type Interruption, interruptionOf, Outage } from "../../core/outage.ts";
import { sleep } from "../../core/time.ts";
import { clip } from "../../core/wording.ts";
import type { World } from "../contracts/agent-package.ts";
import type { Contest } from "../contracts/agent-state.ts";
import type { Turns } from "../contracts/model.ts";
import type { Difference, Pair, Showing, Side, SideRun } from "../contracts/proposal.ts";
import type { Llm, TurnRequest } from "../contracts/runtime.ts";
import type { Trace } from "../contracts/trace.ts";
import { textOf } from "../evaluators/json.ts";
import { type KernelRuntime, runTasks, wasRefused } from "../kernel.ts";
import { scoreOf } from "../sign-test.ts";

/** How long bookkeeping waits for company while enough calls are ready, and so can afford to. */
const GATHER_MS = 25;
/** Tasks under way for each call allowed at once: one calling, one ready, and one being settled or reserved. */
const TASKS_AHEAD = 3;

/** One task's place at the model. */
export interface Place extends Turns {
  waited_ms: number;
  /** Its call was never made, because the pace was halted first. */
  dropped: boolean;
  onBegun(): void;
}

/** How fast an experiment's tasks are begun. */
export interface Pace {
  runsAhead: boolean;
  /** The runtime to run them on. Where the pace runs ahead, it takes any number of tasks, each with its place. */
  paced: KernelRuntime;
  /** Once set, no task and no call is begun. */
  halted: boolean;
  place(onBegun: () => void): Place;
}

/**
 * Whether tasks wait with their money reserved, so that the model never waits for our bookkeeping. The agent's own
 * calls must be the only ones to share the limit.
 */
export const runsAhead = ({ package: { profile, conduct } }: KernelRuntime): boolean =>
  profile.llm === "model" && !conduct && profile.evaluation !== "model_judge";

export function createPace(runtime: KernelRuntime): Pace {
  const { settings, clock, llm } = runtime;
  const [tasks, calls] = [pLimit(settings.concurrency * TASKS_AHEAD), pLimit(settings.concurrency)];

  function inTurn<Result>(line: LimitFunction, place: Place, work: () => Promise<Result>): Promise<Result> {
    const asked = clock.now().getTime();
    return line(async () => {
      place.waited_ms += clock.now().getTime() - asked;
      if (pace.halted) {
        place.dropped = true;
        throw new Outage({ reason: "The experiment stopped before this call's turn.", retry_after_seconds: 0 });
      }
      return work().catch((error) => {
        // Before the turn passes on, or the next call would go to a service that has just asked for a pause.
        if (interruptionOf(error)) pace.halted = true;
        throw error;
      });
    });
  }

  function turn(request: TurnRequest): ReturnType<Llm["turn"]> {
    const place = request.task.turns as Place;
    return inTurn(tasks, place, () => {
      place.onBegun();
      place.onBegun = () => {};
      return llm.turn(request);
    });
  }

  const gathering = new Map<string, { items: unknown[]; results: Promise<unknown[]> }>();
  async function gather<Item, Result>(
    kind: string,
    item: Item,
    send: (items: Item[]) => Promise<Result[]>,
  ): Promise<Result> {
    let group = gathering.get(kind);
    if (!group) {
      const items: Item[] = [];
      const results = sleep(calls.pendingCount >= settings.concurrency / 2 ? GATHER_MS : 0).then(() => {
        gathering.delete(kind);
        return send(items);
      });
      group = { items, results };
      gathering.set(kind, group);
    }
    const position = group.items.push(item) - 1;
    return (await group.results)[position] as Result;
  }

  const ahead = { ...runtime, settings: { ...settings, concurrency: Number.POSITIVE_INFINITY }, llm: { ...llm, turn } };
  const pace: Pace = {
    runsAhead: runsAhead(runtime),
    paced: runsAhead(runtime) ? ahead : runtime,
    halted: false,
    place(onBegun) {
      const place: Place = {
        gather,
        take: (call) => inTurn(calls, place, call),
        waited_ms: 0,
        dropped: false,
        onBegun,
      };
      return place;
    },
  };
  return pace;
}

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

const shown = (value: unknown): unknown =>
  textOf(value).length > SHOWN_CHARACTERS ? clip(textOf(value), SHOWN_CHARACTERS) : value;

function changesBetween(before: SideRun["fields"], after: SideRun["fields"]): Difference["changes"] {
  return Object.keys({ ...before, ...after })
    .map((field) => ({ field, baseline: before[field] ?? null, candidate: after[field] ?? null }))
    .filter((change) => JSON.stringify(change.baseline) !== JSON.stringify(change.candidate))
    .map(({ field, baseline, candidate }) => ({ field, baseline: shown(baseline), candidate: shown(candidate) }));
}

function showingOf({ evaluation }: KernelRuntime, trace: Trace, expected: unknown): Showing {
  const { id, output, judgement, usage } = trace;
  const comparable = expected !== null && output !== null;
  const score = expected === null ? null : evaluation.score(output, expected, judgement);
  return {
    run_id: id,
    right: comparable || judgement.score !== undefined ? (score?.right ?? 0) : 0,
    labelled: score?.labelled ?? 0,
    ...(judgement.score !== undefined && { passed: judgement.verdict === "pass" }),
    silently_wrong: comparable && judgement.hold === null && evaluation.harms(output, expected),
    tokens: usage.input_tokens + usage.output_tokens,
    cost_microdollars: usage.cost_microdollars,
  };
}

export const sideRunOf = (runtime: KernelRuntime, trace: Trace, expected: unknown): SideRun => ({
  showing: showingOf(runtime, trace, expected),
  fields: fieldsOf(trace),
});

/** A reply that was empty or cut off may be the doing of the service or of a setting, and so of that moment alone. */
export const saidSomething = ({ output }: Trace): boolean => textOf(output ?? "").trim() !== "";

/** If the judge could not score either side, they tie: its confusion is no loss for a wrapper. */
export function pairOf({ input: _, expected: __, ...task }: Bout, baseline: SideRun, candidate: SideRun): Pair {
  const tie = !(baseline.showing.labelled && candidate.showing.labelled) && { right: 0, labelled: 0 };
  return {
    ...task,
    baseline: { ...baseline.showing, ...tie },
    candidate: { ...candidate.showing, ...tie },
    ...(tie && { ungraded_difference: scoreOf(candidate.showing) - scoreOf(baseline.showing) }),
    changes: changesBetween(baseline.fields, candidate.fields),
  };
}

const refusalOf = ({ judgement }: Trace): Interruption => ({
  reason: judgement.hold ?? "",
  retry_after_seconds: 0,
  refused: true,
});

const waitOf = ({ outage }: Failure): number => outage.retry_after_seconds ?? Number.MAX_VALUE;

/** The one that asks for the longest wait. */
export const worstOf = (failures: (Failure | null | undefined)[]): Failure | null =>
  failures.flatMap((failure) => failure ?? []).sort((a, b) => waitOf(b) - waitOf(a))[0] ?? null;

/** A side's tasks are judged in one call, or two where rules read first, unless a task's own judging may meet an outage. */
const judgesAlone = (runtime: KernelRuntime): boolean => callsModel(runtime) && !runsAhead(runtime);

/** The most calls to the judge that so many bouts can take. */
export const judgeCallsFor = (runtime: KernelRuntime, bouts: number): number =>
  2 * (judgesAlone(runtime) ? bouts : 1) * (runtime.firstLlm ? 2 : 1);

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
 * Both sides share one limit on calls. After an outage nothing more is begun.
 */
export async function runAttempts(
  runtime: KernelRuntime,
  { contest, world, attempts, pace = createPace(runtime), onAllBegun }: Round,
): Promise<{ finished: Finished[]; failure: Failure | null }> {
  const finished: Finished[] = [];
  const failures: Failure[] = [];

  let unbegun = attempts.length;
  function begin(): void {
    unbegun -= 1;
    if (unbegun === 0) onAllBegun?.();
  }

  async function runTogether(side: Side, bouts: Bout[]): Promise<void> {
    const places = pace.runsAhead ? bouts.map(() => pace.place(begin)) : [];
    const tasks = bouts.map(({ subject, input, expected }, at) => ({ subject, input, expected, turns: places[at] }));
    try {
      const traces = await runTasks(pace.paced, { revision: contest[side], mode: "experiment", world, tasks });
      for (const [index, bout] of bouts.entries()) {
        const [trace, place] = [traces[index], places[index]];
        if (!trace) throw new Error(`${bout.subject} has no run.`);
        if (place?.dropped) continue;
        const outage = wasRefused(trace) ? refusalOf(trace) : trace.outage;
        if (outage) {
          failures.push({ side, bout, outage });
          continue;
        }
        trace.duration_ms = Math.max(0, trace.duration_ms - (place?.waited_ms ?? 0));
        finished.push({ side, bout, trace, run: sideRunOf(runtime, trace, bout.expected) });
      }
    } catch (error) {
      const outage = interruptionOf(error);
      if (!outage) throw error;
      failures.push(...bouts.map((bout) => ({ side, bout, outage })));
    }
  }

  const groups: [Side, Attempt[]][] = judgesAlone(runtime)
    ? attempts.map((attempt) => [attempt.side, [attempt]])
    : [...Map.groupBy(attempts, (attempt) => attempt.side)];
  await pLimit(pace.runsAhead ? groups.length || 1 : runtime.settings.concurrency).map(
    groups,
    async ([side, group]) => {
      const bouts = group.map((attempt) => attempt.bout);
      if (!pace.halted) await runTogether(side, bouts);
      if (failures.length > 0) pace.halted = true;
    },
  );
  const worst = worstOf(failures);
  // A task is the candidate's failure only if the baseline did not fail on it too.
  const shared = failures.some(({ side, bout }) => side === "baseline" && bout === worst?.bout);
  return { finished, failure: worst && shared ? { ...worst, side: "baseline" } : worst };
}
