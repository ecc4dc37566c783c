import { and, eq, inArray, lte, ne, or, type SQL, sql } from "drizzle-orm";
import type { Job } from "../../core/job.ts";
import { type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import { deliver } from "../../core/platform/queue.ts";
import type { Clock } from "../../core/time.ts";
import {
  backoffSeconds,
  DELIVERY_MS,
  type Jobs,
  LEASE_MS,
  type Lease,
  MAX_ATTEMPTS,
  PARKED_SECONDS,
  SWEEP_ROWS,
} from "../contracts/jobs.ts";
import { jobs } from "../tables/jobs.ts";

const ADD_AGAIN = `(id) do update set
  rerun = status = 'running', parked = 0,
  attempts = iif(status = 'failed', 0, attempts),
  next_attempt_at = iif(status = 'running', next_attempt_at, excluded.next_attempt_at),
  status = iif(status = 'failed', 'queued', status)`;

/** The clocks of the queue and the Worker may differ a little. A message that is earlier still is left to the sweep. */
const EARLY_MS = 250;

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

  async function wakeWhere(which: SQL): Promise<void> {
    const rows = await db
      .update(jobs)
      .set({ next_attempt_at: now() + DELIVERY_MS, parked: false })
      .where(and(eq(jobs.status, "queued"), which))
      .returning({ id: jobs.id, kind: jobs.kind });
    await send(rows);
  }

  /** Gives whether it was added again while it ran. */
  async function requeue(job: Job & Lease, seconds: number, attempts: number, reason: string | null): Promise<boolean> {
    const next_attempt_at = now() + seconds * 1_000 + DELIVERY_MS;
    const rows = await db
      .update(jobs)
      .set({ status: "queued", lease: null, attempts, reason, next_attempt_at, parked: isLong(seconds) })
      .where(held(job))
      .returning({ rerun: jobs.rerun });
    if (rows.length > 0) await send([job], seconds);
    return rows[0]?.rerun ?? false;
  }

  return {
    async add(added) {
      const rows = added.map((job) => ({ ...job, status: "queued" as const, next_attempt_at: now() + DELIVERY_MS }));
      await runAll(db, insertions(db, jobs, rows, ADD_AGAIN));
      await send(added);
    },

    async nudge(job) {
      const [row] = await db
        .insert(jobs)
        .values({ ...job, status: "queued", next_attempt_at: now() + DELIVERY_MS })
        .onConflictDoUpdate({ target: jobs.id, set: { rerun: true }, setWhere: eq(jobs.status, "running") })
        .returning({ status: jobs.status });
      if (row?.status === "queued") await send([job]);
    },

    async claim(id) {
      const token = clock.newId("lease");
      // A job that was added several times has several messages, and the spare ones must not cut its wait short.
      const due = and(eq(jobs.status, "queued"), lte(jobs.next_attempt_at, now() + DELIVERY_MS + EARLY_MS));
      const expired = and(eq(jobs.status, "running"), lte(jobs.next_attempt_at, now()));
      const [row] = await db
        .update(jobs)
        .set({
          status: "running",
          lease: token,
          rerun: false,
          attempts: sql`attempts + 1`,
          next_attempt_at: now() + LEASE_MS,
        })
        .where(and(eq(jobs.id, id), or(due, expired)))
        .returning();
      return row ? { id, kind: row.kind, payload: row.payload, attempts: row.attempts, token } : null;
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

    async sweep({ restarted }) {
      const due = and(ne(jobs.status, "failed"), restarted ? undefined : lte(jobs.next_attempt_at, now()));
      const rows = await db
        .update(jobs)
        .set({ status: "queued", lease: null, parked: false, next_attempt_at: now() + DELIVERY_MS })
        .where(inArray(jobs.id, db.select({ id: jobs.id }).from(jobs).where(due).limit(SWEEP_ROWS)))
        .returning({ id: jobs.id, kind: jobs.kind });
      await send(rows);
    },

    async wake(agent) {
      const own = sql`${jobs.payload} ->> '$.agent' = ${agent}`;
      // One that is running has the old settings. Under a spent cap it would go on to wait for the next day.
      await db
        .update(jobs)
        .set({ rerun: true })
        .where(and(eq(jobs.status, "running"), own));
      await wakeWhere(own);
    },

    pending: () => db.$count(jobs, jobIsPending(now())),
  };
}
