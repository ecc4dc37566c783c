import type { Chance } from "./chance.ts";
import type { Log } from "./log.ts";

/** Of every 1,000 faults. A kill costs seconds of CPU, for the start that follows it. */
const SHARES = {
  "server killed": 15,
  "objects aborted": 65,
  "object evicted": 50,
  "message dropped": 100,
  "message doubled": 100,
  "message reordered": 90,
  "message refused": 40,
  "model: error": 60,
  "model: 429": 50,
  "model: connection cut": 50,
  "model: answer lost": 50,
  "executor killed": 10,
  "executor: error": 40,
  "executor: 429": 25,
  "executor: connection cut": 35,
  "executor: answer lost": 40,
  "Mattermost: error": 30,
  "Mattermost: answer lost": 30,
  "webhook: error": 30,
  "webhook: answer lost": 30,
  "SDK: error": 10,
  "SDK: answer lost": 10,
  "QuickBooks: error": 20,
  "QuickBooks: answer lost": 20,
};
export type Fault = keyof typeof SHARES;
export const FAULTS = Object.keys(SHARES) as Fault[];

/** How far one kind may get ahead of the others, as a share of the run. */
const LEAD = 0.08;
/** A restart sweeps everything at once. The last of the run has none, and so depends on the minutely sweep. */
const KILLS_END_AT = 0.85;

const OVERDUE = 5;

/** Which faults are still to come. Whoever causes one asks `wants` before, and calls `count` once it has had its effect. */
export interface Faults {
  counts: Record<Fault, number>;
  total(): number;
  wants(fault: Fault, probability: number): boolean;
  /** `about` is for the log. */
  count(fault: Fault, about?: string): void;
  /** Those that have not had their share, the furthest behind first. */
  lacking(): Fault[];
  /** Lets in this share of them, from 0; past 1 the run is overdue. */
  allow(share: number): void;
}

export function planFaults(total: number, chance: Chance, log: Log): Faults {
  const counts = Object.fromEntries(FAULTS.map((fault) => [fault, 0])) as Record<Fault, number>;
  const quota = (fault: Fault): number => Math.ceil((SHARES[fault] * total) / 1_000);
  const left = (fault: Fault): number => quota(fault) - counts[fault];
  const reached = (fault: Fault): number =>
    (counts[fault] / quota(fault)) * (fault === "server killed" ? KILLS_END_AT : 1);
  const lacking = (): Fault[] => FAULTS.filter((fault) => left(fault) > 0).sort((a, b) => reached(a) - reached(b));
  let allowed = 0;

  function isDue(fault: Fault): boolean {
    if (left(fault) <= 0 || reached(fault) >= allowed) return false;
    if (fault === "message dropped" && left(fault) === 1 && left("server killed") > 0) return false;
    // By where the slowest will be after its next one, or a kind with few faults would hold up all the others.
    return allowed > 1 || lacking().every((other) => reached(fault) <= reached(other) + 1 / quota(other) + LEAD);
  }

  return {
    counts,
    lacking,
    total: () => FAULTS.reduce((sum, fault) => sum + counts[fault], 0),
    // Those that are left at the end take one of their first occasions.
    wants: (fault, probability) => isDue(fault) && chance.happens(probability * (allowed > 1 ? OVERDUE : 1)),
    count(fault, about = "") {
      counts[fault]++;
      log.write(`FAULT ${fault} ${about}`);
    },
    allow(share) {
      allowed = share;
    },
  };
}
