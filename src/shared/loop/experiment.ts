import type { CaseHead } from "../contracts/case.ts";
import type { Stage } from "../contracts/workflow.ts";
import { sizeOf, stampOf } from "./cases.ts";
import { beginRound, runCases, runReplays } from "./experiment-batches.ts";
import {
  type Bench,
  currentPairs,
  Envelope,
  FIRST_ENVELOPE,
  gateInput,
  type LoopRuntime,
  summarise,
} from "./experiment-state.ts";
import { costGate, findingOf, isLost, runGates, safetyGate } from "./gates.ts";
import { earlyStop, LEAST_PROOF, signsOf } from "./sign-test.ts";

type Step = (bench: Bench, envelope: Envelope) => ReturnType<Stage<Envelope>["step"]>;

/** A candidate whose words are unsafe is never run: a secret in it would be sent to the model. */
const prepare: Step = async (bench, last) => {
  const envelope = await beginRound(bench, last);
  const safe = safetyGate({ ...gateInput(bench, envelope), pairs: [] }).passed;
  return safe ? { envelope } : { envelope, goto: "conclude" };
};

const train: Step = async (bench, envelope) => {
  const pairs = currentPairs(bench, envelope).filter((pair) => pair.source === "train");
  const stopped = earlyStop(signsOf(pairs)) !== null;
  if (!stopped && (await runCases(bench, envelope, "train", (head) => head.split === "train"))) {
    return { envelope, goto: "train" };
  }
  // Tries are scarce, so none goes to a candidate that a gate is already going to block.
  const input = gateInput(bench, envelope);
  const blocked = !costGate(input).passed || pairs.some((pair) => pair.critical && isLost(pair));
  if (blocked || input.standing.result === "lost") return { envelope, goto: "conclude" };
  if (!input.standing.promising) return { envelope, goto: "remaining" };
  const try_spent = await bench.runtime.persistence.state.spendTry(bench.id, sizeOf(bench.heads, "holdout"));
  return { envelope: { ...envelope, try_spent }, goto: try_spent ? "holdout" : "remaining" };
};

const holdout: Step = async (bench, envelope) => {
  const { standing } = gateInput(bench, envelope);
  if (standing.result === "lost") return { envelope, goto: "conclude" };
  if (standing.result === "proven") return { envelope };
  if (await runCases(bench, envelope, "holdout", (head) => head.split === "holdout")) {
    return { envelope, goto: "holdout" };
  }
  // The one sign test is kept until there are enough signs for it to pass. That depends on how many cases differ and
  // never on which side they favour, so it gives a useless change no better chance.
  const enough = standing.holdout.wins + standing.holdout.losses >= LEAST_PROOF;
  return { envelope: { ...envelope, sign_test: envelope.sign_test ?? (enough ? standing.holdout : null) } };
};

/** Whatever could be activated has met every case that it may see, so that the other gates miss none. */
const remaining: Step = async (bench, envelope) => {
  const visible = (head: CaseHead): boolean => envelope.try_spent || head.split === "train" || head.critical;
  return (await runCases(bench, envelope, "remaining", visible)) ? { envelope, goto: "remaining" } : { envelope };
};

const replay: Step = async (bench, envelope) =>
  (await runReplays(bench, envelope, "replay")) ? { envelope, goto: "replay" } : { envelope };

const conclude: Step = async (bench, envelope) => {
  const input = gateInput(bench, envelope);
  const gates = runGates(input);
  const finding = findingOf(gates, input.standing);
  // Cases that came in during the round would otherwise wait for the next night, or hide a loss from the gates.
  if (finding.status !== "rejected" && stampOf(bench.heads) !== envelope.cases_stamp) {
    return { envelope, goto: "prepare" };
  }
  const { proposals, state } = bench.runtime.persistence;
  const summary = summarise(bench, envelope, "done");
  await proposals.report(bench.id, finding.status === "rejected" ? { ...summary, wins_needed: null } : summary, gates);
  await state.conclude(bench.id, finding);
  return { envelope };
};

const STEPS = { prepare, train, holdout, remaining, replay, conclude };

/** Advances a proposal's experiment by one recorded step. */
export async function advanceExperiment(runtime: LoopRuntime, id: string): Promise<"again" | "done"> {
  const { state, cases, proposals } = runtime.persistence;
  const contest = await state.contest(id);
  if (contest.status !== "testing") return "done";
  const [heads, pairs] = await Promise.all([cases.heads(runtime.package.name), proposals.pairs(id)]);
  const bench = { runtime, id, contest, heads, pairs };
  const stages = Object.entries(STEPS).map(
    ([name, step]): Stage<Envelope> => ({ name, step: (envelope) => step(bench, envelope) }),
  );
  return runtime.workflow.advance(`experiment:${id}`, { envelope: Envelope, first: FIRST_ENVELOPE, stages });
}
