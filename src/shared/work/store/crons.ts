import { sql } from "drizzle-orm";
import type { Database } from "../../core/platform/bulk.ts";
import type { Clock } from "../../core/time.ts";
import type { Crons } from "../contracts/upkeep.ts";
import { cronFirings } from "../tables.ts";

export const d1Crons = (db: Database, clock: Clock): Crons => ({
  async recordFiring(cron, periodMs) {
    const last_at = clock.now().getTime();
    const missed = sql`missed + max(0, cast(round((${last_at} - last_at) * 1.0 / ${periodMs}) as integer) - 1)`;
    await db
      .insert(cronFirings)
      .values({ cron, last_at })
      .onConflictDoUpdate({ target: cronFirings.cron, set: { last_at, missed } });
  },

  firings: () => db.select().from(cronFirings),

  async forgetMissed() {
    await db.update(cronFirings).set({ missed: 0 });
  },
});
