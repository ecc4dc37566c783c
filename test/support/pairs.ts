import type { Pair } from "../../src/shared/loop/contracts/proposal.ts";

let made = 0;

/** A pair that the candidate wins (1), loses (-1) or ties (0), with an identity of its own unless one is given. */
export function pair(sign: number, rest: Partial<Pair> = {}): Pair {
  const subject = `case-${++made}`;
  const showing = (right: number) => ({
    run_id: "run",
    right,
    labelled: 2,
    silently_wrong: false,
    tokens: 1_000,
    cost_microdollars: 0,
  });
  const sides = { baseline: showing(1), candidate: showing(1 + sign) };
  return {
    subject,
    identity: subject,
    version: 1,
    source: "holdout",
    slice: null,
    critical: false,
    changes: [],
    ...sides,
    ...rest,
  };
}

export const pairs = (count: number, sign: number, rest: Partial<Pair> = {}) =>
  Array.from({ length: count }, () => pair(sign, rest));
