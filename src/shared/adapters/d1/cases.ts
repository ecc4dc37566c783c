import { and, eq } from "drizzle-orm";
import type { Case, Cases } from "../../contracts/case.ts";
import { among, type Database, insertions, runAll } from "./bulk.ts";
import { cases } from "./tables/cases.ts";

const RELABEL = `(agent, id) do update set
  input = excluded.input, expected = excluded.expected, slice = excluded.slice, critical = excluded.critical`;

const toCase = ({ seq: _, agent: __, ...labelled }: typeof cases.$inferSelect): Case => labelled;

export const d1Cases = (db: Database): Cases => ({
  async put(agent, added) {
    const rows = added.map((labelled) => ({ ...labelled, agent }));
    await runAll(db, insertions(db, cases, rows, RELABEL));
  },
  async get(agent, ids) {
    const rows = await db
      .select()
      .from(cases)
      .where(and(eq(cases.agent, agent), among(cases.id, ids)));
    return rows.map(toCase);
  },
});
