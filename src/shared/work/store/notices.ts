import { and, desc, eq, gt, isNotNull, isNull, lt, lte, type SQL, sql } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import { among, type Database } from "../../core/platform/bulk.ts";
import { deliver } from "../../core/platform/queue.ts";
import type { Clock } from "../../core/time.ts";
import { attemptUntil, DELIVERY_MS, EARLY_MS, overdue } from "../contracts/lease.ts";
import type { NewNotice, Notice, Notices } from "../contracts/notices.ts";
import { notices } from "../tables.ts";

const FRESH_MS = 10_000;

function toNotice(row: typeof notices.$inferSelect): Notice {
  const { seq, mark, message_id, next_attempt_at, delivery, delivery_reason, attempts, ...notice } = row;
  return { ...notice, delivery: { status: delivery, attempts, reason: delivery_reason } };
}

/** A family is restated whole at each change to one of it, and the others must not each cost a write. */
const isAsStored = (notice: NewNotice, row: Record<string, unknown>): boolean =>
  Object.entries(notice).every(([field, value]) => row[field] === value);

/** Only a fresh notice's first attempt counts, so that a receiver which is down keeps nobody waiting. */
export const noticeIsPending = (now: number): SQL | undefined =>
  and(
    isNotNull(notices.next_attempt_at),
    gt(notices.raised_at, new Date(now - FRESH_MS).toISOString()),
    isNull(notices.delivery_reason),
  );

/** A notice's row is also the job that sends it. It has its own queue, so a slow receiver holds up nothing else. */
export function d1Notices(db: Database, queue: Queue<string>, clock: Clock): Notices {
  const now = (): number => clock.now().getTime();
  const isOpen = isNull(notices.closed_at);
  const isOwed = isNotNull(notices.next_attempt_at);
  const send = (rows: { message_id: string }[]): Promise<void> =>
    deliver(
      queue,
      rows.map((row) => row.message_id),
    );

  async function raise(notice: NewNotice): Promise<void> {
    const owed = { message_id: clock.newId("msg"), delivery: "owed" as const, next_attempt_at: now() };
    const row = { ...notice, ...owed, raised_at: clock.now().toISOString() };
    await send(await db.insert(notices).values(row).onConflictDoNothing().returning());
  }

  return {
    raise,

    async close(ids) {
      const chosen = and(among(notices.id, ids), isOpen);
      await db.update(notices).set({ closed_at: clock.now().toISOString() }).where(chosen);
    },

    async stand(family, standing) {
      const rows = await db
        .select()
        .from(notices)
        .where(and(isNotNull(notices.mark), sql`instr(${notices.id}, ${family}) = 1`));
      const gone = rows.filter((row) => !standing.some(({ id }) => id === row.id)).map((row) => row.seq);
      if (gone.length > 0) {
        const closed_at = sql`coalesce(closed_at, ${clock.now().toISOString()})`;
        await db.update(notices).set({ mark: null, closed_at }).where(among(notices.seq, gone));
      }
      for (const notice of standing) {
        const earlier = rows.filter((row) => row.id === notice.id);
        const open = earlier.find((row) => row.closed_at === null);
        if (open && isAsStored(notice, open)) continue;
        if (open) await db.update(notices).set(notice).where(eq(notices.seq, open.seq));
        else if (earlier.every((row) => (row.mark ?? 0) < notice.mark)) await raise(notice);
      }
    },

    async latest(id) {
      const [row] = await db.select().from(notices).where(eq(notices.id, id)).orderBy(desc(notices.seq)).limit(1);
      return row ? toNotice(row) : null;
    },

    async list({ limit, cursor, open }) {
      const rows = await db
        .select()
        .from(notices)
        .where(and(open ? isOpen : undefined, cursor ? lt(notices.seq, Number(cursor)) : undefined))
        .orderBy(desc(notices.seq))
        .limit(limit + 1);
      return toPage(rows, limit, toNotice);
    },

    async claim(messageIds) {
      const rows = await db
        .update(notices)
        .set(attemptUntil(now() + DELIVERY_MS))
        .where(and(among(notices.message_id, messageIds), lte(notices.next_attempt_at, now() + EARLY_MS)))
        .returning();
      return rows.sort((a, b) => a.seq - b.seq).map((row) => ({ message_id: row.message_id, notice: toNotice(row) }));
    },

    async settle(messageId, step) {
      const next_attempt_at = step.status === "owed" ? now() + step.wait_seconds * 1_000 : null;
      await db
        .update(notices)
        .set({ delivery: step.status, delivery_reason: step.reason, next_attempt_at })
        .where(and(eq(notices.message_id, messageId), isOwed));
      if (step.status === "owed") await deliver(queue, [messageId], step.wait_seconds);
    },

    async sweep() {
      await send(await db.select({ message_id: notices.message_id }).from(notices).where(overdue(notices, now())));
    },

    async resend(messageId) {
      const rows = await db
        .update(notices)
        .set({ delivery: "owed", attempts: 0, next_attempt_at: now() })
        .where(and(isOpen, eq(notices.message_id, messageId), eq(notices.delivery, "failed")))
        .returning();
      await send(rows);
      return rows.length > 0;
    },
  };
}
