// D1 says what is owed, and a queue only delivers it. These are the rules by which any table of owed work is claimed,
// put back and swept. Each gives a statement or a part of one, so that a store keeps its own batches and its own rows.
import { and, eq, isNotNull, lte, ne, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable, SQLiteUpdate } from "drizzle-orm/sqlite-core";
import type { Database } from "../../core/platform/bulk.ts";
import type { Clock } from "../../core/time.ts";

export const MAX_ATTEMPTS = 5;
/** A queue consumer is stopped after 15 minutes, so a lease older than that has no living holder. */
export const LEASE_MS = 16 * 60_000;
/** How long a row may wait for its queue message before the sweep takes the message for lost. */
export const DELIVERY_MS = 60_000;
/** How often work that waits for configuration is looked at again. */
export const PARKED_SECONDS = 600;
/** The clocks of the queue and the Worker may differ a little. A message that is earlier still is left to the sweep. */
export const EARLY_MS = 500;
const SWEEP_ROWS = 1_000;

export const backoffSeconds = (attempts: number): number => Math.min(2 ** attempts, 3_600);

/** `next_attempt_at` is null once nothing is owed. */
type OwedTable = SQLiteTable & Record<"attempts" | "next_attempt_at", SQLiteColumn>;
type LeasedTable = OwedTable & Record<"status" | "lease" | "parked", SQLiteColumn>;
type Update = SQLiteUpdate<SQLiteTable, "async", D1Result>;

/** Counts an attempt, and keeps the sweep off the row until then. */
export const attemptUntil = (until: number): { attempts: SQL; next_attempt_at: number } => ({
  attempts: sql`attempts + 1`,
  next_attempt_at: until,
});

/** The rows that one sweep takes, the longest overdue first. */
export const overdue = (table: OwedTable, now: number, which?: SQL): SQL =>
  sql`rowid in (select rowid from ${table} where ${and(lte(table.next_attempt_at, now), which)}
    order by ${table.next_attempt_at} limit ${SWEEP_ROWS})`;

export interface Leases {
  /** The values of a row that nobody holds, and whose message is sent with this delay. */
  queued(seconds?: number): { status: "queued"; lease: null; parked: boolean; next_attempt_at: number };
  /** Takes those of the rows that are queued and `ready`, or whose lease has run out. `also` is set with it. */
  claim(token: string, which: SQL | undefined, options?: { ready?: SQL; also?: object }): Update;
  /** Ends the wait of those of the rows that are queued. */
  wake(which: SQL | undefined): Update;
  /** Queues again what is overdue. The caller sends the messages. */
  sweep(options: { restarted: boolean }): Update;
}

/** A lease is fenced: whoever records the end of the work must name the token, so a holder that lost it changes nothing. */
export function leasesOn(db: Database, table: LeasedTable, clock: Clock): Leases {
  const now = (): number => clock.now().getTime();
  const update = (values: object, where: SQL | undefined): Update =>
    db.update<SQLiteTable>(table).set(values).where(where).$dynamic();
  const isQueued = eq(table.status, "queued");
  const queued: Leases["queued"] = (seconds = 0) => ({
    status: "queued",
    lease: null,
    parked: false,
    next_attempt_at: now() + seconds * 1_000 + DELIVERY_MS,
  });
  return {
    queued,
    claim(token, which, { ready, also } = {}) {
      const expired = and(eq(table.status, "running"), lte(table.next_attempt_at, now()));
      const held = { ...also, ...attemptUntil(now() + LEASE_MS), status: "running", lease: token };
      return update(held, and(which, or(and(isQueued, ready), expired)));
    },
    wake: (which) => update(queued(), and(isQueued, which)),
    sweep({ restarted }) {
      const live = ne(table.status, "failed");
      // A restart has lost every message and every lease holder, so nothing may be left for a later sweep.
      return update(queued(), restarted ? and(isNotNull(table.next_attempt_at), live) : overdue(table, now(), live));
    },
  };
}
