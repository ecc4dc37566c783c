export const WATCHED_RUNS = 300;
export const THRESHOLD = 6;
export const RISE = 0.15;

/**
 * The previous revision's rate, smoothed by one failure and one success, plus one standard error. Taken as
 * measured, a lucky sample would have its successor rolled back for being no worse.
 */
export function baselineRate(failures: number, runs: number): number {
  const smoothed = (failures + 1) / (runs + 2);
  return smoothed + Math.sqrt((smoothed * (1 - smoothed)) / (runs + 2));
}

export interface Cusum {
  peak: number;
  /** How many runs it took to reach the threshold; null when it has not. */
  alarm_after: number | null;
}

/** A Bernoulli CUSUM of the log-likelihood ratio of `rate + RISE` to `rate`. */
export function cusum(failed: boolean[], rate: number): Cusum {
  const risen = rate + RISE;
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
