import { among, type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import { type Clock, DAY_MS } from "../../core/time.ts";
import type { Spans } from "../contracts/spans.ts";
import { spans } from "../tables/spans.ts";

const KEPT_MS = DAY_MS;

export const d1Spans = (db: Database, clock: Clock): Spans => ({
  add(added) {
    const seen_at = clock.now().getTime();
    const pruning = db.$client.prepare("delete from spans where seen_at < ?").bind(seen_at - KEPT_MS);
    const rows = added.map((span) => ({ ...span, seen_at }));
    return runAll(db, [pruning, ...insertions(db, spans, rows)]);
  },
  ofTraces: async (ids) => db.select().from(spans).where(among(spans.trace_id, ids)),
});
