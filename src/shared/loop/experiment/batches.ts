import type { Interruption } from "../../core/outage.ts";
import { backoffSeconds } from "../../work/contracts/lease.ts";
import type { World } from "../contracts/agent-package.ts";
import type { Difference, Experiment, ExperimentStage, KeptRun, Pair, Side } from "../contracts/proposal.ts";
import { differencesOf, eValue, finalP, sum } from "../sign-test.ts";
import { isCase, isChangedReplay, isLost } from "./gates.ts";
import {
  type Attempt,
  type Bout,
  callsModel,
  createPace,
  type Failure,
  judgeCallsFor,
  pairOf,
  type Round,
  runAttempts,
  saidSomething,
  worstOf,
} from "./pairs.ts";
import { caseBouts, frozen, nameOfCandidate, runName, sharedSince } from "./round.ts";
import { scoresOf } from "./scores.ts";
import { type Bench, caseKey, type Envelope, gateInput, keyOf } from "./state.ts";

/** A summary is one D1 row of at most 2 MB. Past this much in a list, its entries name their runs and no more. */
const DETAIL_CHARACTERS = 100_000;
const MAX_WON_CASES = 200;

function differences(pairs: Pair[]): Difference[] {
  let room = DETAIL_CHARACTERS;
  return pairs.map(({ subject, baseline, candidate, changes }) => {
    if (room >= 0) room -= JSON.stringify(changes).length;
    const runs = { baseline_run_id: baseline.run_id, candidate_run_id: candidate.run_id };
    return { subject, ...runs, changes: room >= 0 ? changes : [] };
  });
}

export function summarise(bench: Bench, envelope: Envelope, stage: ExperimentStage): Experiment {
  const { pairs, standing, set_aside } = gateInput(bench, envelope);
  const cases = pairs.filter(isCase);
  const won = cases.filter(({ baseline, candidate }) => candidate.right > baseline.right);
  return {
    ...standing.holdout,
    signs: differencesOf(standing.runs.holdout).map(Math.sign),
    differences: standing.differences,
    train_e_value: standing.train_e_value,
    train: standing.train,
    scores: scoresOf(standing.runs.holdout),
    train_scores: scoresOf(standing.runs.train),
    ...standing.bar,
    final_p: envelope.final_p,
    e_value: eValue(standing.differences, standing.bar.margin),
    p_value: finalP(differencesOf(standing.runs.holdout), standing.bar),
    wins_needed: standing.wins_needed,
    try_spent: envelope.try_spent,
    cases_stamp: envelope.cases_stamp,
    method: envelope.method,
    progress: { stage, cases_run: cases.length, cases: bench.heads.length, replays_run: pairs.length - cases.length },
    waiting: null,
    won_cases: differences(won.slice(0, MAX_WON_CASES)),
    lost_cases: differences(cases.filter(isLost)),
    changed_documents: differences(pairs.filter(isChangedReplay)),
    set_aside,
  };
}

const SIDES: Side[] = ["baseline", "candidate"];
/** A model's batch is two tasks for each call allowed at once, so stopping early or crashing wastes few calls. */
const TASKS_PER_SLOT = 2;
const TASKS_WITHOUT_MODEL = 32;
/** A step goes on to another batch until it has run this long. Then other jobs get their turn. */
export const STEP_MS = 4_000;
const REPORT_MS = 500;
/** Cloudflare allows one delivery 32 calls to other Workers. */
const MOST_JUDGE_CALLS = 28;
const FAILURES_BEFORE_CONTROL = 3;

/** Gives up to `count` tasks, and none when the stage is over. */
export type NextBouts = (envelope: Envelope, count: number) => Promise<Bout[]>;

export interface Progress {
  envelope: Envelope;
  finished: boolean;
  outage: Interruption | null;
}

const batchSize = ({ runtime }: Bench): number =>
  callsModel(runtime) ? TASKS_PER_SLOT * runtime.settings.concurrency : TASKS_WITHOUT_MODEL;

export const hasRoomForBatch = (bench: Bench): boolean =>
  bench.judge_calls + judgeCallsFor(bench.runtime, batchSize(bench)) <= MOST_JUDGE_CALLS;

