const TAIL = 0.025;

export interface Rate {
  count: number;
  trials: number;
  share: number;
  low: number;
  high: number;
}

/** The chance of `count` successes or fewer. */
function atMost(count: number, trials: number, chance: number): number {
  let logTerm = trials * Math.log1p(-chance);
  let sum = 0;
  for (let successes = 0; successes <= count; successes++) {
    sum += Math.exp(logTerm);
    logTerm += Math.log(((trials - successes) / (successes + 1)) * (chance / (1 - chance)));
  }
  return sum;
}

function upperBound(count: number, trials: number): number {
  if (count === trials) return 1;
  let [low, high] = [0, 1];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (atMost(count, trials, middle) > TAIL) low = middle;
    else high = middle;
  }
  return high;
}

/** With its exact (Clopper-Pearson) 95% interval, which stays honest at a count of none or all. */
export function rateOf(results: boolean[]): Rate {
  const [count, trials] = [results.filter(Boolean).length, results.length];
  return {
    count,
    trials,
    share: count / trials,
    low: 1 - upperBound(trials - count, trials),
    high: upperBound(count, trials),
  };
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const describeRate = ({ count, trials, share, low, high }: Rate): string =>
  `${count} of ${trials}, ${percent(share)} (${percent(low)} to ${percent(high)})`;
