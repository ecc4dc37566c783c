import { and, desc, eq, gte, isNotNull, isNull, lt, type SQL, sql } from "drizzle-orm";
import { toPage } from "../../../core/page.ts";
import type { Database } from "../../../core/platform/bulk.ts";
import type { Clock } from "../../../core/time.ts";
import type { Jobs } from "../../../work/contracts/jobs.ts";
import { type Address, answerJob, type Exchange, type Mailboxes } from "../contracts/mailbox.ts";
import { letters } from "../tables/letters.ts";

const at = ({ agent, id }: Address): SQL | undefined => and(eq(letters.agent, agent), eq(letters.id, id));

const toExchange = ({ seq: _, reply, ...message }: typeof letters.$inferSelect): Exchange => ({ message, reply });

export const d1Mailboxes = (db: Database, jobs: Jobs, clock: Clock): Mailboxes => ({
  async receive(letter) {
    const row = { ...letter, received_at: clock.now().toISOString(), status: "queued" as const };
    const added = await db.insert(letters).values(row).onConflictDoNothing().returning({ id: letters.id });
    // For a repeat too: the first sender may have crashed between these two writes, and heard no answer.
    await jobs.nudge(answerJob(letter));
    return added.length > 0;
  },

  get: async (address) => (await db.select().from(letters).where(at(address))).map(toExchange)[0] ?? null,

  async nextIn({ agent, thread }) {
    const [next] = await db
      .select({ agent: letters.agent, id: letters.id })
      .from(letters)
      .where(and(eq(letters.agent, agent), eq(letters.thread, thread), eq(letters.status, "queued")))
      .orderBy(letters.seq)
      .limit(1);
    return next ?? null;
  },

  async list(agent, { limit, cursor, thread, since, before, answered, unrated }) {
    const rows = await db
      .select()
      .from(letters)
      .where(
        and(
          eq(letters.agent, agent),
          thread ? eq(letters.thread, thread) : undefined,
          since ? gte(letters.received_at, since) : undefined,
          before
            ? lt(
                letters.seq,
                db
                  .select({ seq: letters.seq })
                  .from(letters)
                  .where(at({ agent, id: before })),
              )
            : undefined,
          answered ? isNotNull(letters.reply) : undefined,
          unrated && sql`${letters.reply} ->> '$.status' = ${unrated} and ${letters.reply} ->> '$.rating' is null`,
          cursor ? lt(letters.seq, Number(cursor)) : undefined,
        ),
      )
      .orderBy(desc(letters.seq))
      .limit(limit + 1);
    return toPage(rows, limit, toExchange);
  },

  async note(address, status, reason) {
    await db
      .update(letters)
      .set({ status, reason })
      .where(and(at(address), isNull(letters.reply)));
  },

  async answer(reply) {
    await db
      .update(letters)
      .set({ status: "answered", reason: null, reply })
      .where(and(at({ agent: reply.agent, id: reply.message_id }), isNull(letters.reply)));
  },

  async amend(address, change, from) {
    const rows = await db
      .update(letters)
      .set({ reply: Object.entries(change).reduce(setField, sql`${letters.reply}`) })
      .where(and(at(address), isNotNull(letters.reply), from && sql`${letters.reply} ->> '$.status' = ${from}`))
      .returning({ id: letters.id });
    return rows.length > 0;
  },
});

const setField = (json: SQL, [field, value]: [string, unknown]): SQL =>
  sql`json_set(${json}, ${`$.${field}`}, json(${JSON.stringify(value)}))`;
