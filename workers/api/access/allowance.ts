import QuickLRU from "quick-lru";

const MINUTE_MS = 60_000;

/** Takes one request from the key's allowance. Gives 0, or else the seconds until there is one to take. */
export type Allowance = (key: string, perMinute: number, now: number) => number;

/** A token bucket for each key: a minute's worth may come at once. A key that is crowded out starts full again. */
export function createAllowance(mostKeys: number): Allowance {
  const buckets = new QuickLRU<string, { used: number; at: number }>({ maxSize: mostKeys });
  return (key, perMinute, now) => {
    if (perMinute === Number.POSITIVE_INFINITY) return 0;
    const last = buckets.get(key) ?? { used: 0, at: now };
    // A clock that is set back must not count as use.
    const used = Math.max(last.used - (Math.max(now - last.at, 0) * perMinute) / MINUTE_MS, 0);
    const over = used + 1 - perMinute;
    buckets.set(key, { used: over > 0 ? used : used + 1, at: now });
    return over > 0 ? Math.ceil((over * 60) / perMinute) : 0;
  };
}
