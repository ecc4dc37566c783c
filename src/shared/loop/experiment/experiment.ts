import type { Interruption } from "../../core/outage.ts";
import { sizeOf, stampOf } from "../cases.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { ExperimentStage } from "../contracts/proposal.ts";
import type { Stage } from "../contracts/runtime.ts";
import { differencesOf, finalP } from "../sign-test.ts";
import { hasRoomForBatch, type NextBouts, runStage, STEP_MS, summarise } from "./batches.ts";
import { costGate, findingOf, goesUnanswered, losesCriticalCase, runGates, safetyGate } from "./gates.ts";
import { finalTestIsDue, holdoutRuns } from "./repeats.ts";
import { beginRound, nextCases, nextRepeats, nextReplays } from "./round.ts";
import { type Bench, Envelope, FIRST_ENVELOPE, gateInput, repeatingOf } from "./state.ts";
import { barOf } from "./tries.ts";

type StageName = Exclude<ExperimentStage, "queued" | "done">;

/** With no `goto`, the experiment is over. */
interface Move {
  envelope: Envelope;
  goto?: StageName;
  outage?: Interruption | null;
}
type Step = (bench: Bench, envelope: Envelope) => Promise<Move>;

const hasNewCases = ({ heads }: Bench, { cases_stamp }: Envelope): boolean => stampOf(heads) !== cases_stamp;

/** A stage that runs tasks. It comes back to itself until `next` has none, and then `after` says where to go. */
interface Course {
  name: StageName;
  next(bench: Bench): NextBouts;
  after(bench: Bench, envelope: Envelope): Move;
  /** If it is to be followed by this one, the tasks under way go on as that one's, and the model is never left idle. */
  runsInto?: Course;
}

const running =
  (first: Course): Step =>
  async (bench, last) => {
    let course = first;
    const next: NextBouts = async (envelope, count) => {
      const bouts = await course.next(bench)(envelope, count);
      const { runsInto } = course;
      if (bouts.length > 0 || !runsInto || course.after(bench, envelope).goto !== runsInto.name) return bouts;
      course = runsInto;
      return next(envelope, count);
    };
    const { envelope, finished, outage } = await runStage(bench, last, () => course.name, next);
    if (envelope.set_aside.length > 0 && goesUnanswered(gateInput(bench, envelope)))
      return { envelope, goto: "conclude" };
    return finished ? course.after(bench, envelope) : { envelope, goto: course.name, outage };
  };

/** A candidate whose words are unsafe is never run: a secret in it would be sent to the model. Nor is an oversized one. */
const prepare: Step = async (bench, last) => {
  const envelope = await beginRound(bench, last);
  const words = { ...gateInput(bench, envelope), pairs: [] };
  if (!safetyGate(words).passed || !costGate(words).passed) return { envelope, goto: "conclude" };
  return { envelope, goto: envelope.try_spent ? "holdout" : "train" };
};

/** A failed try makes the next stricter, so none goes to a candidate that train's critical cases or its cost are going to block. */
const train = running({
  name: "train",
  next: (bench) => async (envelope, count) => {
    const { result, train_decided } = gateInput(bench, envelope).standing;
    if (train_decided && result === "lost") return [];
    return nextCases(bench, envelope, count, (head) => head.split === "train" && (head.critical || !train_decided));
  },
  after(bench, envelope) {
    const input = gateInput(bench, envelope);
    const blocked = !costGate(input).passed || losesCriticalCase(input) || input.standing.result === "lost";
    if (blocked) return { envelope, goto: "conclude" };
    return { envelope, goto: input.standing.promising ? "awaiting_try" : "remaining" };
  },
});

/** A stage of its own, so that `advanceExperiments` can hold a candidate here until its rivals have finished train. */
const awaiting_try: Step = async (bench, envelope) => {
  const { margin } = gateInput(bench, envelope).standing.bar;
  const number = await bench.runtime.persistence.state.spendTry(bench.id, sizeOf(bench.heads, "holdout"), margin);
  if (number === null) return { envelope, goto: "remaining" };
  return { envelope: { ...envelope, try_spent: true, bar: barOf(number, margin) }, goto: "holdout" };
};

