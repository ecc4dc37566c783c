export type Step = { cents: number; balance: number | null; line: number };

export type Chain = {
  newestFirst: boolean;
  /** -1 where the balance falls as the amounts rise, as a card's debt does against signed rows. */
  polarity: 1 | -1;
  /** How many balances follow from the one before. */
  held: number;
  breaks: { line: number; difference: number }[];
  opening: number | null;
  closing: number | null;
};

export function follow(steps: Step[], newestFirst: boolean, polarity: 1 | -1): Chain {
  const chain: Chain = { newestFirst, polarity, held: 0, breaks: [], opening: null, closing: null };
  let moved = 0;
  for (const { cents, balance, line } of newestFirst ? steps.toReversed() : steps) {
    moved += cents * polarity;
    if (balance === null) continue;
    if (chain.closing === null) chain.opening = balance - moved;
    else if (chain.closing + moved !== balance)
      chain.breaks.push({ line, difference: chain.closing + moved - balance });
    else if (moved !== 0) chain.held++;
    chain.closing = balance;
    moved = 0;
  }
  if (chain.closing !== null) chain.closing += moved;
  return chain;
}

/** The way of reading the balances under which most of them follow. `newestFirst` is null when the dates do not tell. */
export function bestChain(steps: Step[], newestFirst: boolean | null): Chain {
  const orders = newestFirst === null ? [false, true] : [newestFirst];
  return ([1, -1] as const)
    .flatMap((polarity) => orders.map((order) => follow(steps, order, polarity)))
    .reduce((best, chain) => (chain.held > best.held ? chain : best));
}

/** False for a placeholder, or for the balance of an account whose other rows were left out of the download. */
export const isRunning = (chain: Chain): boolean => chain.held > 0 && chain.held >= chain.breaks.length;

/** So many breaks are no slip of one figure: the download leaves rows out. */
export const failsOften = (held: number, breaks: number): boolean => breaks > held || breaks > Math.max(2, held / 5);

/** Banks list one day's rows in another order than they applied them. Then every row but one starts from some balance. */
export function isReordered(steps: Step[], polarity: number, others: number[]): boolean {
  const unused = Map.groupBy([...steps.map((step) => step.balance), ...others], (balance) => balance);
  const loose = steps.filter(
    ({ cents, balance }) => balance === null || unused.get(balance - cents * polarity)?.pop() === undefined,
  );
  return loose.length <= 1;
}

/** For amounts printed without a sign: which way each moved the balance, or 0 where the balance does not show it. */
export function movements(steps: Step[], newestFirst: boolean | null, opening: number | null): number[] {
  const under = (reversed: boolean): number[] =>
    steps.map(({ cents, balance }, index) => {
      const earlier = steps[index + (reversed ? 1 : -1)];
      const before = earlier ? earlier.balance : opening;
      return before !== null && balance !== null && Math.abs(balance - before) === cents
        ? Math.sign(balance - before)
        : 0;
    });
  const known = (signs: number[]): number => signs.filter(Boolean).length;
  if (newestFirst !== null) return under(newestFirst);
  const [forward, backward] = [under(false), under(true)];
  if (known(forward) === known(backward)) return steps.map(() => 0);
  return known(forward) > known(backward) ? forward : backward;
}
