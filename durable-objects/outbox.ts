import { z } from "zod";
import type { Trouble } from "./trouble.ts";

const RETRY_MS = 10_000;
/** More than this in one pass, and it is D1 that fails, not the messages. */
const MOST_STUCK = 10;

export const OUTBOX_TABLE =
  "create table if not exists outbox (seq integer primary key autoincrement, message text not null)";

const Row = z.object({ seq: z.number(), message: z.string() }).optional();

export interface Outbox<Message> {
  /** Call inside the transaction whose effect the message reports. */
  add(message: Message): void;
  /** Delivers what is owed, in order. Call after the transaction and from the object's alarm. It never throws. */
  flush(): Promise<void>;
}

/**
 * What an object owes D1. A message is delivered at least once, so `deliver` must be idempotent. One that fails holds
 * back the later ones that are `about` the same thing, and no others.
 */
export function createOutbox<Message>(
  storage: DurableObjectStorage,
  deliver: (message: Message) => Promise<void>,
  trouble: Trouble,
  about: (message: Message) => string,
): Outbox<Message> {
  const { sql } = storage;
  sql.exec(OUTBOX_TABLE);
  const next = (after: number): z.infer<typeof Row> =>
    Row.parse(sql.exec("select * from outbox where seq > ? order by seq limit 1", after).toArray()[0]);

  async function drain(): Promise<void> {
    const stuck = new Map<string, unknown>();
    for (let row = next(0); row && stuck.size < MOST_STUCK; row = next(row.seq)) {
      const message: Message = JSON.parse(row.message);
      if (stuck.has(about(message))) continue;
      try {
        await deliver(message);
        sql.exec("delete from outbox where seq = ?", row.seq);
      } catch (error) {
        stuck.set(about(message), error);
      }
    }
    if (stuck.size === 0) return trouble.ended("outbox");
    await storage.setAlarm(Date.now() + RETRY_MS);
    await trouble.met("outbox", stuck.values().next().value);
  }

  // Other calls run while a delivery awaits D1. Without the chain, two would deliver out of order.
  let draining: Promise<void> = Promise.resolve();
  return {
    add: (message) => void sql.exec("insert into outbox (message) values (?)", JSON.stringify(message)),
    flush() {
      if (!next(0)) return draining;
      // With no await since the transaction, the alarm is committed with it, and a crash cannot strand a message.
      void storage.setAlarm(Date.now() + RETRY_MS);
      draining = draining.then(drain);
      return draining;
    },
  };
}
