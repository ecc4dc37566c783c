export const WATCHED_RUNS = 300;
export const THRESHOLD = 6;
export const RISE = 0.15;

/** Against a handful of runs one standard error is too little: this many runs add one more. */
const FEW_RUNS = 6;

/**
 * The previous revision's rate, smoothed by one failure and one success, plus a standard error or more. Taken as
 * measured, a lucky sample would have its successor rolled back for being no worse.
 */
export function baselineRate(failures: number, runs: number): number {
  const smoothed = (failures + 1) / (runs + 2);
  const error = Math.sqrt((smoothed * (1 - smoothed)) / (runs + 2));
  return Math.min(1, smoothed + (1 + FEW_RUNS / (runs + 1)) * error);
}

export interface Cusum {
  peak: number;
  /** How many runs it took to reach the threshold; null when it has not. */
  alarm_after: number | null;
}

/** A Bernoulli CUSUM of the log-likelihood ratio of `rate + RISE` to `rate`. A high rate can rise half the way to 1. */
export function cusum(failed: boolean[], rate: number): Cusum {
  const risen = Math.min(rate + RISE, (1 + rate) / 2);
  let peak = 0;
  if (risen >= 1) return { peak, alarm_after: null };
  let sum = 0;
  for (const [index, failure] of failed.entries()) {
    sum = Math.max(0, sum + Math.log(failure ? risen / rate : (1 - risen) / (1 - rate)));
    peak = Math.max(peak, sum);
    if (sum >= THRESHOLD) return { peak, alarm_after: index + 1 };
  }
  return { peak, alarm_after: null };
}
