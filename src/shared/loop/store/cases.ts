import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import { jsonDigest } from "../../core/digest.ts";
import { toPage } from "../../core/page.ts";
import { among, type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import type { Borrowed, Case, Cases } from "../contracts/case.ts";
import { cases, deletedCases } from "../tables.ts";

const RELABEL = `(agent, id) do update set
  input = excluded.input, expected = excluded.expected, slice = excluded.slice, critical = excluded.critical,
  input_digest = excluded.input_digest, version = version + 1
  where (input_digest, expected, slice, critical)
    is not (excluded.input_digest, excluded.expected, excluded.slice, excluded.critical)`;

const toCase = ({ seq, agent, version, input_digest, ...labelled }: typeof cases.$inferSelect): Case => labelled;

function readBy(agent: string, borrowed?: Borrowed): SQL {
  if (!borrowed) return eq(cases.agent, agent);
  const labelled = borrowed.labels.map((label) => sql`${cases.expected} ->> ${label} is not null`);
  const hidden = sql`exists (select 1 from cases own where own.agent = ${agent} and own.id = cases.id)`;
  const kept = borrowed.except ? sql`${cases.input} ->> ${borrowed.except} is not null` : sql`0`;
  const lent = sql`${cases.agent} = ${borrowed.agent} and (${sql.join(labelled, sql` or `)}) and not (${hidden} or ${kept})`;
  return sql`(${cases.agent} = ${agent} or (${lent}))`;
}

/** A version must rise when a case changes, and so also when an agent's own comes to hide a borrowed one. */
const versionFor = (agent: string, borrowed?: Borrowed): SQL<number> =>
  borrowed
    ? sql`(select sum(twin.version) from cases twin where twin.agent in (${agent}, ${borrowed.agent}) and twin.id = cases.id)`
    : sql`${cases.version}`;

type Row = Case & { agent: string; input_digest: string };

/** A case that comes back goes on from its last version, or the runs of its old input would be used again. */
async function remembering(db: Database, agent: string, rows: Row[]): Promise<(Row & { version: number })[]> {
  const gone = await db.select().from(deletedCases).where(eq(deletedCases.agent, agent)).orderBy(deletedCases.version);
  const marksOf = ({
    id,
    identity,
    input_digest,
  }: Pick<(typeof gone)[number], "id" | "identity" | "input_digest">): string[] => [
    `id:${id}`,
    `identity:${identity}`,
    `input:${input_digest}`,
  ];
  const seen = new Set(gone.filter(({ split }) => split === "train").flatMap(marksOf));
  const versions = new Map(gone.map(({ id, version }) => [id, version]));
  return rows.map((row) => ({
    ...row,
    split: marksOf(row).some((mark) => seen.has(mark)) ? "train" : row.split,
    version: (versions.get(row.id) ?? 0) + 1,
  }));
}

/**
 * An id keeps its split when its input changes, as every id does when a numbered file gains a row. So each input that
 * a train id has had is remembered, and a holdout case that comes to have one goes to train.
 */
async function followingInputs(db: Database, agent: string, rows: Row[]): Promise<D1PreparedStatement[]> {
  const { id, identity, split, input_digest, version } = cases;
  const digests = new Map(rows.map((row) => [row.id, row.input_digest]));
  const stored = await db
    .select({ agent: cases.agent, id, identity, split, input_digest, version })
    .from(cases)
    .where(and(eq(cases.agent, agent), among(id, [...digests.keys()])));
  const changed = stored.flatMap((old) => {
    const digest = digests.get(old.id);
    return digest && digest !== old.input_digest ? { old, now: { ...old, input_digest: digest } } : [];
  });
  if (changed.length === 0) return [];
  const seen = changed.flatMap(({ old, now }) => (old.split === "train" ? [old, now] : []));
  const moved = changed.map(({ now }) => now.input_digest);
  const onTrain = sql`${input_digest} in (
    select input_digest from cases where agent = ${agent} and split = 'train'
    union select input_digest from deleted_cases where agent = ${agent} and split = 'train')`;
  const retiring = db
    .update(cases)
    .set({ split: "train", version: sql`version + 1` })
    .where(and(eq(cases.agent, agent), eq(split, "holdout"), among(input_digest, moved), onTrain))
    .toSQL();
  return [...insertions(db, deletedCases, seen), db.$client.prepare(retiring.sql).bind(...retiring.params)];
}

export const d1Cases = (db: Database, borrowed?: Borrowed): Cases => ({
  borrowing: (lent) => d1Cases(db, lent),

  async put(agent, added) {
    const rows = await Promise.all(
      added.map(async (labelled) => ({ ...labelled, agent, input_digest: await jsonDigest(labelled.input) })),
    );
    const [known, following] = await Promise.all([remembering(db, agent, rows), followingInputs(db, agent, rows)]);
    await runAll(db, [...insertions(db, cases, known, RELABEL), ...following]);
  },

  async remove(agent, ids) {
    await db.delete(cases).where(and(eq(cases.agent, agent), among(cases.id, ids)));
  },

  async delete(agent, ids, retired) {
    const own = (some: string[]): SQL | undefined => and(eq(cases.agent, agent), among(cases.id, some));
    const { id, identity, split, input_digest, version } = cases;
    const marks = { seq: sql<number>`null`.as("seq"), agent: cases.agent, id, identity, split, input_digest, version };
    await db.batch([
      db.update(cases).set({ split: "train", version: sql`version + 1` }).where(own(retired)),
      db.insert(deletedCases).select(
        db
          .select(marks)
          .from(cases)
          .where(own([...ids, ...retired])),
      ),
      db.delete(cases).where(own(ids)),
    ]);
  },

  async get(agent, ids) {
    const rows = await db
      .select()
      .from(cases)
      .where(and(readBy(agent, borrowed), among(cases.id, ids)));
    return rows.sort((a, b) => a.seq - b.seq).map(toCase);
  },

  async withInputs(agent, inputs) {
    const digests = await Promise.all(inputs.map(jsonDigest));
    const rows = await db
      .select()
      .from(cases)
      .where(and(readBy(agent, borrowed), among(cases.input_digest, digests)));
    return rows.sort((a, b) => a.seq - b.seq).map(toCase);
  },

  async heads(agent) {
    const { id, identity, split, critical } = cases;
    return db
      .select({ id, identity, split, critical, version: versionFor(agent, borrowed) })
      .from(cases)
      .where(readBy(agent, borrowed))
      .orderBy(cases.seq);
  },

  async list(agent, { limit, cursor, split }) {
    const rows = await db
      .select()
      .from(cases)
      .where(and(readBy(agent, borrowed), gt(cases.seq, Number(cursor ?? 0)), split && eq(cases.split, split)))
      .orderBy(cases.seq)
      .limit(limit + 1);
    return toPage(rows, limit, toCase);
  },
});
