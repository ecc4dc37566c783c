import type { ModelCall } from "../../src/shared/loop/contracts/spend.ts";
import type { Trouble } from "../trouble.ts";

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
  const { sql } = storage;
  const oldest = (): { seq: number; call: string }[] =>
    sql
      .exec<{ seq: number; call: string }>("select * from unsent_calls order by seq limit ?", CALLS_PER_WRITE)
      .toArray();

  return {
    add(call) {
      // Only for the first, or a steady run of calls would put the alarm off for ever.
      const first = sql.exec("select 1 from unsent_calls limit 1").toArray().length === 0;
      if (first) void storage.setAlarm(Date.now() + GATHER_MS);
      sql.exec("insert into unsent_calls (call) values (?)", JSON.stringify(call));
    },

    async flush() {
      try {
        for (let rows = oldest(); rows.length > 0; rows = rows.length < CALLS_PER_WRITE ? [] : oldest()) {
          await store(rows.map(({ call }) => JSON.parse(call)));
          sql.exec("delete from unsent_calls where seq <= ?", rows.at(-1)?.seq);
        }
        if (oldest().length > 0) await storage.setAlarm(Date.now() + GATHER_MS);
        await trouble.ended("calls");
      } catch (error) {
        await storage.setAlarm(Date.now() + RETRY_MS);
        await trouble.met("calls", error);
      }
    },
  };
}
