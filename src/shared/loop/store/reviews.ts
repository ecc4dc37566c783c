import { and, desc, eq, gt, lt, lte, max, type SQL, sql } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import { among, type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import type { Clock } from "../../core/time.ts";
import { Review, type Reviews, STALL_MINUTES } from "../contracts/reviews.ts";
import type { RunWrites, Subjects } from "../contracts/subjects.ts";
import type { Trace } from "../contracts/trace.ts";
import { owedReviews, reviews, traces } from "../tables.ts";

const REPLACE = `(id) do update set ${Object.keys(Review.shape).map((column) => `${column} = excluded.${column}`)}`;
const OWE_AGAIN = "(id) do update set turn = turn + 1, due_at = min(due_at, excluded.due_at)";
const ASIDE_MS = 3_600_000;
const STALL_MS = STALL_MINUTES * 60_000;

export const reviewIsDue = (now: number): SQL => lte(owedReviews.due_at, now);

const toReview = ({ seq: _, ...review }: typeof reviews.$inferSelect): Review => review;

/**
 * For the transaction that stores the traces, so that no crash can leave a live run without its review. One that met
 * an outage is still to be run, and is looked at only once it has waited long.
 */
export function oweRuns(db: Database, traces: Trace[]): D1PreparedStatement[] {
  const owed = traces
    .filter(({ mode }) => mode === "live")
    .map(({ id, outage, started_at }) => ({ id, due_at: outage ? Date.parse(started_at) + STALL_MS : 0 }));
  return insertions(db, owedReviews, owed, OWE_AGAIN);
}

/**
 * For an intake's subjects that have no run: one that is `broken` is owed a review now, and one that is `waiting` once
 * it has waited long. One that has `ended` is no longer stalled.
 */
function oweSubjects(
  db: Database,
  { broken, waiting, ...subjects }: Record<"ended" | "broken" | "waiting", { id: string }[]>,
  now: number,
): D1PreparedStatement[] {
  const ended = JSON.stringify(subjects.ended.map(({ id }) => id));
  const due_at = now + STALL_MS;
  return [
    db.$client.prepare("delete from owed_reviews where id in (select value from json_each(?))").bind(ended),
    db.$client
      .prepare("delete from reviews where id in (select value from json_each(?)) and +verdict = 'STALLED'")
      .bind(ended),
    ...insertions(db, owedReviews, [
      ...broken.map(({ id }) => ({ id, due_at: 0 })),
      ...waiting.map(({ id }) => ({ id, due_at })),
    ]),
  ];
}

export const d1Reviews = (db: Database, clock: Clock, subjects: Subjects): Reviews => ({
  get: async (ids) => (await db.select().from(reviews).where(among(reviews.id, ids))).map(toReview),

  async list({ limit, cursor, verdict, agent, subject }) {
    const rows = await db
      .select()
      .from(reviews)
      .where(
        and(
          verdict && eq(reviews.verdict, verdict),
          agent ? eq(reviews.agent, agent) : undefined,
          subject ? eq(reviews.subject, subject) : undefined,
          cursor ? lt(reviews.seq, Number(cursor)) : undefined,
        ),
      )
      .orderBy(desc(reviews.seq))
      .limit(limit + 1);
    return toPage(rows, limit, toReview);
  },

  async coachingFor(agent, ids) {
    const rows = await db
      .select({ subject: reviews.subject, coaching: reviews.coaching })
      .from(reviews)
      .where(and(eq(reviews.agent, agent), among(reviews.subject, ids), sql`json_array_length(coaching) > 0`))
      .orderBy(reviews.seq);
    // A case that was made by correcting a run has that run's id, which is the run's subject too.
    const feedback = sql<string>`${traces.judgement} ->> 'feedback'`;
    const told = await db
      .select({ subject: traces.subject, feedback, seq: max(traces.seq) })
      .from(traces)
      .where(
        and(
          among(traces.subject, ids),
          sql`+${traces.agent} = ${agent} and +${traces.mode} = 'live' and ${feedback} is not null`,
        ),
      )
      .groupBy(traces.subject);
    const advice = new Map(rows.map(({ subject, coaching }) => [subject, coaching]));
    for (const row of told) advice.set(row.subject, [row.feedback, ...(advice.get(row.subject) ?? [])]);
    return Object.fromEntries(advice);
  },

  async attemptsOf(agent, ids) {
    const rows = await db
      .select({ subject: reviews.subject, attempts: sql<number>`max(attempt)` })
      .from(reviews)
      .where(and(eq(reviews.agent, agent), among(reviews.subject, ids), gt(reviews.attempt, 0)))
      .groupBy(reviews.subject);
    return Object.fromEntries(rows.map(({ subject, attempts }) => [subject, attempts]));
  },

  owed: (limit) =>
    db
      .select({ id: owedReviews.id, turn: owedReviews.turn, failure: owedReviews.failure })
      .from(owedReviews)
      .where(reviewIsDue(clock.now().getTime()))
      .orderBy(owedReviews.due_at, owedReviews.seq)
      .limit(limit),

  put: (rows) => runAll(db, insertions(db, reviews, rows, REPLACE)),

  async settle(owed) {
    const done = sql`(id, turn) in (select value ->> 'id', value ->> 'turn' from json_each(${JSON.stringify(owed)}))`;
    await db.delete(owedReviews).where(done);
  },

  async setAside(id, failure) {
    const due_at = clock.now().getTime() + ASIDE_MS;
    await db.update(owedReviews).set({ failure, due_at }).where(eq(owedReviews.id, id));
  },

  async reopen(subject) {
    await db.run(sql`insert into owed_reviews (id) select run from (select ${subjects.latestRun(subject)} as run)
      where run is not null on conflict ${sql.raw(OWE_AGAIN)}`);
  },

  pending: () => db.$count(owedReviews, reviewIsDue(clock.now().getTime())),
});

export const runWritesOn =
  (db: Database, clock: Clock): RunWrites =>
  (runs, subjects) => [
    ...insertions(db, traces, runs),
    ...oweRuns(db, runs),
    ...oweSubjects(db, subjects, clock.now().getTime()),
  ];
