import { eq } from "drizzle-orm";
import type { IdempotencyKeys } from "../../core/idempotency.ts";
import type { Database } from "../../core/platform/bulk.ts";
import type { Clock } from "../../core/time.ts";
import { idempotencyKeys as keys } from "../tables.ts";

export const d1IdempotencyKeys = (db: Database, clock: Clock): IdempotencyKeys => ({
  async claim(keyed) {
    const holder = clock.newId("req");
    const [, [held]] = await db.batch([
      db
        .insert(keys)
        .values({ ...keyed, holder, at: clock.now().getTime() })
        .onConflictDoNothing(),
      db.select().from(keys).where(eq(keys.key, keyed.key)),
    ]);
    return held && held.holder !== holder ? held : null;
  },

  async finish(key, reply) {
    await db.update(keys).set({ reply }).where(eq(keys.key, key));
  },

  async release(key) {
    await db.delete(keys).where(eq(keys.key, key));
  },
});
