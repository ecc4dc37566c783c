import { eq } from "drizzle-orm";
import { among, type Database, insertions, runAll } from "../../core/platform/bulk.ts";
import { type Clock, DAY_MS } from "../../core/time.ts";
import type { Agents } from "../contracts/agents.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Spans } from "../contracts/run.ts";
import type { Checkpoints } from "../contracts/runtime.ts";
import { watchJob } from "../contracts/watch.ts";
import { agents, checkpoints, spans } from "../tables.ts";

export const d1Agents = (db: Database): Agents => ({
  get: async (name) => (await db.select().from(agents).where(eq(agents.name, name)))[0] ?? null,
  names: async () => (await db.select({ name: agents.name }).from(agents).orderBy(agents.name)).map((row) => row.name),
  async add(agent) {
    return (await db.insert(agents).values(agent).onConflictDoNothing().returning({ name: agents.name })).length > 0;
  },
  async put(agent) {
    const { profile, settings } = agent;
    await db.insert(agents).values(agent).onConflictDoUpdate({ target: agents.name, set: { profile, settings } });
  },
});

export const d1Checkpoints = (db: Database): Checkpoints => ({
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

export const d1Spans = (db: Database, clock: Clock): Spans => ({
  add(added) {
    const seen_at = clock.now().getTime();
    const pruning = db.$client.prepare("delete from spans where seen_at < ?").bind(seen_at - KEPT_MS);
    const rows = added.map((span) => ({ ...span, seen_at }));
    return runAll(db, [pruning, ...insertions(db, spans, rows)]);
  },
  ofTraces: async (ids) => db.select().from(spans).where(among(spans.trace_id, ids)),
});

/** The watches that are behind and have no job: a Worker stopped between storing a run and queueing one. */
export const strandedWatches = async ({ watches }: Pick<LoopDeps, "watches">): Promise<string[]> =>
  (await watches.behind()).filter(({ job }) => job === null).map(({ agent }) => agent);

/** The same stores, but whoever writes a run or a correction also queues the watch that it bears on. */
export function promptingWatches<
  Evidence extends Pick<LoopDeps, "documents" | "traces" | "cases" | "watches" | "jobs">,
>(evidence: Evidence): Evidence {
  const { documents, traces, cases, watches, jobs } = evidence;

  async function prompt(): Promise<void> {
    try {
      await jobs.add((await watches.behind()).map(({ agent }) => watchJob(agent)));
    } catch (error) {
      console.warn("A watch could not be queued; the sweep will queue it.", error);
    }
  }

  return {
    ...evidence,
    cases: { ...cases, put: (...given) => cases.put(...given).then(prompt) },
    documents: {
      ...documents,
      settle: (...given) => documents.settle(...given).then((overtaken) => prompt().then(() => overtaken)),
    },
    traces: {
      ...traces,
      replaceInterrupted: (trace) => traces.replaceInterrupted(trace).then(prompt),
      async add(added) {
        await traces.add(added);
        if (added.some(({ mode }) => mode === "live")) await prompt();
      },
    },
  };
}
