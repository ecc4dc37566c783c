import { and, desc, eq, lt, notInArray, sql } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import type { Database } from "../../core/platform/bulk.ts";
import { Escalation, type Escalations } from "./contracts/escalation.ts";
import { escalations, hunts } from "./tables.ts";

const COLUMNS = ["defect", ...Object.keys(Escalation.shape)];
const SAME = `select id from escalations
  where defect = ?1 ->> 'defect' and coalesce(repo_path = ?1 ->> 'repo_path', true)
  order by repo_path is ?1 ->> 'repo_path' desc, seq desc limit 1`;
const UNCOUNTED = "not exists (select 1 from counted_sightings where id = ?2)";
const INSERT = `insert into escalations (${COLUMNS}) select ${COLUMNS.map((column) => `?1 ->> '${column}'`)}
  where ${UNCOUNTED} and not exists (${SAME})`;
const COUNT = `update escalations
  set sightings = sightings + 1, last_seen_at = ?1 ->> 'last_seen_at', seq = (select max(seq) + 1 from escalations)
  where ${UNCOUNTED} and id = (${SAME}) returning *`;
const REMEMBER = "insert into counted_sightings (id) select ?1 where ?1 is not null on conflict do nothing";

type Row = typeof escalations.$inferSelect;

const toEscalation = ({ seq: _, defect: __, ...escalation }: Row): Escalation => escalation;

export const d1Escalations = (db: Database): Escalations => ({
  async sight(fresh, once) {
    const row = JSON.stringify({ ...fresh, defect: fresh.bug_id.toLowerCase().replaceAll("_", "-"), sightings: 0 });
    // One transaction, or two filings at the same moment would each find nothing and store their own.
    const [, counted] = await db.$client.batch<Omit<Row, "metadata"> & { metadata: string }>([
      db.$client.prepare(INSERT).bind(row, once ?? null),
      db.$client.prepare(COUNT).bind(row, once ?? null),
      db.$client.prepare(REMEMBER).bind(once ?? null),
    ]);
    const stored = counted?.results[0];
    return stored ? toEscalation({ ...stored, metadata: JSON.parse(stored.metadata) }) : null;
  },

  async change({ id, round, status }, to) {
    const isSingle = sql`not exists (select 1 from escalations as other
      where other.defect = escalations.defect and other.repo_path = ${to.repo_path ?? null} and other.id <> ${id})`;
    const [row] = await db
      .update(escalations)
      .set(to)
      .where(and(eq(escalations.id, id), eq(escalations.round, round), eq(escalations.status, status), isSingle))
      .returning();
    return row ? toEscalation(row) : null;
  },

  async get(id) {
    const [row] = await db.select().from(escalations).where(eq(escalations.id, id));
    return row ? toEscalation(row) : null;
  },

  async list({ limit, cursor, status }) {
    const rows = await db
      .select()
      .from(escalations)
      .where(and(status && eq(escalations.status, status), cursor ? lt(escalations.seq, Number(cursor)) : undefined))
      .orderBy(desc(escalations.seq))
      .limit(limit + 1);
    return toPage(rows, limit, toEscalation);
  },

  async progress({ id, round }, status, reason) {
    const isOpen = notInArray(escalations.status, ["dismissed", "merged"]);
    const rows = await db
      .update(escalations)
      .set({ status, reason, ...(status === "returned" && { outcome: "B" }) })
      .where(and(eq(escalations.id, id), eq(escalations.round, round), isOpen))
      .returning({ id: escalations.id });
    return rows.length > 0;
  },

  async putHunt({ id, round }, hunt) {
    await db
      .insert(hunts)
      .values({ escalation_id: id, round, hunt })
      .onConflictDoUpdate({ target: [hunts.escalation_id, hunts.round], set: { hunt: sql`excluded.hunt` } });
  },

  async hunts(id) {
    const rows = await db.select().from(hunts).where(eq(hunts.escalation_id, id)).orderBy(hunts.round);
    return rows.map(({ hunt }) => hunt);
  },
});
