import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitOf } from "../../../src/shared/loop/cases.ts";
import { NO_EXPERIMENT } from "../../../src/shared/loop/contracts/proposal.ts";
import { evidencePath } from "../../../src/shared/loop/contracts/proposal-view.ts";
import { scoresOf } from "../../../src/shared/loop/experiment/scores.ts";
import { standingOf } from "../../../src/shared/loop/experiment/standing.ts";
import { barOf, triesOf } from "../../../src/shared/loop/experiment/tries.ts";
import {
  differencesOf,
  earlyStop,
  eValue,
  LEAST_PROOF,
  leastProof,
  pValue,
  sum,
  tally,
  winsNeeded,
} from "../../../src/shared/loop/sign-test.ts";
import { pair, pairs } from "../../support/pairs.ts";

const record = (wins: number, losses: number): number[] => [...Array(wins).fill(1), ...Array(losses).fill(-1)];

test.each([
  [5, 0, 13.089, 0.03125],
  [10, 0, 259.415, 0.00098],
  [12, 3, 8.892, 0.01758],
  [2, 8, 0.055, 0.98926],
])("%i wins and %i losses give E %f and p %f", (wins, losses, e, p) => {
  expect(eValue(record(wins, losses))).toBeCloseTo(e, 3);
  expect(pValue(record(wins, losses))).toBeCloseTo(p, 5);
});

test("the least proof is 7 wins, or 11 once the sign test is used", () => {
  expect(LEAST_PROOF).toBe(7);
  expect(winsNeeded([], false)).toBe(11);
});

test("thousands of signs still give finite figures", () => {
  expect(pValue(record(2_500, 2_500))).toBeCloseTo(0.5056, 3);
  expect(Number.isFinite(eValue(record(5_000, 400)))).toBe(true);
});

const tenths = fc.integer({ min: -10, max: 10 }).map((count) => count / 10);

test("E is a fair bet: a coin toss leaves its mean unchanged", async () => {
  await fc.assert(
    fc.property(fc.array(tenths, { maxLength: 60 }), tenths, (past, size) => {
      const next = (eValue([...past, size]) + eValue([...past, -size])) / 2;
      expect(next / eValue(past)).toBeCloseTo(1, 9);
    }),
    { seed: 1 },
  );
});

test("a useless change is promoted at most 1.25% of the time, however many signs there are", () => {
  // Exact: the chance of each undecided record is carried forward, one fair sign at a time.
  let undecided = [1];
  let provenEarly = 0;
  for (let signs = 1; signs <= 300; signs++) {
    const next = Array.from(
      { length: signs + 1 },
      (_, wins) => ((undecided[wins] ?? 0) + (undecided[wins - 1] ?? 0)) / 2,
    );
    let provenAtEnd = 0;
    undecided = next.map((chance, wins) => {
      if (chance === 0) return 0;
      const seen = record(wins, signs - wins);
      if (eValue(seen) >= 400) provenEarly += chance;
      else if (eValue(seen) > 0.1) {
        if (wins > signs / 2 && pValue(seen) <= 0.01) provenAtEnd += chance;
        return chance;
      }
      return 0;
    });
    expect(provenEarly + provenAtEnd).toBeLessThanOrEqual(0.0125);
  }
  expect(provenEarly).toBeGreaterThan(0);
});

test("the test stops at the first bound that E crosses", () => {
  expect(earlyStop([...Array(11).fill(1), ...Array(30).fill(-1)])).toEqual({ result: "proven", wins: 11, losses: 0 });
  expect(earlyStop([0, ...Array(9).fill(-1), ...Array(90).fill(1)])?.result).toBe("abandoned");
  expect(earlyStop(Array(10).fill(1))).toBeNull();
});

test("scans of one purchase give one sign", () => {
  expect(tally(differencesOf([...pairs(10, 1, { identity: "same" }), pair(-1)]))).toEqual({
    wins: 1,
    losses: 1,
    ties: 0,
  });
});

