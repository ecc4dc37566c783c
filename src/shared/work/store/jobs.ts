import { and, eq, gt, lte, ne, or, type SQL, sql } from "drizzle-orm";
import type { Job } from "../../core/job.ts";
import { toPage } from "../../core/page.ts";
import { type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import { deliver } from "../../core/platform/queue.ts";
import type { Clock } from "../../core/time.ts";
import type { Jobs, Lease } from "../contracts/jobs.ts";
import { backoffSeconds, DELIVERY_MS, EARLY_MS, leasesOn, MAX_ATTEMPTS, PARKED_SECONDS } from "../contracts/lease.ts";
import { jobs } from "../tables.ts";

const ADD_AGAIN = `(id) do update set
  rerun = status = 'running', parked = 0,
  attempts = iif(status = 'failed', 0, attempts),
  next_attempt_at = iif(status = 'running', next_attempt_at, excluded.next_attempt_at),
  status = iif(status = 'failed', 'queued', status)`;

/** By its time alone, a job that waits for a person would be pending for the last minutes before each look at it. */
export const jobIsPending = (now: number): SQL | undefined =>
  or(
    eq(jobs.status, "running"),
    and(
      eq(jobs.status, "queued"),
      eq(jobs.parked, false),
      lte(jobs.next_attempt_at, now + (PARKED_SECONDS / 2) * 1_000),
    ),
  );

const isLong = (seconds: number): boolean => seconds >= PARKED_SECONDS / 2;

/** `lanes` has a queue for each kind of job that must not wait behind the others, or hold them up. */
export function d1Jobs(
  db: Database,
  queue: Queue<string>,
  clock: Clock,
  lanes: Record<string, Queue<string>> = {},
): Jobs {
  async function send(due: Pick<Job, "id" | "kind">[], seconds = 0): Promise<void> {
    for (const [lane, own] of Map.groupBy(due, ({ kind }) => lanes[kind] ?? queue)) {
      await deliver(
        lane,
        own.map(({ id }) => id),
        seconds,
      );
    }
  }

  const now = (): number => clock.now().getTime();
  const held = (job: Job & Lease): SQL | undefined => and(eq(jobs.id, job.id), eq(jobs.lease, job.token));

  const leases = leasesOn(db, jobs, clock);
  const place = { id: jobs.id, kind: jobs.kind };
  const wakeWhere = async (which: SQL): Promise<void> => send(await leases.wake(which).returning(place));

  async function add(added: Job[]): Promise<void> {
    const rows = added.map((job) => ({ ...job, ...leases.queued() }));
    await runAll(db, insertions(db, jobs, rows, ADD_AGAIN));
    await send(added);
  }

  /** Gives whether it was added again while it ran. */
  async function requeue(job: Job & Lease, seconds: number, attempts: number, reason: string | null): Promise<boolean> {
    const rows = await db
      .update(jobs)
      .set({ ...leases.queued(seconds), attempts, reason, parked: isLong(seconds) })
      .where(held(job))
      .returning({ rerun: jobs.rerun });
    if (rows.length > 0) await send([job], seconds);
    return rows[0]?.rerun ?? false;
  }

  return {
    add,

    async nudge(job) {
      const [row] = await db
        .insert(jobs)
        .values({ ...job, ...leases.queued() })
        .onConflictDoUpdate({ target: jobs.id, set: { rerun: true }, setWhere: eq(jobs.status, "running") })
        .returning({ status: jobs.status });
      if (row?.status === "queued") await send([job]);
    },

    async amend({ id, payload }) {
      await db.update(jobs).set({ payload }).where(eq(jobs.id, id));
    },

    async claim(id) {
      const token = clock.newId("lease");
      // A job that was added several times has several messages, and the spare ones must not cut its wait short.
      const ready = lte(jobs.next_attempt_at, now() + DELIVERY_MS + EARLY_MS);
      const [row] = await leases
        .claim(token, eq(jobs.id, id), { ready, also: { rerun: false } })
        .returning({ ...place, payload: jobs.payload, attempts: jobs.attempts });
      return row ? { ...row, token } : null;
    },

    async settle(job, step) {
      if (typeof step === "object") {
        const seconds = step.wait_seconds ?? PARKED_SECONDS;
        const rerun = await requeue(job, seconds, 0, step.reason);
        // What it was about to wait for may be what it was added again, or woken, for.
        if (rerun && isLong(seconds)) await wakeWhere(eq(jobs.id, job.id));
        return;
      }
      if (step === "done") await db.delete(jobs).where(and(held(job), eq(jobs.rerun, false)));
      await requeue(job, 0, 0, null);
    },

    async fail(job, reason) {
      if (job.attempts < MAX_ATTEMPTS) await requeue(job, backoffSeconds(job.attempts), job.attempts, reason);
      else await db.update(jobs).set({ status: "failed", lease: null, reason }).where(held(job));
    },

    sweep: async (options) => send(await leases.sweep(options).returning(place)),

    async wake(agent) {
      const own = ownedBy(agent);
      // One that is running has the old settings. Under a spent cap it would go on to wait for the next day.
      await db
        .update(jobs)
        .set({ rerun: true })
        .where(and(eq(jobs.status, "running"), own));
      await wakeWhere(own);
    },

    async cancel(agent) {
      const [, left] = await db.batch([
        db.delete(jobs).where(and(ownedBy(agent), ne(jobs.status, "running"))),
        db.select({ id: jobs.id }).from(jobs).where(ownedBy(agent)).limit(1),
      ]);
      return left.length > 0;
    },

    has: async (id) => (await db.$count(jobs, eq(jobs.id, id))) > 0,

    isCalledAgain: async (id) => (await db.$count(jobs, and(eq(jobs.id, id), eq(jobs.rerun, true)))) > 0,

    pending: () => db.$count(jobs, jobIsPending(now())),

    async list({ limit, cursor, status }) {
      const seq = sql<number>`rowid`;
      const rows = await db
        .select({ seq, ...place, status: jobs.status, reason: jobs.reason, attempts: jobs.attempts })
        .from(jobs)
        .where(and(gt(seq, Number(cursor ?? 0)), status && eq(jobs.status, status)))
        .orderBy(seq)
        .limit(limit + 1);
      return toPage(rows, limit, ({ seq: _, ...job }) => job);
    },

    async retry(id) {
      const found = await db
        .select({ ...place, payload: jobs.payload })
        .from(jobs)
        .where(eq(jobs.id, id));
      await add(found);
      return found.length > 0;
    },
  };
}

const ownedBy = (agent: string): SQL => sql`${jobs.payload} ->> '$.agent' = ${agent}`;
