import { and, desc, eq, inArray, lt } from "drizzle-orm";
import { toPage } from "../../core/page.ts";
import { type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import type { Audit } from "../contracts/audit.ts";
import { audit } from "../tables.ts";

export const d1Audit = (db: Database): Audit => ({
  add: (entries) => runAll(db, insertions(db, audit, entries)),
  async list({ limit, cursor, subject, actions }) {
    const rows = await db
      .select()
      .from(audit)
      .where(
        and(
          cursor ? lt(audit.seq, Number(cursor)) : undefined,
          subject ? eq(audit.subject, subject) : undefined,
          actions && inArray(audit.action, actions),
        ),
      )
      .orderBy(desc(audit.seq))
      .limit(limit + 1);
    return toPage(rows, limit, ({ seq: _, ...entry }) => entry);
  },
});
