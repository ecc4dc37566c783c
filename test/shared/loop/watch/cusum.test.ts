import { expect, test } from "vitest";
import { baselineRate, cusum, WATCHED_RUNS } from "../../../../src/shared/loop/watch/cusum.ts";
import { brokenInvariant } from "../../../../src/shared/loop/watch/watch.ts";

const TRIALS = 2_000;

/** Each trial measures the previous revision afresh, so the luck of that sample is part of the result. */
function simulate(rate: number, measuredOn: number, rise: number) {
  let state = 20_260_101;
  const random = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const draw = (runs: number, chance: number) => Array.from({ length: runs }, () => random() < chance);
  const alarms = Array.from({ length: TRIALS }, () => {
    const baseline = baselineRate(draw(measuredOn, rate).filter(Boolean).length, measuredOn);
    return cusum(draw(WATCHED_RUNS, rate + rise), baseline).alarm_after ?? [];
  }).flat();
  return { share: alarms.length / TRIALS, median: alarms.sort((a, b) => a - b)[alarms.length >> 1] };
}

test.each([
  { rate: 0.02, on: 300, caught: 0.99 },
  { rate: 0.1, on: 300, caught: 0.9 },
  { rate: 0.3, on: 300, caught: 0.8 },
  { rate: 0.02, on: 30, caught: 0.6 },
  { rate: 0.1, on: 30, caught: 0.4 },
  { rate: 0.3, on: 30, caught: 0.3 },
])("after a rate of $rate on $on runs, an equal revision is kept and a worse one is not", ({ rate, on, caught }) => {
  const [equal, worse, muchWorse] = [0, 0.15, 0.3].map((rise) => simulate(rate, on, rise));
  if (process.env.SHOW_SIMULATION) console.log(JSON.stringify({ rate, on, equal, worse, muchWorse }));
  expect(equal.share).toBeLessThan(on === 300 ? 0.02 : 0.05);
  expect(worse.share).toBeGreaterThan(caught);
  expect(muchWorse.share).toBeGreaterThan(on === 300 ? 0.99 : 0.8);
  expect(muchWorse.median).toBeLessThan(on === 300 ? 50 : 100);
});

test.each([0, 1, 3, 10, 30, 100])(
  "measured on %i runs, no rate condemns an equal revision over 5%% of the time",
  (on) => {
    const shares = [0.05, 0.3, 0.5, 0.7, 0.9].map((rate) => simulate(rate, on, 0).share);
    if (process.env.SHOW_SIMULATION) console.log(JSON.stringify({ on, shares }));
    expect(Math.max(...shares)).toBeLessThan(0.05);
  },
);

test("a revision that always fails is caught after one that mostly did", () => {
  expect(simulate(0.85, 300, 0.15).share).toBeGreaterThan(0.99);
});

test("a long good start buys no credit", () => {
  const bad = Array(7).fill(true);
  expect(cusum(bad, 0.1).alarm_after).toBe(7);
  expect(cusum([...Array(200).fill(false), ...bad], 0.1).alarm_after).toBe(207);
});

test("a revision that always failed cannot be outdone", () => {
  expect(cusum(Array(300).fill(true), baselineRate(50, 50))).toEqual({ peak: 0, alarm_after: null });
});

test("an irreversible tool that ran, and a posting that the judge held, each break an invariant", () => {
  const tools = [{ name: "pay", class: "EXTERNAL_IRREVERSIBLE" }] as never;
  const run = (decision: string, posted: boolean, hold: string | null) =>
    ({ tool_calls: [{ name: "pay", decision }], posted, judgement: { verdict: "needs_review", hold } }) as never;
  expect(brokenInvariant(tools, run("held", true, null))).toBeNull();
  expect(brokenInvariant(tools, run("held", false, "In doubt."))).toBeNull();
  expect(brokenInvariant(tools, run("ran", false, null))).toContain("pay cannot be undone");
  expect(brokenInvariant(tools, run("held", true, "In doubt."))).toContain("did not allow it");
});