/** Runs what is missing of each pair, and stores every run that finished, whether or not its pair did. */
async function runBatch(
  bench: Bench,
  envelope: Envelope,
  world: World,
  bouts: Bout[],
  pacing: Pick<Round, "pace" | "onAllBegun"> = {},
): Promise<Failure | null> {
  const { runtime, contest } = bench;
  bench.judge_calls += judgeCallsFor(runtime, bouts.length);
  const { proposals, traces } = runtime.persistence;
  const owners = { baseline: contest.baseline.id, candidate: await nameOfCandidate(contest.candidate.wrapper) };
  const nameOf = (side: Side, bout: Bout): string => runName(envelope.conditions, owners[side], keyOf(bout));
  const wanted = bouts.flatMap((bout) => SIDES.map((side): Attempt => ({ side, bout })));
  const runs = await proposals.keptRuns(
    wanted.map(({ side, bout }) => nameOf(side, bout)),
    sharedSince(bench),
  );
  const attempts = wanted.filter(({ side, bout }) => !runs.has(nameOf(side, bout)));
  const { finished, failure } = await runAttempts(runtime, { contest, world, attempts, ...pacing });
  for (const { side, bout, run } of finished) runs.set(nameOf(side, bout), run);

  const pairs = bouts.flatMap((bout) => {
    const [baseline, candidate] = SIDES.map((side) => runs.get(nameOf(side, bout)));
    return baseline && candidate ? pairOf(bout, baseline, candidate) : [];
  });
  // A baseline's run serves the other candidates. A candidate's is kept only until its pair is whole.
  const at = runtime.clock.now().getTime();
  const kept = finished
    .filter(({ trace }) => saidSomething(trace))
    .filter(({ side, bout }) => side === "baseline" || !runs.has(nameOf("baseline", bout)))
    .map(({ side, bout, run }): KeptRun => ({ name: nameOf(side, bout), at, run }));
  await traces.add(finished.map(({ trace }) => trace));
  await proposals.addPairs(bench.id, pairs, kept);
  bench.pairs.push(...pairs);
  return failure;
}

/**
 * Runs the baseline on some other case, to tell a service that is down from a task that it cannot do. The result is
 * no evidence and is not kept. False when there is no other case to run.
 */
async function serviceIsUp(bench: Bench, envelope: Envelope, world: World): Promise<Interruption | boolean> {
  const paired = new Set(bench.pairs.map(keyOf));
  const others = bench.heads.filter((head) => caseKey(head) !== envelope.suspect?.key);
  const proved = others.filter((head) => paired.has(caseKey(head)));
  const choice = proved.length > 0 ? proved : others;
  const at = envelope.controls % choice.length;
  const [bout] = await caseBouts(bench, choice.slice(at, at + 1));
  if (!bout) return false;
  const attempts: Attempt[] = [{ side: "baseline", bout }];
  return (await runAttempts(bench.runtime, { contest: bench.contest, world, attempts })).failure?.outage ?? true;
}

/**
 * The task that an outage struck goes first after the wait, and alone: a rate limit that lets one call through must
 * let this one through. It is set aside only if it keeps failing, and fails once more between two runs of another.
 */
async function retry(bench: Bench, last: Envelope, world: World, bout: Bout): Promise<Omit<Progress, "finished">> {
  const key = keyOf(bout);
  const failures = last.suspect?.failures ?? 0;
  const controlled = failures >= FAILURES_BEFORE_CONTROL;
  const envelope = { ...last, suspect: null, controls: last.controls + Number(controlled) };
  function waiting(outage: Interruption): Omit<Progress, "finished"> {
    // A refusal of one task asks for no wait, and here the control may have been refused too.
    const retry_after_seconds = outage.refused
      ? backoffSeconds(failures - FAILURES_BEFORE_CONTROL)
      : outage.retry_after_seconds;
    return {
      envelope: { ...envelope, suspect: { key, failures: failures + 1 } },
      outage: { ...outage, retry_after_seconds },
    };
  }

  const before = controlled && (await serviceIsUp(bench, last, world));
  if (typeof before === "object") return waiting(before);
  const failure = await runBatch(bench, envelope, world, [bout]);
  if (!failure) return { envelope, outage: null };
  const { side, outage } = failure;
  if (outage.paused) return { envelope, outage };
  if (!(before || (controlled && outage.refused)) || outage.retry_after_seconds === null) return waiting(outage);
  const after = await serviceIsUp(bench, last, world);
  if (typeof after === "object") return waiting(after);
  const aside = { key, subject: bout.subject, critical: bout.critical, side, reason: outage.reason };
  return { envelope: { ...envelope, set_aside: [...envelope.set_aside, aside] }, outage: null };
}

