import { sum } from "../model.ts";
import type { LearnedMonth } from "./run.ts";

/** By month, from 1: the least share rightly categorised, and the most touches, each in 100. */
const GOALS = [
  { month: 1, right: 60, touches: 45 },
  { month: 3, right: 95, touches: 10 },
];

/** One month of several seeds, taken together: a month of one has too few expenses to tell 95% from 92%. */
export function rates(years: LearnedMonth[][], month: number): { right: number; touches: number } {
  const total = (count: (month: LearnedMonth) => number): number =>
    sum(
      years.flatMap((year) => year[month - 1] ?? []),
      count,
    );
  return {
    right: (100 * total(({ right }) => right)) / total(({ expenses }) => expenses),
    touches: (100 * total(({ touches }) => touches.length)) / total(({ transactions }) => transactions),
  };
}

export const missedGoals = (years: LearnedMonth[][]): string[] =>
  GOALS.filter(({ month }) => years.some((year) => year.length >= month)).flatMap(({ month, right, touches }) => {
    const measured = rates(years, month);
    return [
      ...(measured.right >= right ? [] : [`${right}% rightly categorised in month ${month}`]),
      ...(measured.touches <= touches ? [] : [`at most ${touches} touches per 100 in month ${month}`]),
    ];
  });

export function describeRates(years: LearnedMonth[][], month: number): string {
  const { right, touches } = rates(years, month);
  return `month ${month}: ${right.toFixed(1)}% rightly categorised, ${touches.toFixed(1)} touches per 100 transactions`;
}

/** A line for each month, and under it so many of its misses and touches. */
export const describeYear = (year: LearnedMonth[], listed: number): string[] =>
  year.flatMap(({ transactions, expenses, right, misses, touches, left }, at) => [
    `  ${describeRates([year], at + 1)} (${right} of ${expenses}; ${touches.length} for ${transactions}), ${left} left wrong`,
    ...misses.slice(0, listed).map((miss) => `    missed ${miss}`),
    ...touches
      .slice(0, listed)
      .map(({ kind, about, refused }) => `    touch, ${kind}: ${about}${refused ? ` (refused: ${refused})` : ""}`),
  ]);
