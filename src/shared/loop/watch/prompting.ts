import type { LoopDeps } from "../contracts/deps.ts";
import { watchJob } from "../contracts/watch.ts";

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