test("the sign test is used once: later wins are judged by E alone", () => {
  const trial = { holdout_size: 20, try_spent: true, pairs: [pair(1, { source: "train" }), pair(-1), ...pairs(10, 1)] };
  expect(standingOf({ ...trial, final_p: pValue(record(10, 1)) }).result).toBe("proven");
  expect(standingOf({ ...trial, final_p: pValue(record(6, 1)) })).toMatchObject({
    result: "open",
    wins_needed: 5,
  });
});

test("holdout signs prove nothing without a try", () => {
  const trial = { holdout_size: 20, try_spent: false, final_p: null };
  const standing = standingOf({ ...trial, pairs: [pair(1, { source: "train" }), ...pairs(20, 1)] });
  expect(standing).toMatchObject({ result: "open", holdout: { wins: 0 } });
});

test("the shares of all of an agent's tries add up to 1.5% and never run out", () => {
  const shares = Array.from({ length: 100_000 }, (_, at) => barOf(at + 1).alpha);
  expect(sum(shares)).toBeLessThan(0.015);
  expect(sum(shares)).toBeGreaterThan(0.01499);
  expect([1, 2, 3, 4, 10, 365].map((number) => leastProof(barOf(number)))).toEqual([7, 10, 12, 13, 16, 26]);
  expect(triesOf(0, 6)).toMatchObject({ left: 0, renews_at: 7 });
  expect(triesOf(1, 12)).toMatchObject({ left: 2, renews_at: 13, least_wins: 10 });
  expect(triesOf(365, 30)).toMatchObject({ left: 10, renews_at: null });
});

const onTrain = (wins: number, losses: number, ties: number, holdout_size = 25) => {
  const train = [...pairs(wins, 1), ...pairs(losses, -1), ...pairs(ties, 0)];
  return standingOf({
    pairs: train.map((one) => ({ ...one, source: "train" })),
    holdout_size,
    try_spent: false,
    final_p: null,
  });
};

test("a 3 to 1 lead earns no try and stays open; a clear one does, and so does a clean sweep of a tiny train", () => {
  expect(onTrain(3, 1, 21)).toMatchObject({ result: "open", promising: false });
  expect(onTrain(3, 1, 0, 500).promising).toBe(false);
  expect([onTrain(4, 0, 21), onTrain(6, 1, 18), onTrain(2, 0, 0)].map(({ promising }) => promising)).toEqual([
    true,
    true,
    true,
  ]);
});

test("against a margin, E does not grow for an edit that is worse by just that margin", () => {
  // Such an edit may lose a tenth on each case, or everything on one case in ten, or win some and lose more.
  const past = [0, 0, 1, 0, -0.5];
  const after = (difference: number) => eValue([...past, difference], 0.1) / eValue(past, 0.1);
  expect(after(-0.1)).toBeCloseTo(1, 9);
  expect(0.1 * after(-1) + 0.9 * after(0)).toBeCloseTo(1, 9);
  expect(0.55 * after(-1) + 0.45 * after(1)).toBeCloseTo(1, 9);
  expect([0.1, 0.05].map((margin) => leastProof(barOf(1, margin)))).toEqual([54, 110]);
});

test("an edit that lowers the mean is not proven, even within the margin", () => {
  const trial = { holdout_size: 300, try_spent: true, final_p: null, bar: barOf(1, 0.1) };
  expect(standingOf({ ...trial, pairs: pairs(300, 0) }).result).toBe("proven");
  expect(standingOf({ ...trial, pairs: [...pairs(299, 0), pair(-1)] }).result).toBe("open");
});

test("the interval of a difference holds the true one about 95 times in 100", async () => {
  const trials = await fc.sample(fc.array(fc.noBias(fc.nat(99)), { minLength: 25, maxLength: 25 }), {
    seed: 1,
    numRuns: 2_000,
  });
  // Half a point is won on 50% of cases and lost on 5%.
  const held = trials.filter((draws) => {
    const difference = scoresOf(draws.map((draw) => pair(draw < 50 ? 1 : draw < 55 ? -1 : 0)))?.difference;
    return difference && difference.low <= 0.225 && 0.225 <= difference.high;
  });
  expect(held.length / trials.length).toBeGreaterThan(0.93);
  expect(held.length / trials.length).toBeLessThan(0.98);
});

