import { lte } from "drizzle-orm";
import { drizzle } from "drizzle-orm/durable-sqlite";
import type { ModelCall } from "../../src/shared/loop/contracts/spend.ts";
import type { Trouble } from "../trouble.ts";
import { unsentCalls } from "./tables.ts";

const GATHER_MS = 1_000;
const RETRY_MS = 10_000;
const CALLS_PER_WRITE = 100;

export interface CallSpool {
  /** Call inside the transaction that charges for it. */
  add(call: ModelCall): void;
  /** Never throws. Two at once may send a call twice, which the store ignores. */
  flush(): Promise<void>;
}

/** Like the outbox, but nobody waits for it and it sends in batches: a write to D1 for each call would slow them all. */
export function callSpool(
  storage: DurableObjectStorage,
  store: (calls: ModelCall[]) => Promise<void>,
  trouble: Trouble,
): CallSpool {
  const db = drizzle(storage);
  const oldest = (limit = CALLS_PER_WRITE): (typeof unsentCalls.$inferSelect)[] =>
    db.select().from(unsentCalls).orderBy(unsentCalls.seq).limit(limit).all();

  return {
    add(call) {
      // Only for the first, or a steady run of calls would put the alarm off for ever.
      if (oldest(1).length === 0) void storage.setAlarm(Date.now() + GATHER_MS);
      db.insert(unsentCalls).values({ call }).run();
    },

    async flush() {
      try {
        for (let rows = oldest(); rows.length > 0; rows = rows.length < CALLS_PER_WRITE ? [] : oldest()) {
          await store(rows.map(({ call }) => call));
          const last = Math.max(...rows.map(({ seq }) => seq));
          db.delete(unsentCalls).where(lte(unsentCalls.seq, last)).run();
        }
        if (oldest(1).length > 0) await storage.setAlarm(Date.now() + GATHER_MS);
        await trouble.ended("calls");
      } catch (error) {
        await storage.setAlarm(Date.now() + RETRY_MS);
        await trouble.met("calls", error);
      }
    },
  };
}
