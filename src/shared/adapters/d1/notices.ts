import { and, desc, isNull, lt } from "drizzle-orm";
import type { Notices } from "../../contracts/notices.ts";
import { toPage } from "../../contracts/page.ts";
import type { Clock } from "../../contracts/services.ts";
import { among, type Database } from "./bulk.ts";
import { notices } from "./tables/notices.ts";

export const d1Notices = (db: Database, clock: Clock): Notices => ({
  async raise(notice) {
    await db
      .insert(notices)
      .values({ ...notice, raised_at: clock.now().toISOString() })
      .onConflictDoNothing();
  },
  async close(ids) {
    const open = and(among(notices.id, ids), isNull(notices.closed_at));
    await db.update(notices).set({ closed_at: clock.now().toISOString() }).where(open);
  },
  async list({ limit, cursor, open }) {
    const rows = await db
      .select()
      .from(notices)
      .where(and(open ? isNull(notices.closed_at) : undefined, cursor ? lt(notices.seq, Number(cursor)) : undefined))
      .orderBy(desc(notices.seq))
      .limit(limit + 1);
    return toPage(rows, limit, ({ seq: _, ...notice }) => notice);
  },
});
