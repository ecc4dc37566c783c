import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  earlyStop,
  eValue,
  LEAST_PROOF,
  pValue,
  signsOf,
  tally,
  winsNeeded,
} from "../../../src/shared/loop/sign-test.ts";
import { splitOf } from "../../../src/shared/loop/split.ts";
import { standingOf } from "../../../src/shared/loop/standing.ts";
import { spend } from "../../../src/shared/loop/tries.ts";
import { pair, pairs } from "../../support/pairs.ts";

test.each([
  [5, 0, 13.089, 0.03125],
  [10, 0, 259.415, 0.00098],
  [12, 3, 8.892, 0.01758],
  [2, 8, 0.055, 0.98926],
])("%i wins and %i losses give E %f and p %f", (wins, losses, e, p) => {
  expect(eValue({ wins, losses })).toBeCloseTo(e, 3);
  expect(pValue({ wins, losses })).toBeCloseTo(p, 5);
});

test("the least proof is 7 wins, or 11 once the sign test is used", () => {
  expect(LEAST_PROOF).toBe(7);
  expect(winsNeeded({ wins: 0, losses: 0 }, false)).toBe(11);
});

test("thousands of signs still give finite figures", () => {
  expect(pValue({ wins: 2_500, losses: 2_500 })).toBeCloseTo(0.5056, 3);
  expect(Number.isFinite(eValue({ wins: 5_000, losses: 400 }))).toBe(true);
});

test("E is a fair bet: a coin toss leaves its mean unchanged", async () => {
  await fc.assert(
    fc.property(fc.nat(60), fc.nat(60), (wins, losses) => {
      const next = (eValue({ wins: wins + 1, losses }) + eValue({ wins, losses: losses + 1 })) / 2;
      expect(next / eValue({ wins, losses })).toBeCloseTo(1, 9);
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
      const record = { wins, losses: signs - wins };
      if (winsNeededIsZero(record, false)) provenEarly += chance;
      else if (eValue(record) > 0.1) {
        if (winsNeededIsZero(record, true)) provenAtEnd += chance;
        return chance;
      }
      return 0;
    });
    expect(provenEarly + provenAtEnd).toBeLessThanOrEqual(0.0125);
  }
  expect(provenEarly).toBeGreaterThan(0);
});

const winsNeededIsZero = (record: { wins: number; losses: number }, signTest: boolean) =>
  record.wins > record.losses && winsNeeded(record, signTest) === 0;

test("the test stops at the first bound that E crosses", () => {
  expect(earlyStop([...Array(11).fill(1), ...Array(30).fill(-1)])).toEqual({ result: "proven", wins: 11, losses: 0 });
  expect(earlyStop([0, ...Array(9).fill(-1), ...Array(90).fill(1)])?.result).toBe("abandoned");
  expect(earlyStop(Array(10).fill(1))).toBeNull();
});

test("scans of one purchase give one sign", () => {
  expect(tally(signsOf([...pairs(10, 1, { identity: "same" }), pair(-1)]))).toEqual({ wins: 1, losses: 1, ties: 0 });
});

test("the sign test is used once: later wins are judged by E alone", () => {
  const trial = { holdout_size: 20, try_spent: true, pairs: [pair(1, { source: "train" }), pair(-1), ...pairs(10, 1)] };
  expect(standingOf({ ...trial, sign_test: { wins: 10, losses: 1, ties: 0 } }).result).toBe("proven");
  expect(standingOf({ ...trial, sign_test: { wins: 6, losses: 1, ties: 0 } })).toMatchObject({
    result: "open",
    wins_needed: 5,
  });
});

test("holdout signs prove nothing without a try", () => {
  const trial = { holdout_size: 20, try_spent: false, sign_test: null };
  const standing = standingOf({ ...trial, pairs: [pair(1, { source: "train" }), ...pairs(20, 1)] });
  expect(standing).toMatchObject({ result: "open", holdout: { wins: 0 } });
});

test("four tries are renewed when the holdout has grown by a quarter and by 20", () => {
  expect(spend(null, 6)).toBeNull();
  expect(spend({ spent: 3, holdout_size: 10 }, 29)).toEqual({ spent: 4, holdout_size: 10 });
  expect(spend({ spent: 4, holdout_size: 10 }, 29)).toBeNull();
  expect(spend({ spent: 4, holdout_size: 10 }, 30)).toEqual({ spent: 1, holdout_size: 30 });
  expect(spend({ spent: 4, holdout_size: 200 }, 249)).toBeNull();
  expect(spend({ spent: 4, holdout_size: 200 }, 250)).toEqual({ spent: 1, holdout_size: 250 });
});

test("the split is about half each", async () => {
  const splits = await Promise.all(Array.from({ length: 2_000 }, (_, index) => splitOf(`case ${index}`)));
  expect(Math.abs(splits.filter((split) => split === "train").length - 1_000)).toBeLessThan(70);
});
