// Whole series of tries, decided by the product's own statistics with no server, so that thousands take a minute.

import { DEFAULT_MARGIN } from "../../src/shared/loop/contracts/agents.ts";
import type { Pair, Showing } from "../../src/shared/loop/contracts/proposal.ts";
import {
  finalTestIsDue,
  holdoutRuns,
  type Repeating,
  repeatsWanted,
  runsFor,
} from "../../src/shared/loop/experiment/repeats.ts";
import { standingOf } from "../../src/shared/loop/experiment/standing.ts";
import { barOf } from "../../src/shared/loop/experiment/tries.ts";
import { differencesOf, finalP, leastProof } from "../../src/shared/loop/sign-test.ts";
import { type Random, seeded } from "../search/tasks.ts";

export interface Scenario {
  label: string;
  /** How many cases the agent has, at first and after each arrival. An open proposal is judged again at each. */
  cases: number[];
  /** The edits that it tries, one after another, on one shared set of the baseline's runs. */
  edits: number;
  /** The chance that a run is right. `kind` is the case's, and `luck` is drawn for each edit and case; both from 0 to 1. */
  baseline(kind: number): number;
  candidate(kind: number, luck: number): number;
  /** Nothing should be proven. Every edit then gets a try, as if it had been fitted to train. */
  useless?: boolean;
  cheaper?: boolean;
  repeats?: boolean;
}

/** Right 95 times in 100 on that share of cases, and guessing among ten answers on the rest. */
const knowing =
  (share: number): ((kind: number) => number) =>
  (kind) =>
    kind < share ? 0.95 : 0.1;
const toss = (): number => 0.5;
const NIGHTS = { cases: [50, 100, 200], edits: 10, useless: true };
const FEW = { cases: [50], edits: 1, baseline: knowing(0.3) };
const CHEAPER = { cases: [200], edits: 1, cheaper: true };

export const SCENARIOS: Scenario[] = [
  { label: "Ten useless edits, every run a coin's toss", ...NIGHTS, baseline: toss, candidate: toss },
  {
    label: "Ten edits that each mend as many cases as they break",
    ...NIGHTS,
    baseline: knowing(0.5),
    candidate: (_, luck) => knowing(0.5)(luck),
  },
  { label: "Ten cheaper edits that cost 10 points", ...NIGHTS, cheaper: true, baseline: toss, candidate: () => 0.4 },
  { label: "35% to 80%, 50 cases", ...FEW, candidate: knowing(0.824) },
  { label: "The same, with repeats off", ...FEW, candidate: knowing(0.824), repeats: false },
  { label: "35% to 60%, 50 cases", ...FEW, candidate: knowing(0.594) },
  { label: "35% to 60%, 200 cases", ...FEW, cases: [200], candidate: knowing(0.594) },
  { label: "Cheaper and the same, 200 cases, no noise", ...CHEAPER, baseline: () => 1, candidate: () => 1 },
  { label: "Cheaper and the same, 200 cases, noisy", ...CHEAPER, baseline: knowing(1), candidate: knowing(1) },
];

/** One hash seeds a quick generator, since a series takes many thousands of draws. */
function quick(...seed: unknown[]): Random {
  let state = seeded(...seed)() * 2 ** 32 || 1;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Whether any of an agent's edits is proven, and the runs that its experiments took. */
export function runSeries(scenario: Scenario, ...seed: unknown[]): { proven: boolean; runs: number } {
  const random = quick(scenario.label, ...seed);
  let runs = 0;
  function run(chance: number, tokens: number): Showing {
    runs++;
    const right = Number(random() < chance);
    return { run_id: "", right, labelled: 1, silently_wrong: false, tokens, cost_microdollars: 0 };
  }
  const cases = Array.from({ length: Math.max(...scenario.cases) }, () => ({
    kind: random(),
    source: random() < 0.5 ? ("train" as const) : ("holdout" as const),
    shared: [] as Showing[],
  }));

  function isProven(tryNumber: number): boolean {
    const luck = cases.map(random);
    function pairAt(index: number, repeat?: number): Pair {
      const { kind, source, shared } = cases[index] as (typeof cases)[number];
      const baseline = shared[repeat ?? 1] ?? run(scenario.baseline(kind), 200);
      shared[repeat ?? 1] = baseline;
      const candidate = run(scenario.candidate(kind, luck[index] ?? 0), scenario.cheaper ? 100 : 200);
      const subject = String(index);
      return {
        subject,
        identity: subject,
        version: 1,
        repeat,
        source,
        slice: null,
        critical: false,
        baseline,
        candidate,
        changes: [],
      };
    }
    const bar = barOf(tryNumber, scenario.cheaper ? DEFAULT_MARGIN : 0);
    const test: Repeating = { pairs: [], repeats: [], bar, runs: 1 };
    let final_p: number | null = null;

    function repeat(): void {
      const made = new Set(test.repeats.map(({ subject, repeat }) => `${repeat} ${subject}`));
      const wanted = repeatsWanted(test).filter(({ subject, repeat }) => !made.has(`${repeat} ${subject}`));
      test.repeats.push(...wanted.map(({ subject, repeat }) => pairAt(Number(subject), repeat)));
      if (wanted.length > 0) repeat();
    }

    for (const size of scenario.cases) {
      while (test.pairs.length < size) test.pairs.push(pairAt(test.pairs.length));
      const holdout_size = test.pairs.filter(({ source }) => source === "holdout").length;
      test.runs = scenario.repeats === false ? 1 : runsFor(holdout_size);
      const standing = (try_spent: boolean): ReturnType<typeof standingOf> => {
        const repeats = holdoutRuns(test).filter((pair) => pair.repeat);
        return standingOf({ pairs: test.pairs, repeats, holdout_size, try_spent, bar, final_p });
      };
      if (holdout_size < leastProof(bar) || !(scenario.useless || standing(false).promising)) continue;
      let { result } = standing(true);
      if (result === "open" && final_p === null && finalTestIsDue(test)) {
        repeat();
        final_p = finalP(differencesOf(holdoutRuns(test)), bar);
        result = standing(true).result;
      }
      if (result !== "open") return result === "proven";
    }
    return false;
  }

  const proven = Array.from({ length: scenario.edits }, (_, at) => at + 1).some(isProven);
  return { proven, runs };
}