/** One that is untried or behind may be abandoned after any batch, and calls made ahead of that would be wasted. */
function holdsItsOwn({ pairs }: Bench): boolean {
  return pairs.length > 0 && sum(differencesOf(pairs)) >= 0;
}

interface Running {
  bouts: Bout[];
  /** Every task has been begun, or the batch is over. */
  begun: Promise<unknown>;
  stored: Promise<Failure | null>;
}

/**
 * Runs batches until the stage is over, the step's time is up or an outage stops it. Each batch is stored. Where the
 * pace runs ahead, a batch begins as soon as the last one has begun all its tasks.
 */
export async function runStage(
  bench: Bench,
  last: Envelope,
  stage: () => ExperimentStage,
  next: NextBouts,
): Promise<Progress> {
  const { runtime } = bench;
  const count = batchSize(bench);
  const deadline = runtime.clock.now().getTime() + STEP_MS;
  const mayGoOn = (): boolean => runtime.clock.now().getTime() < deadline && hasRoomForBatch(bench);
  const first = await next(last, count);
  if (first.length === 0) return { envelope: last, finished: true, outage: null };
  const world = await frozen<World>(bench, last, "world");
  const suspect = first.find((bout) => keyOf(bout) === last.suspect?.key);
  if (suspect) return { ...(await retry(bench, last, world, suspect)), finished: false };

  const envelope = { ...last, suspect: null };
  const pace = createPace(runtime);
  function start(bouts: Bout[]): Running {
    const { promise, resolve } = Promise.withResolvers<void>();
    const stored = runBatch(bench, envelope, world, bouts, { pace, onAllBegun: resolve });
    return { bouts, stored, begun: Promise.race([promise, stored.catch(() => null)]) };
  }

  async function startAfter(running: Running): Promise<Running | null> {
    const wanted = await next(envelope, 2 * count);
    // The batch before has ended the stage, so the rest of this one would be wasted.
    if (wanted.length === 0) pace.halted = true;
    const taken = new Set(running.bouts.map(keyOf));
    const bouts = wanted.filter((bout) => !taken.has(keyOf(bout))).slice(0, count);
    await running.begun;
    return bouts.length > 0 && !pace.halted && mayGoOn() ? start(bouts) : null;
  }

  let reported = 0;
  let running = start(first);
  let ahead: Running | null = null;
  try {
    for (;;) {
      ahead = pace.runsAhead && holdsItsOwn(bench) ? await startAfter(running) : null;
      const stopped = await running.stored;
      const failure = stopped && worstOf([stopped, await ahead?.stored]);
      if (failure) {
        const struck = failure.outage.paused
          ? null
          : { key: keyOf(failure.bout), failures: failure.outage.refused ? FAILURES_BEFORE_CONTROL : 1 };
        return { envelope: { ...envelope, suspect: struck }, finished: false, outage: failure.outage };
      }
      const bouts = ahead?.bouts ?? (await next(envelope, count));
      if (!ahead && (bouts.length === 0 || pace.halted || !mayGoOn())) {
        return { envelope, finished: bouts.length === 0, outage: null };
      }
      running = ahead ?? start(bouts);
      if (runtime.clock.now().getTime() - reported < REPORT_MS) continue;
      reported = runtime.clock.now().getTime();
      await runtime.persistence.proposals.report(bench.id, summarise(bench, envelope, stage()), []);
    }
  } finally {
    // After an error no call may be left running, unrecorded, behind the job's back.
    pace.halted = true;
    await Promise.allSettled([running.stored, ahead?.stored]);
  }
}
