// The process that is killed: the product's Workers, with the relay in place of their queues.
import { readFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { basename, dirname, join } from "node:path";
import type { V4WorkerOptions } from "miniflare";
import { startInstance } from "../src/cli/local/instance.ts";
import { runAsChild } from "./child.ts";
import type { HostReady, HostSetup } from "./orders.ts";

const RELAY = "relay";
const SCHEDULER = "mazda-scheduler";

type Module = { type: "ESModule"; path: string; contents?: string };

const source = (name: string): string =>
  stripTypeScriptTypes(readFileSync(new URL(`workers/${name}.ts`, import.meta.url), "utf8"));

function withClock(worker: V4WorkerOptions, offsetMs: number): Module[] {
  const modules = worker.modules as Module[];
  const main = modules[0]?.path ?? "";
  const beside = (name: string, contents: string): Module => ({
    type: "ESModule",
    path: join(dirname(main), name),
    contents,
  });
  const own = JSON.stringify(`./${basename(main)}`);
  const objects = Object.values(worker.durableObjects ?? {}) as { className: string; scriptName?: string }[];
  const entry = [
    'import { onTheClock } from "./clock.js"; export { Clock } from "./clock.js";',
    `import * as own from ${own}; export * from ${own}; export default own.default;`,
    ...objects
      .filter(({ scriptName }) => !scriptName)
      .map(({ className }) => `export const ${className} = onTheClock(own.${className});`),
  ];
  return [
    beside("simulated.js", entry.join("\n")),
    beside("clock.js", `const FIRST_OFFSET_MS = ${offsetMs};\n${source("clock")}`),
    ...modules,
  ];
}

function rewired({ queueProducers, queueConsumers: _, ...worker }: V4WorkerOptions, offsetMs: number): V4WorkerOptions {
  const producers = Object.entries((queueProducers ?? {}) as Record<string, { queueName: string }>).map(
    ([binding, { queueName }]) => [binding, { name: RELAY, entrypoint: "Producer", props: { queue: queueName } }],
  );
  return {
    ...worker,
    modules: withClock(worker as V4WorkerOptions, offsetMs),
    serviceBindings: { ...worker.serviceBindings, ...Object.fromEntries(producers) },
  } as V4WorkerOptions;
}

function relayFor(workers: V4WorkerOptions[], queuesUrl: string): V4WorkerOptions {
  const clocks = workers.map(({ name }, at) => [`CLOCK_${at}`, { name, entrypoint: "Clock" }]);
  return {
    name: RELAY,
    modules: true,
    script: source("relay"),
    compatibilityDate: workers[0]?.compatibilityDate,
    compatibilityFlags: ["unsafe_module", "service_binding_extra_handlers"],
    bindings: { QUEUES_URL: queuesUrl },
    serviceBindings: { SCHEDULER, ...Object.fromEntries(clocks) },
    durableObjects: workers[0]?.durableObjects,
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
  };
}

await runAsChild(async ({ data, variables, queues_url, offset_ms }: HostSetup): Promise<HostReady> => {
  const batch_sizes: Record<string, number> = {};
  function rewire(workers: V4WorkerOptions[]): V4WorkerOptions[] {
    const consumers = workers.find(({ name }) => name === SCHEDULER)?.queueConsumers;
    for (const [queue, { maxBatchSize }] of Object.entries(consumers ?? {})) batch_sizes[queue] = maxBatchSize;
    return [...workers.map((worker) => rewired(worker, offset_ms)), relayFor(workers, queues_url)];
  }
  const { url, miniflare } = await startInstance({ data, variables, rewire });
  return { url, relay_url: (await miniflare.unsafeGetDirectURL(RELAY)).href, batch_sizes };
});
