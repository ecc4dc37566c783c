import { and, eq, gt } from "drizzle-orm";
import type { Case, Cases } from "../../contracts/case.ts";
import { jsonDigest } from "../../contracts/digest.ts";
import { toPage } from "../../contracts/page.ts";
import { among, type Database, insertions, runAll } from "./bulk.ts";
import { cases } from "./tables/cases.ts";

const RELABEL = `(agent, id) do update set
  input = excluded.input, expected = excluded.expected, slice = excluded.slice, critical = excluded.critical,
  input_digest = excluded.input_digest, version = version + 1
  where (input_digest, expected, slice, critical)
    is not (excluded.input_digest, excluded.expected, excluded.slice, excluded.critical)`;

const toCase = ({ seq, agent, version, input_digest, ...labelled }: typeof cases.$inferSelect): Case => labelled;

export const d1Cases = (db: Database): Cases => ({
  async put(agent, added) {
    const rows = await Promise.all(
      added.map(async (labelled) => ({ ...labelled, agent, input_digest: await jsonDigest(labelled.input) })),
    );
    await runAll(db, insertions(db, cases, rows, RELABEL));
  },

  async remove(agent, ids) {
    await db.delete(cases).where(and(eq(cases.agent, agent), among(cases.id, ids)));
  },

  async get(agent, ids) {
    const rows = await db
      .select()
      .from(cases)
      .where(and(eq(cases.agent, agent), among(cases.id, ids)));
    return rows.sort((a, b) => a.seq - b.seq).map(toCase);
  },

  async withInputs(agent, inputs) {
    const digests = await Promise.all(inputs.map(jsonDigest));
    const rows = await db
      .select()
      .from(cases)
      .where(and(eq(cases.agent, agent), among(cases.input_digest, digests)));
    return rows.sort((a, b) => a.seq - b.seq).map(toCase);
  },

  async heads(agent) {
    const { id, identity, split, critical, version } = cases;
    return db
      .select({ id, identity, split, critical, version })
      .from(cases)
      .where(eq(cases.agent, agent))
      .orderBy(cases.seq);
  },

  async list(agent, { limit, cursor, split }) {
    const rows = await db
      .select()
      .from(cases)
      .where(and(eq(cases.agent, agent), gt(cases.seq, Number(cursor ?? 0)), split && eq(cases.split, split)))
      .orderBy(cases.seq)
      .limit(limit + 1);
    return toPage(rows, limit, toCase);
  },
});
