// What a module gives, in its `upkeep.ts`, so that work need know no table but its own.
import { type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Database } from "../../core/platform/bulk.ts";
import type { FailureKind } from "./failures.ts";
import type { Lapse, Walked } from "./retention.ts";
import type { Tally } from "./upkeep.ts";

/** A module's `Deps`, and the database for the queries on its own tables. */
export type WithDb<Deps> = Deps & { db: Database };

export interface FailureSource<Deps> {
  /** Selects `id`, `title`, `reason` and `path` from one table. */
  query: string;
  /** False when there is no such failure. */
  retry: (deps: WithDb<Deps>, id: string) => Promise<boolean>;
}

/** A table that is pruned in the order of its rows. Its conditions are on a row called `old`. */
export interface WalkedTable {
  table: SQLiteTable & Record<"seq" | "id", SQLiteColumn>;
  dated: SQL;
  /** In another table, the column that names a row of this one. Such rows go with it. */
  dependent?: SQLiteColumn;
}

/** One bounded step of pruning. `after` is 0 at first. Gives where to go on, or null once it is through. */
export type PruneStep<Deps> = (deps: WithDb<Deps>, lapse: Lapse, after: number) => Promise<number | null>;

/** What a module tells of its own tables. Queries are given as text, so that those of all modules share a round trip. */
export interface ModuleUpkeep<Deps> {
  /** Each counts work that is queued or running. */
  pending?: (db: Database, now: number) => SQL[];
  /** What waits for a person or a service, for the digest. */
  waiting?: (deps: WithDb<Deps>) => Promise<Tally[]>;
  /** Keeps its standing notices true. It runs each minute. */
  announce?: (deps: WithDb<Deps>) => Promise<void>;
  failures?: Partial<Record<FailureKind, FailureSource<Deps>>>;
  /** Whatever the retention, a row goes this many milliseconds after the time in the column. */
  expiring?: [column: SQLiteColumn, afterMs: number][];
  walked?: Partial<Record<Walked, WalkedTable>>;
  /** Conditions under which this module still needs an `old` row, of its own table or of another's. */
  needs?: Partial<Record<Walked, SQL[]>>;
  /** The ids of rows that it needs, where no condition can tell. */
  spares?: Partial<Record<Walked, (deps: Deps) => Promise<string[]>>>;
  /** Whatever else it prunes. A job that is under way stores the name. */
  prunes?: Record<string, PruneStep<Deps>>;
  /** Throws a `Refusal` if it holds something of the agent's that must stay. */
  checkErasable?: (deps: WithDb<Deps>, agent: string) => Promise<void>;
  /** Deletes what it holds of a deleted agent. It may be called again. */
  erase?: (deps: WithDb<Deps>, agent: string) => Promise<unknown>;
}

// What another module's condition may ask of work's tables.

/** Null when there is no such job. */
export const jobStatus = (id: SQL | string): SQL => sql`(select status from jobs where id = ${id})`;

export const NOTICED_PATHS: SQL = sql`(select path from notices indexed by notices_open
  where closed_at is null and path is not null)`;
