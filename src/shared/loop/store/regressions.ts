import { and, desc, eq, lt, ne, type SQL, sql } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import type { Database } from "../../core/platform/bulk.ts";
import type { Regressions } from "../contracts/regression.ts";
import { regressions } from "../tables/watches.ts";

const { seq, id, agent, revision_id, report, results } = regressions;

async function last(
  db: Database,
  condition: SQL | undefined,
  ...[name, revisionId, except]: Parameters<Regressions["previous"]>
): ReturnType<Regressions["previous"]> {
  const [row] = await db
    .select({ id, results })
    .from(regressions)
    .where(and(eq(agent, name), eq(revision_id, revisionId), ne(id, except), condition))
    .orderBy(desc(seq))
    .limit(1);
  return row ?? null;
}

export const d1Regressions = (db: Database): Regressions => ({
  async add(added, results) {
    const row = { id: added.id, agent: added.agent, revision_id: added.revision_id, report: added, results };
    await db.insert(regressions).values(row).onConflictDoNothing();
  },

  get: async (wanted) => (await db.select({ report }).from(regressions).where(eq(id, wanted)))[0]?.report ?? null,

  async list(name, { limit, cursor }) {
    const rows = await db
      .select({ seq, report })
      .from(regressions)
      .where(and(eq(agent, name), cursor ? lt(seq, Number(cursor)) : undefined))
      .orderBy(desc(seq))
      .limit(limit + 1);
    return toPage(rows, limit, (row) => row.report);
  },

  previous: (...which) => last(db, undefined, ...which),
  reference: (...which) => last(db, sql`${report} ->> 'outcome' != 'steady'`, ...which),
});
