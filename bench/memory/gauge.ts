// What each Worker's isolate holds, from V8's own log of its collections.
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { V4WorkerOptions } from "miniflare";
import { type Instance, startInstance } from "../../src/cli/local/instance.ts";

export const WORKERS = ["api", "scheduler", "reader", "judge", "objects"] as const;
export type Peaks = Record<(typeof WORKERS)[number], number>;

/**
 * Every collection is a full one that stops the Worker, so what it leaves is alive. One comes after each 16 MB that is
 * allocated, in the middle of a transaction too, where no inspector could ask.
 */
const V8_FLAGS = [
  "--gc-global --no-incremental-marking --no-concurrent-array-buffer-sweeping",
  "--min-semi-space-size=16 --max-semi-space-size=16",
  "--trace-gc --trace-gc-verbose --expose-gc",
].join(" ");
/** Buffers lie outside the heap and bring no collection about, so the Workers that hold files are asked this often. */
const ASK_MS = 250;
const HOLDING_FILES = ["api", "scheduler", "reader"];
const LOGGED = /^\[\d+:(0x\w+)[\]:]/;
const HEAP = /Mark-Compact.* -> ([\d.]+) \(/;
const BUFFERS = /Backing store memory: +(\d+) KB/;

/** The Worker as it is, with one more entry point. It also collects on hashing or decoding a file, which are over in a moment. */
function withCollector(worker: V4WorkerOptions): V4WorkerOptions {
  const modules = "modules" in worker && Array.isArray(worker.modules) ? worker.modules : [];
  const path = modules[0]?.path ?? "";
  const main = JSON.stringify(`./${basename(path)}`);
  const contents = `import { WorkerEntrypoint } from "cloudflare:workers";
    import * as worker from ${main};
    export * from ${main};
    export default worker.default ?? {};
    export class Collector extends WorkerEntrypoint { collect() { gc(); } }
    for (const [owner, name] of [[SubtleCrypto.prototype, "digest"], [TextDecoder.prototype, "decode"]]) {
      const own = owner[name];
      owner[name] = function (...given) {
        const result = own.apply(this, given);
        if (given.some((each) => each?.byteLength > 1e6)) gc();
        return result;
      };
    }`;
  // As on Cloudflare, files are then opened by the reader's Worker, and not by a process beside it.
  const { LOCAL_READER: _, ...serviceBindings } = worker.serviceBindings ?? {};
  return {
    ...worker,
    serviceBindings,
    modules: [{ type: "ESModule", path: `${path}.gauge.js`, contents }, ...modules],
  } as V4WorkerOptions;
}

const ASKER: V4WorkerOptions = {
  name: "gauge",
  modules: true,
  compatibilityDate: "2026-12-01",
  // V8's log is buffered. A line of the Worker's own pushes it out.
  script: `export default { async fetch({ url }, env) {
    const name = new URL(url).pathname.slice(1);
    await env[name].collect();
    console.log("collected " + name);
    return new Response();
  } }`,
  serviceBindings: Object.fromEntries(
    WORKERS.map((name) => [name, { name: `mazda-${name}`, entrypoint: "Collector" }]),
  ),
};

export interface Gauge {
  instance: Instance;
  /** The most that each Worker held while `work` ran, in MB. */
  peaksDuring<Result>(work: () => Promise<Result>): Promise<{ peaks: Peaks; result: Result }>;
}

export async function startGauge(variables: Record<string, string>): Promise<Gauge> {
  const isolates = new Map<string, string>();
  const peaks = new Map<string, number>();
  let last = { isolate: "", heap: 0 };
  let answered = (): void => {};

  function handleStructuredLogs({ message }: { message: string }): void {
    const isolate = LOGGED.exec(message)?.[1];
    const [heap, buffers] = [HEAP, BUFFERS].map((figure) => figure.exec(message)?.[1]);
    if (message.startsWith("collected ")) answered();
    else if (!isolate) console.error(message);
    else if (heap) last = { isolate, heap: Number(heap) };
    else if (buffers) peaks.set(isolate, Math.max(peaks.get(isolate) ?? 0, last.heap + Number(buffers) / 1_024));
  }

  process.env.MINIFLARE_WORKERD_V8_FLAGS = V8_FLAGS;
  const instance = await startInstance({
    variables,
    probes: { handleStructuredLogs },
    rewire: (workers) => [...workers.map(withCollector), ASKER],
  }).finally(() => delete process.env.MINIFLARE_WORKERD_V8_FLAGS);
  const asker = await instance.miniflare.getWorker("gauge");

  async function collect(name: string): Promise<void> {
    const logged = new Promise<void>((resolve) => (answered = resolve));
    const { ok } = await asker.fetch(`http://gauge/${name}`);
    if (!ok) throw new Error(`The Worker ${name} made no collection.`);
    await logged;
  }
  async function collectAll(names: readonly string[] = WORKERS): Promise<void> {
    for (const name of names) await collect(name);
  }

  for (const name of WORKERS) {
    await collect(name);
    isolates.set(name, last.isolate);
  }
  if (new Set(isolates.values()).size < WORKERS.length) throw new Error("V8's log does not tell the Workers apart.");

  async function peaksDuring<Result>(work: () => Promise<Result>): Promise<{ peaks: Peaks; result: Result }> {
    await collectAll();
    peaks.clear();
    let working = true;
    const asking = (async () => {
      while (working) {
        const start = performance.now();
        // The runtime hangs up on a connection that waits while this process makes a large file.
        await collectAll(HOLDING_FILES).catch(() => {});
        // On a busy machine the collections would otherwise leave no time for the work.
        await sleep(Math.min(ASK_MS + 2 * (performance.now() - start), 8 * ASK_MS));
      }
      await collectAll();
    })();
    const [result] = await Promise.all([work().finally(() => (working = false)), asking]);
    const peakOf = (name: string): number => Math.ceil(peaks.get(isolates.get(name) ?? "") ?? Number.NaN);
    return { result, peaks: Object.fromEntries(WORKERS.map((name) => [name, peakOf(name)])) as Peaks };
  }
  return { instance, peaksDuring };
}
