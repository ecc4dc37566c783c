import type { Trace, Traces } from "../../contracts/trace.ts";
import { among, type Database, insertions, runAll } from "./bulk.ts";
import { traces } from "./tables/traces.ts";

const toTrace = ({ seq: _, ...trace }: typeof traces.$inferSelect): Trace => trace;

export const d1Traces = (db: Database): Traces => ({
  add: (rows) => runAll(db, insertions(db, traces, rows)),
  get: async (ids) => (await db.select().from(traces).where(among(traces.id, ids))).map(toTrace),
});
