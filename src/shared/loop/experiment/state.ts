import { z } from "zod";
import { sizeOf } from "../cases.ts";
import type { Contest } from "../contracts/agent-state.ts";
import { DEFAULT_MARGIN } from "../contracts/agents.ts";
import type { CaseHead } from "../contracts/case.ts";
import { type Pair, SetAside } from "../contracts/proposal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import { FIRST_BAR } from "../sign-test.ts";
import { type GateInput, isCase, type Limits, limitsFor } from "./gates.ts";
import { callsModel } from "./pairs.ts";
import { holdoutRuns, type Repeating, runsFor } from "./repeats.ts";
import { standingOf } from "./standing.ts";

export type LoopRuntime = Omit<Runtime, "improvement" | "reporting">;

export const limitsOf = async ({ persistence, settings }: LoopRuntime): Promise<Limits> =>
  limitsFor(await persistence.state.origin(), settings.limits);

/** What an experiment carries from step to step. Its pairs are rows of their own. */
export const Envelope = z.object({
  /** The cases' stamp when this round began. It also names the round's frozen files. */
  cases_stamp: z.int().default(0),
  /** How many cases the agent had as each round began. */
  rounds: z.array(z.int()).default([]),
  method: z.string().nullable().default(null),
  /** A digest of the method and the frozen world. Runs are shared only under the same one. */
  conditions: z.string().default(""),
  replays: z.array(z.string()).default([]),
  quoted_cases: z.array(z.string()).default([]),
  try_spent: z.boolean().default(false),
  /** Fixed when its try is spent. */
  bar: z.object({ alpha: z.number(), margin: z.number() }).default(FIRST_BAR),
  final_p: z.number().nullable().default(null),
  /** The task that the last outage struck, and how often in a row it has been struck. */
  suspect: z.object({ key: z.string(), failures: z.int() }).nullable().default(null),
  /** How many times another task was run to learn whether the service is up. */
  controls: z.int().default(0),
  set_aside: z.array(SetAside.extend({ key: z.string() })).default([]),
});
export type Envelope = z.infer<typeof Envelope>;

export const FIRST_ENVELOPE: Envelope = Envelope.parse({});

/** An experiment as one step finds it. */
export interface Bench {
  runtime: LoopRuntime;
  id: string;
  contest: Contest;
  method: string;
  heads: CaseHead[];
  limits: Limits;
  /** The share that the agent's next try would have. */
  next_alpha: number;
  /** Every pair stored, some of which may be out of date. A step adds its own as it stores them. */
  pairs: Pair[];
  /** The most calls to the judge that this step has made or begun. */
  judge_calls: number;
}

/** Names one task at one version. A case and the document that it came from may share an id. */
export const keyOf = (task: Pick<Pair, "source" | "subject" | "version" | "repeat">): string =>
  `${isCase(task) ? "case" : "replay"}${task.repeat ?? ""}:${task.version}:${task.subject}`;

export const caseKey = ({ id, split, version }: CaseHead): string => keyOf({ source: split, subject: id, version });

export const replayKey = (subject: string, { cases_stamp }: Envelope): string =>
  keyOf({ source: "replay", subject, version: cases_stamp });

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * The cases by identity, in the order in which their signs are read. It is fixed before any is run. Each round's cases
 * follow the last round's, spread evenly, or a file sorted by topic would be judged on its first topic alone.
 */
export function readingOrder({ heads }: Bench, { rounds }: Envelope): CaseHead[][] {
  const ordered = rounds.flatMap((end, round) =>
    heads
      .slice(rounds[round - 1] ?? 0, end)
      .map((head, index) => ({ head, place: (index * GOLDEN_RATIO) % 1 }))
      .sort((a, b) => a.place - b.place)
      .map(({ head }) => head),
  );
  return [...Map.groupBy(ordered, (head) => head.identity).values()];
}

/** The tasks that need no further run. */
export const settledKeys = ({ pairs }: Bench, { set_aside }: Envelope): Set<string> =>
  new Set([...pairs.map(keyOf), ...set_aside.map(({ key }) => key)]);

/** Stops at the first identity that is not whole, so a slow or interrupted case keeps its place in the order. */
function readablePairs(bench: Bench, envelope: Envelope): Pair[] {
  const settled = settledKeys(bench, envelope);
  const byKey = new Map(bench.pairs.map((pair) => [keyOf(pair), pair]));
  const bySplit = Map.groupBy(readingOrder(bench, envelope), (group) => group[0]?.split);
  return [...bySplit.values()].flatMap((groups) => {
    const gap = groups.findIndex((group) => !group.every((head) => settled.has(caseKey(head))));
    return (gap < 0 ? groups : groups.slice(0, gap)).flat().flatMap((head) => byKey.get(caseKey(head)) ?? []);
  });
}

export function repeatingOf(bench: Bench, envelope: Envelope): Repeating {
  const { runtime, heads } = bench;
  const pairs = readablePairs(bench, envelope);
  const current = new Set(pairs.map(keyOf));
  const mayRepeat = callsModel(runtime) && runtime.settings.repeats !== false;
  return {
    pairs,
    repeats: bench.pairs.filter(({ repeat, ...first }) => repeat && current.has(keyOf(first))),
    bar: envelope.bar,
    runs: mayRepeat ? runsFor(heads.filter(({ split }) => split === "holdout").length) : 1,
  };
}

/** Leaves out a case that has been labelled again since its run, and the replays of earlier rounds. */
export function gateInput(bench: Bench, envelope: Envelope): GateInput {
  const replays = envelope.replays.map((subject) => replayKey(subject, envelope));
  const current = new Set([...bench.heads.map(caseKey), ...replays]);
  const holdout_size = sizeOf(bench.heads, "holdout");
  const repeating = repeatingOf(bench, envelope);
  const repeats = holdoutRuns(repeating).filter(({ repeat }) => repeat);
  // Rules cost nothing to run, so no edit makes them cheaper.
  const margin = callsModel(bench.runtime) ? (bench.runtime.settings.margin ?? DEFAULT_MARGIN) : 0;
  const bar = envelope.try_spent ? envelope.bar : { alpha: bench.next_alpha, margin };
  return {
    baseline: bench.contest.baseline.wrapper,
    candidate: bench.contest.candidate.wrapper,
    pairs: bench.pairs.filter((pair) => current.has(keyOf(pair))),
    set_aside: envelope.set_aside.flatMap(({ key, ...task }) => (current.has(key) ? task : [])),
    quoted_cases: envelope.quoted_cases,
    repeatable: bench.runtime.package.profile.llm === "rules",
    limits: bench.limits,
    standing: standingOf({ ...envelope, pairs: repeating.pairs, repeats, holdout_size, bar }),
  };
}