test("the chart of a proof ends on or above its line, whichever test gave it and whatever came after", () => {
  const end = (differences: number[], final_p: number | null, proven: boolean) =>
    evidencePath({ ...NO_EXPERIMENT, differences, final_p }, proven).values.at(-1);
  expect(end(record(7, 0), pValue(record(7, 0)), true)).toBeCloseTo(1.28);
  expect(end(record(11, 6), null, true)).toBeGreaterThan(1);
  expect(end(record(6, 0), pValue(record(6, 0)), false)).toBeLessThan(1);
});

test("the split is about half each", async () => {
  const splits = await Promise.all(Array.from({ length: 2_000 }, (_, index) => splitOf(`case ${index}`)));
  expect(Math.abs(splits.filter((split) => split === "train").length - 1_000)).toBeLessThan(70);
});

/** Each way of giving signs to these sizes. */
const flips = (sizes: number[]): number[][] =>
  Array.from({ length: 2 ** sizes.length }, (_, bits) => sizes.map((size, at) => ((bits >> at) & 1 ? size : -size)));

test("p is the share of all flips of the signs that do as well", () => {
  const seen = [1, 1, 2, -10, 5, 3, 1, -1, 7, 0];
  const total = (values: number[]) => values.reduce((sum, value) => sum + value);
  const asGood = flips(seen).filter((flipped) => total(flipped) >= total(seen));
  expect(pValue(seen.map((fields) => fields / 10))).toBeCloseTo(asGood.length / 2 ** seen.length, 12);
});

test("with differences of unequal sizes too, a useless change is promoted at most 1.25% of the time", () => {
  const all = flips([0.1, 0.1, 0.1, 1 / 7, 0.2, 0.2, 0.3, 1 / 3, 0.5, 0.5, 0.9, 1, 1, 0.1]);
  const proven = all.filter((seen) => earlyStop(seen)?.result === "proven" || pValue(seen) <= 0.01);
  expect(proven.length / all.length).toBeGreaterThan(0.005);
  expect(proven.length / all.length).toBeLessThanOrEqual(0.0125);
});

function scored(count: number, before: number, after: number, labelled = 10) {
  return pairs(count, 0).map((one) => ({
    ...one,
    baseline: { ...one.baseline, right: before, labelled },
    candidate: { ...one.candidate, right: after, labelled },
  }));
}

const finished = (holdout: ReturnType<typeof scored>) =>
  standingOf({
    pairs: holdout,
    holdout_size: holdout.length,
    try_spent: true,
    final_p: pValue(differencesOf(holdout)),
  });

test.each([
  ["mean score goes from 90% to 75%", [...scored(30, 9, 10), ...scored(10, 9, 0)]],
  ["share of wholly right cases goes from 11.8% to 0%", [...scored(30, 2, 9), ...scored(4, 10, 9)]],
  ["share of all fields right goes from 76.9% to 23.1%", [...scored(30, 0, 1, 1), ...scored(2, 50, 0, 50)]],
])("however early its wins come, an edit is not proven if the %s", (words, holdout) => {
  expect(finished(holdout)).toMatchObject({ result: "open", reason: expect.stringContaining(words) });
});

test("small gains with no loss are proven as soon as large ones, and the reason gives the means", () => {
  expect(finished(scored(7, 8, 9))).toMatchObject({
    result: "proven",
    reason: expect.stringContaining("mean score goes from 80% to 90%"),
  });
});

test("on train, many small wins do not earn a try when a few losses outweigh them", () => {
  const train = [...scored(6, 9, 10), ...scored(2, 9, 0)].map((one) => ({ ...one, source: "train" as const }));
  expect(standingOf({ pairs: train, holdout_size: 40, try_spent: false, final_p: null })).toMatchObject({
    result: "lost",
    promising: false,
  });
});
