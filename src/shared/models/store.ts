import { and, desc, eq, lt } from "drizzle-orm";
import { toPage } from "../core/page.ts";
import { type Database, insertions, runAll } from "../core/platform/bulk.ts";
import type { ModelCalls } from "../loop/contracts/spend.ts";
import { modelCalls } from "./tables.ts";

/** A call carries its prompt, so a longer page would not fit a Worker's memory. */
const MAX_PAGE = 200;

export const d1ModelCalls = (db: Database): ModelCalls => ({
  add: (calls) => runAll(db, insertions(db, modelCalls, calls)),
  async list(agent, { limit, cursor, subject }) {
    const size = Math.min(limit, MAX_PAGE);
    const rows = await db
      .select()
      .from(modelCalls)
      .where(
        and(
          eq(modelCalls.agent, agent),
          subject ? eq(modelCalls.subject, subject) : undefined,
          cursor ? lt(modelCalls.seq, Number(cursor)) : undefined,
        ),
      )
      .orderBy(desc(modelCalls.seq))
      .limit(size + 1);
    return toPage(rows, size, ({ seq: _, ...call }) => call);
  },
});
