import { dirname, join, relative } from "node:path";
import type { V4WorkerOptions } from "miniflare";
import type { Instance } from "../../src/cli/local/instance.ts";

const PATH = "/meter";

export type Counts = Record<string, number>;

/** Counts what a Worker asks of its bindings. D1 tells rows only to its client's `_send`, so that is where it looks. */
const meter = (main: string): string => `
import { DurableObject, env, WorkerEntrypoint } from "cloudflare:workers";
import * as main from "${main}";
export * from "${main}";
export default main.default;

let counts = {};
const add = (name, count = 1) => { counts[name] = (counts[name] ?? 0) + count; };
function around(prototype, name, wrapper) {
  const original = prototype[name];
  prototype[name] = function (...given) { return wrapper.call(this, () => original.apply(this, given), given); };
}
const tally = (binding, name, as, count = () => 1) =>
  binding && around(Object.getPrototypeOf(binding), name, (call, given) => (add(as, count(given)), call()));
const sizes = new Map();
function grew(as, store, bytes) {
  add(as, bytes - (sizes.get(store) ?? bytes));
  sizes.set(store, bytes);
}

tally(env.FILES, "put", "R2 writes");
tally(env.FILES, "list", "R2 writes");
tally(env.FILES, "get", "R2 reads");
tally(env.FILES, "head", "R2 reads");
// A message is written, read and deleted.
tally(env.JOBS, "sendBatch", "Queue operations", ([messages]) => 3 * messages.length);
if (env.DB) {
  around(Object.getPrototypeOf(env.DB.withSession()), "_send", async (call, [, query]) => {
    const results = await call();
    // The benchmark's own polls of /v1/status.
    if (String(query).endsWith(" as total")) return results;
    add("D1 round trips");
    for (const { meta } of [results].flat()) {
      add("D1 queries");
      add("D1 rows read", meta?.rows_read ?? 0);
      add("D1 rows written", meta?.rows_written ?? 0);
      if (meta && env.JUDGE && env.EMAIL) grew("D1 bytes", "D1", meta.size_after);
    }
    return results;
  });
}

let cursors = null;
for (const { prototype } of Object.values(main).filter((found) => found.prototype instanceof DurableObject)) {
  for (const name of Object.getOwnPropertyNames(prototype).filter((name) => name !== "constructor")) {
    around(prototype, name, async function (call) {
      const { sql } = this.ctx.storage;
      if (!cursors) {
        cursors = new WeakMap();
        around(Object.getPrototypeOf(sql), "exec", function (exec) {
          const cursor = exec();
          cursors.get(this)?.push(cursor);
          return cursor;
        });
      }
      if (!cursors.has(sql)) cursors.set(sql, []);
      add("Object calls");
      const result = await call();
      for (const { rowsRead, rowsWritten } of cursors.get(sql).splice(0)) {
        add("Object rows read", rowsRead);
        add("Object rows written", rowsWritten);
      }
      grew("Object bytes", String(this.ctx.id), sql.databaseSize);
      return result;
    });
  }
}

export class Meter extends WorkerEntrypoint {
  take() {
    const taken = counts;
    counts = {};
    return taken;
  }
}`;

/** For `rewire`: puts a meter before each of the product's Workers, and adds one that reads them all. */
export function metered(workers: V4WorkerOptions[]): V4WorkerOptions[] {
  const wrapped = workers.map((worker) => {
    const modules = Array.isArray(worker.modules) ? worker.modules : [];
    const main = String(modules[0]?.path);
    const path = join(dirname(main), "meter.js");
    const contents = meter(`./${relative(dirname(main), main)}`);
    return { ...worker, modules: [{ type: "ESModule", path, contents }, ...modules] } as V4WorkerOptions;
  });
  const reader: V4WorkerOptions = {
    name: "meter",
    routes: [`*${PATH}`],
    compatibilityDate: "2026-12-01",
    modules: true,
    script: `export default {
      fetch: async (_, env) => Response.json(await Promise.all(Object.values(env).map((meter) => meter.take()))),
    };`,
    serviceBindings: Object.fromEntries(
      workers.map(({ name = "" }, at) => [`METER_${at}`, { name, entrypoint: "Meter" }]),
    ),
  };
  return [...wrapped, reader];
}

/** What was counted since it was last asked. */
export async function takeCounts({ url }: Instance): Promise<Counts> {
  const sums: Counts = {};
  for (const counts of (await (await fetch(url + PATH)).json()) as Counts[]) {
    for (const [name, count] of Object.entries(counts)) sums[name] = (sums[name] ?? 0) + count;
  }
  return sums;
}