/** Whatever could be activated has met every case that it may see, so that the other gates miss none. */
const REMAINING: Course = {
  name: "remaining",
  next: (bench) => (envelope, count) => {
    const visible = (head: CaseHead): boolean => envelope.try_spent || head.split === "train" || head.critical;
    return nextCases(bench, envelope, count, visible);
  },
  after: (_, envelope) => ({ envelope, goto: envelope.replays.length > 0 ? "replay" : "conclude" }),
};
const remaining = running(REMAINING);

const holdout = running({
  name: "holdout",
  next: (bench) => async (envelope, count) =>
    gateInput(bench, envelope).standing.result === "open"
      ? nextCases(bench, envelope, count, (head) => head.split === "holdout")
      : [],
  after(bench, envelope) {
    const { result } = gateInput(bench, envelope).standing;
    if (result !== "open") return { envelope, goto: result === "lost" ? "conclude" : "remaining" };
    // The one final test waits for cases that came in meanwhile.
    if (hasNewCases(bench, envelope)) return { envelope, goto: "prepare" };
    const due = envelope.final_p === null && finalTestIsDue(repeatingOf(bench, envelope));
    return { envelope, goto: due ? "repeat" : "remaining" };
  },
  runsInto: REMAINING,
});

const repeat = running({
  name: "repeat",
  next: (bench) => (envelope, count) => nextRepeats(bench, envelope, count),
  after(bench, envelope) {
    if (hasNewCases(bench, envelope)) return { envelope, goto: "prepare" };
    const final_p = finalP(differencesOf(holdoutRuns(repeatingOf(bench, envelope))), envelope.bar);
    return { envelope: { ...envelope, final_p }, goto: "remaining" };
  },
});

const replay = running({
  name: "replay",
  next: (bench) => (envelope, count) => nextReplays(bench, envelope, count),
  after: (_, envelope) => ({ envelope, goto: "conclude" }),
});

const conclude: Step = async (bench, envelope) => {
  // Cases that came in during the round could hide a loss from the gates.
  if (hasNewCases(bench, envelope)) return { envelope, goto: "prepare" };
  const input = gateInput(bench, envelope);
  const gates = runGates(input);
  const { proposals, state } = bench.runtime.persistence;
  await proposals.report(bench.id, summarise(bench, envelope, "done"), gates);
  await state.conclude(bench.id, findingOf(gates, input.standing));
  return { envelope };
};

const STEPS: Record<StageName, Step> = { prepare, train, awaiting_try, holdout, repeat, remaining, replay, conclude };

const FOLLOW_AT_ONCE: (StageName | undefined)[] = ["train", "holdout", "repeat", "remaining", "replay"];
/** These must see the rivals, the settings and the cases as they are by then. If any has changed, the job's next step does. */
const FOLLOW_IF_UNCHANGED: (StageName | undefined)[] = ["awaiting_try", "conclude"];

/** Advances one proposal's experiment by a few recorded steps. Gives the outage that cut it short, if one did. */
export async function advanceExperiment(
  bench: Bench,
  isUnchanged: () => Promise<boolean>,
): Promise<Interruption | null> {
  const { workflow, persistence, clock } = bench.runtime;
  const deadline = clock.now().getTime() + STEP_MS;
  async function mayFollow(stage: StageName | undefined): Promise<boolean> {
    if (FOLLOW_AT_ONCE.includes(stage)) return hasRoomForBatch(bench);
    return FOLLOW_IF_UNCHANGED.includes(stage) && clock.now().getTime() < deadline && isUnchanged();
  }

  let stopped: Interruption | null = null;
  let goesOn = true;
  const stages = Object.entries(STEPS).map(
    ([name, step]): Stage<Envelope> => ({
      name,
      async step(last) {
        const { envelope, goto, outage = null } = await (last.method === bench.method ? step : prepare)(bench, last);
        if (goto) await persistence.proposals.report(bench.id, summarise(bench, envelope, goto), []);
        stopped = outage;
        goesOn = !outage && goto !== name && (await mayFollow(goto));
        return { envelope, goto };
      },
    }),
  );
  while (goesOn)
    await workflow.advance(`experiment:${bench.id}`, { envelope: Envelope, first: FIRST_ENVELOPE, stages });
  return stopped;
}
