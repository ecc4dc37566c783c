import type { Interruption } from "../../core/outage.ts";
import { sizeOf, stampOf } from "../cases.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { ExperimentStage } from "../contracts/proposal.ts";
import type { Stage } from "../contracts/runtime.ts";
import { differencesOf, finalP } from "../sign-test.ts";
import { hasRoomForBatch, type NextBouts, runStage, summarise } from "./batches.ts";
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
const running =
  (name: StageName, next: (bench: Bench) => NextBouts, after: (bench: Bench, envelope: Envelope) => Move): Step =>
  async (bench, last) => {
    const { envelope, finished, outage } = await runStage(bench, last, name, next(bench));
    if (envelope.set_aside.length > 0 && goesUnanswered(gateInput(bench, envelope)))
      return { envelope, goto: "conclude" };
    return finished ? after(bench, envelope) : { envelope, goto: name, outage };
  };

/** A candidate whose words are unsafe is never run: a secret in it would be sent to the model. Nor is an oversized one. */
const prepare: Step = async (bench, last) => {
  const envelope = await beginRound(bench, last);
  const words = { ...gateInput(bench, envelope), pairs: [] };
  if (!safetyGate(words).passed || !costGate(words).passed) return { envelope, goto: "conclude" };
  return { envelope, goto: envelope.try_spent ? "holdout" : "train" };
};

/** A failed try makes the next stricter, so none goes to a candidate that train's critical cases or its cost are going to block. */
const train = running(
  "train",
  (bench) => async (envelope, count) => {
    const { result, train_decided } = gateInput(bench, envelope).standing;
    if (train_decided && result === "lost") return [];
    return nextCases(bench, envelope, count, (head) => head.split === "train" && (head.critical || !train_decided));
  },
  (bench, envelope) => {
    const input = gateInput(bench, envelope);
    const blocked = !costGate(input).passed || losesCriticalCase(input) || input.standing.result === "lost";
    if (blocked) return { envelope, goto: "conclude" };
    return { envelope, goto: input.standing.promising ? "awaiting_try" : "remaining" };
  },
);

/** A stage of its own, so that `advanceExperiments` can hold a candidate here until its rivals have finished train. */
const awaiting_try: Step = async (bench, envelope) => {
  const { margin } = gateInput(bench, envelope).standing.bar;
  const number = await bench.runtime.persistence.state.spendTry(bench.id, sizeOf(bench.heads, "holdout"), margin);
  if (number === null) return { envelope, goto: "remaining" };
  return { envelope: { ...envelope, try_spent: true, bar: barOf(number, margin) }, goto: "holdout" };
};

const holdout = running(
  "holdout",
  (bench) => async (envelope, count) =>
    gateInput(bench, envelope).standing.result === "open"
      ? nextCases(bench, envelope, count, (head) => head.split === "holdout")
      : [],
  (bench, envelope) => {
    const { result } = gateInput(bench, envelope).standing;
    if (result !== "open") return { envelope, goto: result === "lost" ? "conclude" : "remaining" };
    // The one final test waits for cases that came in meanwhile.
    if (hasNewCases(bench, envelope)) return { envelope, goto: "prepare" };
    const due = envelope.final_p === null && finalTestIsDue(repeatingOf(bench, envelope));
    return { envelope, goto: due ? "repeat" : "remaining" };
  },
);

const repeat = running(
  "repeat",
  (bench) => (envelope, count) => nextRepeats(bench, envelope, count),
  (bench, envelope) => {
    if (hasNewCases(bench, envelope)) return { envelope, goto: "prepare" };
    const final_p = finalP(differencesOf(holdoutRuns(repeatingOf(bench, envelope))), envelope.bar);
    return { envelope: { ...envelope, final_p }, goto: "remaining" };
  },
);

/** Whatever could be activated has met every case that it may see, so that the other gates miss none. */
const remaining = running(
  "remaining",
  (bench) => (envelope, count) => {
    const visible = (head: CaseHead): boolean => envelope.try_spent || head.split === "train" || head.critical;
    return nextCases(bench, envelope, count, visible);
  },
  (_, envelope) => ({ envelope, goto: "replay" }),
);

const replay = running(
  "replay",
  (bench) => (envelope, count) => nextReplays(bench, envelope, count),
  (_, envelope) => ({ envelope, goto: "conclude" }),
);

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

/** The other stages must see the rivals and the cases as they are by then, so they wait for the job's next step. */
const FOLLOW_AT_ONCE: (StageName | undefined)[] = ["train", "holdout", "repeat", "remaining", "replay"];

/** Advances one proposal's experiment by a few recorded steps. Gives the outage that cut it short, if one did. */
export async function advanceExperiment(bench: Bench): Promise<Interruption | null> {
  const { workflow, persistence } = bench.runtime;
  let stopped: Interruption | null = null;
  let goesOn = true;
  const stages = Object.entries(STEPS).map(
    ([name, step]): Stage<Envelope> => ({
      name,
      async step(last) {
        const { envelope, goto, outage = null } = await (last.method === bench.method ? step : prepare)(bench, last);
        if (goto) await persistence.proposals.report(bench.id, summarise(bench, envelope, goto), []);
        stopped = outage;
        goesOn = goto !== name && FOLLOW_AT_ONCE.includes(goto) && hasRoomForBatch(bench);
        return { envelope, goto };
      },
    }),
  );
  while (goesOn)
    await workflow.advance(`experiment:${bench.id}`, { envelope: Envelope, first: FIRST_ENVELOPE, stages });
  return stopped;
}
