import { and, count, desc, eq, gte, isNotNull, isNull, lt, ne, or, type SQL, sql } from "drizzle-orm";
import type { InBooks } from "../../books/contracts/actions.ts";
import { toPage } from "../../core/page.ts";
import type { Database } from "../../core/platform/bulk.ts";
import type { Clock } from "../../core/time.ts";
import type { InQuickBooks } from "../../quickbooks/contracts/quickbooks.ts";
import type { Jobs } from "../../work/contracts/jobs.ts";
import type { Actions, BlanketRule, StoredAction } from "./contracts/actions.ts";
import type { BotStates } from "./contracts/channels.ts";
import { type Address, answerJob, type Exchange, type Mailboxes } from "./contracts/mailbox.ts";
import { actions, blanketRules, bots, letters } from "./tables.ts";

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

export const d1BotStates = (db: Database): BotStates => ({
  get: async (agent) => (await db.select().from(bots).where(eq(bots.agent, agent)))[0]?.state ?? null,

  async put(agent, state) {
    await db.insert(bots).values({ agent, state }).onConflictDoUpdate({ target: bots.agent, set: { state } });
  },
});

type Row = Omit<typeof actions.$inferSelect, "seq">;

/** What a row with no codes shows of the books. */
function impliedInBooks({ posting, status, reversed_at, blocked, sent }: Row): InBooks {
  if (!posting?.in_books) return "not_applicable";
  if (reversed_at) return "reversed";
  return status === "done" || (status === "approved" && (sent || !blocked)) ? "posted" : "unchanged";
}

function impliedInQuickBooks({ posting, status, sent, reversed_at, owed, reason }: Row): InQuickBooks {
  if (!posting) return "not_applicable";
  const wasAbandoned = reversed_at !== null && !owed && reason !== null;
  if (sent) return wasAbandoned ? "posted" : "unconfirmed";
  return status === "done" ? "not_connected" : "not_sent";
}

const toAction = ({ seq: _, ...row }: typeof actions.$inferSelect): StoredAction => ({
  ...row,
  books: row.books ?? impliedInBooks(row),
  quickbooks: row.quickbooks ?? impliedInQuickBooks(row),
});
const toRule = ({ seq: _, ...rule }: typeof blanketRules.$inferSelect): BlanketRule => rule;

const PILE = { count: count(), mark: sql<number>`coalesce(max(${actions.seq}), 0)`.as("mark") };
const NONE = { count: 0, mark: 0 };
/** The newest: an older one has had its sweep. */
const OWED_A_SWEEP = 100;

export const d1Actions = (db: Database): Actions => ({
  async add(action) {
    await db.insert(actions).values(action).onConflictDoNothing();
  },

  get: async (id) => (await db.select().from(actions).where(eq(actions.id, id))).map(toAction)[0] ?? null,

  alike: async (fingerprint) =>
    (await db.select().from(actions).where(eq(actions.fingerprint, fingerprint)).orderBy(actions.seq)).map(toAction),

  async list({ limit, cursor, status, books, quickbooks, agent, settled, entity, txn_id }) {
    const rows = await db
      .select()
      .from(actions)
      .where(
        and(
          status && eq(actions.status, status),
          books && eq(actions.books, books),
          quickbooks && eq(actions.quickbooks, quickbooks),
          entity ? sql`${actions.posting} ->> 'entity' = ${entity}` : undefined,
          txn_id ? sql`${actions.posting} ->> 'txn_id' = ${txn_id}` : undefined,
          agent ? eq(actions.agent, agent) : undefined,
          settled ? and(ne(actions.status, "pending"), eq(actions.owed, false)) : undefined,
          cursor ? lt(actions.seq, Number(cursor)) : undefined,
        ),
      )
      .orderBy(desc(actions.seq))
      .limit(limit + 1);
    return toPage(rows, limit, toAction);
  },

  async change({ id, status, reversed_at }, to) {
    const sameReversal = reversed_at ? isNotNull(actions.reversed_at) : isNull(actions.reversed_at);
    // A try that was under way must not write its reason over an action that has ended meanwhile.
    const stillOwed = to.reason && to.owed === undefined ? eq(actions.owed, true) : undefined;
    const rows = await db
      .update(actions)
      .set(to)
      .where(and(eq(actions.id, id), eq(actions.status, status), sameReversal, stillOwed))
      .returning();
    return rows.map(toAction)[0] ?? null;
  },

  owed: async () =>
    (await db.select().from(actions).where(eq(actions.owed, true)).orderBy(desc(actions.seq)).limit(OWED_A_SWEEP)).map(
      toAction,
    ),

  async oweUncoded() {
    const wasPosted = or(eq(actions.status, "done"), eq(actions.sent, true));
    await db
      .update(actions)
      .set({ owed: true })
      // A finished action has a reason only if it was abandoned.
      .where(and(isNull(actions.books), eq(actions.owed, false), isNull(actions.reason), wasPosted));
  },

  async waiting() {
    const [[pending = NONE], [blocked = NONE]] = await Promise.all([
      db.select(PILE).from(actions).where(eq(actions.status, "pending")),
      db
        .select(PILE)
        .from(actions)
        .where(and(eq(actions.owed, true), eq(actions.blocked, true))),
    ]);
    return { pending, blocked };
  },

  addRule: async (rule) => (await db.insert(blanketRules).values(rule).onConflictDoNothing().returning()).length > 0,

  async rules({ revoked }) {
    const inForce = revoked ? undefined : isNull(blanketRules.revoked_at);
    return (await db.select().from(blanketRules).where(inForce).orderBy(desc(blanketRules.seq))).map(toRule);
  },

  async revokeRule(id, revoked_at) {
    const rows = await db
      .update(blanketRules)
      .set({ revoked_at })
      .where(and(eq(blanketRules.id, id), isNull(blanketRules.revoked_at)))
      .returning();
    return rows.map(toRule)[0] ?? null;
  },
});
