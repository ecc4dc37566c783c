import { eq } from "drizzle-orm";
import { among, type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import { type Clock, DAY_MS } from "../../core/time.ts";
import type { Agents } from "../contracts/agents.ts";
import type { LoopDeps, LoopStores } from "../contracts/deps.ts";
import type { Spans } from "../contracts/run.ts";
import type { Checkpoints } from "../contracts/runtime.ts";
import type { Subjects } from "../contracts/subjects.ts";
import { watchJob } from "../contracts/watch.ts";
import { agents, checkpoints, spans } from "../tables.ts";
import { d1Cases } from "./cases.ts";
import { d1Proposals, withApprovalNotices } from "./proposals.ts";
import { d1Reviews } from "./reviews.ts";
import { d1Traces } from "./traces.ts";
import { d1Regressions, d1Watches } from "./watches.ts";

const d1Agents = (db: Database): Agents => ({
  get: async (name) => (await db.select().from(agents).where(eq(agents.name, name)))[0] ?? null,
  names: async () => (await db.select({ name: agents.name }).from(agents).orderBy(agents.name)).map((row) => row.name),
  async add(agent) {
    return (await db.insert(agents).values(agent).onConflictDoNothing().returning({ name: agents.name })).length > 0;
  },
  async remove(name) {
    await db.delete(agents).where(eq(agents.name, name));
  },
  async put(agent) {
    const { profile, settings } = agent;
    await db.insert(agents).values(agent).onConflictDoUpdate({ target: agents.name, set: { profile, settings } });
  },
});

const d1Checkpoints = (db: Database): Checkpoints => ({
  get: async (id) => (await db.select().from(checkpoints).where(eq(checkpoints.id, id)))[0] ?? null,
  async put(checkpoint) {
    await db
      .insert(checkpoints)
      .values(checkpoint)
      .onConflictDoUpdate({
        target: checkpoints.id,
        set: checkpoint,
        setWhere: eq(checkpoints.step, checkpoint.step - 1),
      });
  },
});

const KEPT_MS = DAY_MS;

const d1Spans = (db: Database, clock: Clock): Spans => ({
  add(added) {
    const seen_at = clock.now().getTime();
    const pruning = db.$client.prepare("delete from spans where seen_at < ?").bind(seen_at - KEPT_MS);
    const rows = added.map((span) => ({ ...span, seen_at }));
    return runAll(db, [pruning, ...insertions(db, spans, rows)]);
  },
  ofTraces: async (ids) => db.select().from(spans).where(among(spans.trace_id, ids)),
});

/** For whoever has stored a live run or a correction: queues the watches that it bears on. It never throws. */
export async function queueWatches({ watches, jobs }: Pick<LoopDeps, "watches" | "jobs">): Promise<void> {
  try {
    await jobs.add((await watches.behind()).map(({ agent }) => watchJob(agent)));
  } catch (error) {
    console.warn("A watch could not be queued; the sweep will queue it.", error);
  }
}

export function loopStores(
  db: Database,
  work: Clock & Pick<LoopDeps, "jobs" | "notices">,
  subjects: Subjects,
): LoopStores {
  const { jobs, notices } = work;
  const [traces, cases, watches] = [d1Traces(db, jobs, subjects), d1Cases(db), d1Watches(db, subjects)];
  const watch = (): Promise<void> => queueWatches({ watches, jobs });
  return {
    agents: d1Agents(db),
    traces: {
      ...traces,
      replaceInterrupted: (trace) => traces.replaceInterrupted(trace).then(watch),
      async add(added) {
        await traces.add(added);
        if (added.some(({ mode }) => mode === "live")) await watch();
      },
    },
    spans: d1Spans(db, work),
    cases: { ...cases, put: (...given) => cases.put(...given).then(watch) },
    proposals: withApprovalNotices(d1Proposals(db), notices),
    checkpoints: d1Checkpoints(db),
    watches,
    regressions: d1Regressions(db),
    reviews: d1Reviews(db, work, subjects),
  };
}
