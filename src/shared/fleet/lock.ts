import { Outage } from "../core/outage.ts";
import { sleep } from "../core/time.ts";
import type { FleetDeps } from "./contracts/deps.ts";

/** A holder renews its lock while it lives, so one that was killed holds up the next for no longer than this. */
const LEASE_MS = 20_000;
const PATIENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 1_000;

/** One at a time for each slot, across Workers: two pushes that interleaved could leave half of each in Letta. */
export async function exclusively<Result>(
  { fleet, newId }: FleetDeps,
  slot: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const holder = newId("lock");
  const take = (): Promise<boolean> => fleet.lock(slot, holder, LEASE_MS);
  for (let waited = 0, pause = 25; !(await take()); waited += pause, pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    if (waited > PATIENCE_MS) {
      throw new Outage({ reason: `Letta is still taking an earlier change to ${slot}.`, retry_after_seconds: 15 });
    }
    await sleep(pause);
  }
  let renewing: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    renewing = take().catch((error) => console.warn(`The lock on ${slot} could not be renewed.`, error));
  }, LEASE_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await renewing;
    await fleet.unlock(slot, holder);
  }
}
