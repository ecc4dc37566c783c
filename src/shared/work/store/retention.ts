import { eq, type SQL, sql } from "drizzle-orm";
import { among, type Database } from "../../core/platform/bulk.ts";
import { type Clock, DAY_MS } from "../../core/time.ts";
import { checkpoints, pairs, regressions, reviews, traces } from "../../loop/tables.ts";
import { modelCalls } from "../../models/tables.ts";
import { DEFAULT_RETENTION_DAYS, type Lapse, type Retention, WALKED, type Walked } from "../contracts/retention.ts";
import { notices } from "../tables/notices.ts";
import { retention } from "../tables/retention.ts";
import { RULES } from "./retention-rules.ts";

/** D1 runs one query at a time, so a step must be short enough not to keep uploads waiting. */
export const ROWS_A_STEP = 500;
/** Spans and shared runs are used for a day. */
const EXPIRED_MS = 2 * DAY_MS;

const TABLES = { traces, model_calls: modelCalls, notices, regressions };

interface Seen {
  seq: number;
  id: string;
  is_old: number;
  goes: number;
}

/** Rows are stored in the order of their dates, near enough, so the primary key serves as the index by age. */
function stretch(table: Walked, { from, before }: Lapse, after: number): SQL {
  const { dated, needed } = RULES[table];
  const floor = sql`coalesce((select floors ->> ${table} from ${retention}), 0)`;
  return sql`select seq, id, ${dated} < ${before} as is_old,
      case when ${dated} < ${from} or ${dated} >= ${before} or ${needed} then 0 else 1 end as goes
    from ${TABLES[table]} as old where seq > max(${after}, ${floor}) order by seq limit ${ROWS_A_STEP}`;
}

export const d1Retention = (db: Database, clock: Clock): Retention => ({
  async policy() {
    const { days, kept_before, pruned_before } = retention;
    const [row] = await db.select({ days, kept_before, pruned_before }).from(retention);
    return row ?? { days: DEFAULT_RETENTION_DAYS, kept_before: clock.now().toISOString(), pruned_before: null };
  },

  async begin() {
    const lasts = WALKED.map((table) => sql`${table}, (select max(seq) from ${TABLES[table]})`);
    const floors = sql`json_object(${sql.join(lasts, sql`, `)})`;
    const row = { one: 1, days: DEFAULT_RETENTION_DAYS, kept_before: clock.now().toISOString(), floors };
    await db.insert(retention).values(row).onConflictDoNothing();
  },

  async choose(days) {
    const chosen = { one: 1, days, kept_before: null, floors: {} };
    await db.insert(retention).values(chosen).onConflictDoUpdate({ target: retention.one, set: chosen });
  },

  async dropExpired() {
    const now = clock.now().getTime();
    const drop = (table: string, column: string, before: number): D1PreparedStatement =>
      db.$client
        .prepare(`delete from ${table} where rowid in (select rowid from ${table} where ${column} < ? limit ?)`)
        .bind(before, ROWS_A_STEP);
    const results = await db.$client.batch([
      drop("sessions", "expires_at", now),
      drop("idempotency_keys", "at", now - 30 * DAY_MS),
      drop("spans", "seen_at", now - EXPIRED_MS),
      drop("kept_runs", "at", now - EXPIRED_MS),
      drop("writes", "at", now - DAY_MS),
    ]);
    return results.some(({ meta }) => meta.changes >= ROWS_A_STEP);
  },

  async prune(table, lapse, after, spared) {
    const rows = await db.all<Seen>(stretch(table, lapse, after));
    const kept = new Set(spared);
    const going = rows.filter(({ goes, id }) => goes && !kept.has(id));
    const [seqs, ids] = [going.map(({ seq }) => seq), going.map(({ id }) => id)];
    if (going.length > 0) {
      await db.batch([
        db.update(retention).set({ pruned_before: sql`max(coalesce(pruned_before, ''), ${lapse.before})` }),
        db.delete(TABLES[table]).where(among(TABLES[table].seq, seqs)),
        ...(table === "traces" ? [db.delete(reviews).where(among(reviews.id, ids))] : []),
      ]);
    }
    return rows.length === ROWS_A_STEP && rows.some(({ is_old }) => is_old) ? (rows.at(-1)?.seq ?? null) : null;
  },

  async finishedExperiment({ from, before }) {
    const [found] = await db.all<{ id: string }>(sql`select id from proposals as old
      where status in ('rejected', 'superseded') and created_at >= ${from} and created_at < ${before}
        and not exists (select 1 from approvals where proposal_id = old.id and at >= ${before})
        and (exists (select 1 from pairs where proposal_id = old.id)
          or exists (select 1 from checkpoints where id = 'experiment:' || old.id))
      limit 1`);
    return found?.id ?? null;
  },

  async dropExperiment(id) {
    const some = db.select({ seq: pairs.seq }).from(pairs).where(eq(pairs.proposal_id, id)).limit(ROWS_A_STEP);
    await db.batch([
      db.delete(pairs).where(sql`${pairs.seq} in ${some}`),
      db.delete(checkpoints).where(eq(checkpoints.id, `experiment:${id}`)),
    ]);
  },
});
