import { expect, test } from "vitest";
import { describeYear, missedGoals, rates } from "../../simulation/year/learning/report.ts";
import { type LearnedMonth, learnYear } from "../../simulation/year/learning/run.ts";
import { live } from "../../simulation/year/truth/live.ts";
import { CATEGORY_TREE } from "../../src/shared/finance/categories.ts";
import { useServer } from "../support/server.ts";

const server = useServer();

test("over a quarter, more is categorised rightly and the treasurer's touches fall", async () => {
  const year = await learnYear(server, { seed: 1, months: 3, files: "both" });
  const [first, third, told] = [rates([year], 1), rates([year], 3), describeYear(year, 20).join("\n")];
  expect(first.right, told).toBeGreaterThanOrEqual(60);
  expect(first.touches, told).toBeLessThanOrEqual(45);
  // One seed's month has about 50 expenses, so the goal of 95% is for several seeds together.
  expect(third.right, told).toBeGreaterThanOrEqual(90);
  expect(third.touches, told).toBeLessThanOrEqual(10);
  expect(
    year.map(({ left }) => left),
    told,
  ).toEqual([0, 0, 0]);
  expect(year.flatMap(({ touches }) => touches.filter(({ refused }) => refused))).toEqual([]);
});

test.each([1, 2])("all of seed %i's spending has a category that new books know", (seed) => {
  const known = new Set(CATEGORY_TREE.flatMap(({ key, parent }) => (parent ? key : [])));
  expect(live(seed, 12).events.filter(({ spent, category }) => spent && !known.has(category ?? ""))).toEqual([]);
});

test("a goal is judged on the seeds together, and is missed by one expense or one touch", () => {
  const month = (right: number, touches: number) =>
    ({ expenses: 100, transactions: 100, right, touches: Array(touches) }) as LearnedMonth;
  const year = (third: LearnedMonth) => [month(60, 45), month(0, 99), third];
  expect(missedGoals([year(month(94, 11)), year(month(96, 9))])).toEqual([]);
  expect(missedGoals([year(month(94, 11)), year(month(95, 10))])).toHaveLength(2);
});
