// How long the evidence is kept, and the pruning of what has had its time. Each module says what of its own may go.
import { getTableName, type SQL, sql } from "drizzle-orm";
import type { JobStep } from "../core/job.ts";
import { among, type Database } from "../core/platform/bulk.ts";
import { type Clock, DAY_MS } from "../core/time.ts";
import type { WorkDeps } from "./contracts/deps.ts";
import type { ModuleUpkeep, PruneStep, WalkedTable, WithDb } from "./contracts/module-upkeep.ts";
import {
  DEFAULT_RETENTION_DAYS,
  type Lapse,
  type Place,
  pruneJob,
  type Retention,
  type RetentionPolicy,
  ROWS_A_STEP,
  WALKED,
  type Walked,
} from "./contracts/retention.ts";
import { retention } from "./tables.ts";

export const d1Retention = (db: Database, clock: Clock): Retention => ({
  async policy() {
    const { days, kept_before, pruned_before } = retention;
    const [row] = await db.select({ days, kept_before, pruned_before }).from(retention);
    return row ?? { days: DEFAULT_RETENTION_DAYS, kept_before: clock.now().toISOString(), pruned_before: null };
  },

  async choose(days) {
    const chosen = { one: 1, days, kept_before: null, floors: {} };
    await db.insert(retention).values(chosen).onConflictDoUpdate({ target: retention.one, set: chosen });
  },
});

/** Null when nothing can be old enough. */
function lapseOf({ days, kept_before }: RetentionPolicy, now: Date): Lapse | null {
  if (days === null) return null;
  const lapse = { from: kept_before ?? "", before: new Date(now.getTime() - days * DAY_MS).toISOString() };
  return lapse.from < lapse.before ? lapse : null;
}

/** Starts the default's clock, unless there is a policy already. */
async function begin({ db, now }: WithDb<Clock>, tables: [Walked, WalkedTable][]): Promise<void> {
  const lasts = tables.map(([name, { table }]) => sql`${name}, (select max(seq) from ${table})`);
  const floors = sql`json_object(${sql.join(lasts, sql`, `)})`;
  const row = { one: 1, days: DEFAULT_RETENTION_DAYS, kept_before: now().toISOString(), floors };
  await db.insert(retention).values(row).onConflictDoNothing();
}

/** True when there may be more. */
async function dropExpired<Deps>({ db, now }: WithDb<Clock>, modules: ModuleUpkeep<Deps>[]): Promise<boolean> {
  const drops = modules
    .flatMap(({ expiring = [] }) => expiring)
    .map(([column, afterMs]) => {
      const table = getTableName(column.table);
      return db.$client
        .prepare(`delete from ${table} where rowid in (select rowid from ${table} where ${column.name} < ? limit ?)`)
        .bind(now().getTime() - afterMs, ROWS_A_STEP);
    });
  return (await db.$client.batch(drops)).some(({ meta }) => meta.changes >= ROWS_A_STEP);
}

/** Rows are stored in the order of their dates, near enough, so the primary key serves as the index by age. */
function walk<Deps>(
  name: Walked,
  { table, dated, dependent }: WalkedTable,
  modules: ModuleUpkeep<Deps>[],
): PruneStep<Deps> {
  const needed = modules.flatMap(({ needs }) => needs?.[name] ?? []);
  const floor = sql`coalesce((select floors ->> ${name} from ${retention}), 0)`;
  return async (deps, { from, before }, after) => {
    const { db } = deps;
    const spared = new Set((await Promise.all(modules.map(({ spares }) => spares?.[name]?.(deps) ?? []))).flat());
    const stays: SQL = sql.join([sql`${dated} < ${from}`, sql`${dated} >= ${before}`, ...needed], sql` or `);
    const rows = await db.all<{ seq: number; id: string; is_old: number; goes: number }>(sql`
      select seq, id, ${dated} < ${before} as is_old, case when ${stays} then 0 else 1 end as goes
      from ${table} as old where seq > max(${after}, ${floor}) order by seq limit ${ROWS_A_STEP}`);
    const going = rows.filter(({ goes, id }) => goes && !spared.has(id));
    const [seqs, ids] = [going.map(({ seq }) => seq), going.map(({ id }) => id)];
    if (going.length > 0) {
      await db.batch([
        db.update(retention).set({ pruned_before: sql`max(coalesce(pruned_before, ''), ${before})` }),
        db.delete(table).where(among(table.seq, seqs)),
        ...(dependent ? [db.delete(dependent.table).where(among(dependent, ids))] : []),
      ]);
    }
    return rows.length === ROWS_A_STEP && rows.some(({ is_old }) => is_old) ? (rows.at(-1)?.seq ?? null) : null;
  };
}

/** A step may be run twice, so each is idempotent. The job's payload says where the next one begins. */
export async function prune<Deps extends WorkDeps>(
  deps: WithDb<Deps>,
  modules: ModuleUpkeep<Deps>[],
  place: Place,
): Promise<JobStep> {
  const tables = WALKED.flatMap((name) =>
    modules.flatMap(({ walked }): [Walked, WalkedTable][] => (walked?.[name] ? [[name, walked[name]]] : [])),
  );
  await begin(deps, tables);
  if (await dropExpired(deps, modules)) return "again";
  const lapse = lapseOf(await deps.retention.policy(), deps.now());
  if (!lapse) return "done";
  const stages = new Map([
    ...tables.map(([name, table]): [string, PruneStep<Deps>] => [name, walk(name, table, modules)]),
    ...modules.flatMap(({ prunes = {} }) => Object.entries(prunes)),
  ]);
  const names = [...stages.keys()];
  const [first = ""] = names;
  const stage = place.stage ?? first;
  const after = (await stages.get(stage)?.(deps, lapse, place.after ?? 0)) ?? null;
  const next = after === null ? { stage: names[names.indexOf(stage) + 1] } : { stage, after };
  await deps.jobs.amend(pruneJob(next));
  return next.stage ? "again" : "done";
}
