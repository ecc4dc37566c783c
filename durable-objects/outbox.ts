const RETRY_MS = 10_000;

export interface Outbox<Message> {
  /** Call inside the transaction whose effect the message reports. */
  add(message: Message): void;
  /** Delivers what is owed, in order. Call after the transaction and from the object's alarm. It never throws. */
  flush(): Promise<void>;
}

/** What an object owes D1. A message is delivered at least once, so `deliver` must be idempotent. */
export function createOutbox<Message>(
  storage: DurableObjectStorage,
  deliver: (message: Message) => Promise<void>,
): Outbox<Message> {
  const { sql } = storage;
  sql.exec("create table if not exists outbox (seq integer primary key autoincrement, message text not null)");
  const oldest = (): { seq: number; message: string } | undefined =>
    sql.exec<{ seq: number; message: string }>("select * from outbox order by seq limit 1").toArray()[0];

  async function drain(): Promise<void> {
    try {
      for (let row = oldest(); row; row = oldest()) {
        await deliver(JSON.parse(row.message));
        sql.exec("delete from outbox where seq = ?", row.seq);
      }
    } catch (error) {
      console.warn("The outbox could not be delivered; it will be tried again.", error);
      await storage.setAlarm(Date.now() + RETRY_MS);
    }
  }

  // Other calls run while a delivery awaits D1. Without the chain, two would deliver out of order.
  let draining: Promise<void> = Promise.resolve();
  return {
    add: (message) => void sql.exec("insert into outbox (message) values (?)", JSON.stringify(message)),
    flush() {
      if (!oldest()) return draining;
      // With no await since the transaction, the alarm is committed with it, and a crash cannot strand a message.
      void storage.setAlarm(Date.now() + RETRY_MS);
      draining = draining.then(drain);
      return draining;
    },
  };
}
