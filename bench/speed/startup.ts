// The CPU time that workerd spends on loading each built Worker, which Cloudflare spends again for every new isolate.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { V4WorkerOptions } from "miniflare";
import { buildWorkers, ROOT } from "../../src/cli/local/build.ts";
import { convertV4MiniflareOptions, Miniflare } from "../../src/cli/local/miniflare.ts";
import { median } from "./load.ts";

type Module = { type: "ESModule"; path: string; contents?: string };

const EMPTY: Module[] = [{ type: "ESModule", path: join(ROOT, "empty.js"), contents: "export default {};" }];
const TICK_MS = 10;

/** Of this process's children that have ended: user and system time, in every thread. Only Linux tells it so. */
function childrenMs(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)?.split(" ") ?? [];
  return (Number(fields[13]) + Number(fields[14])) * TICK_MS;
}

/** Milliseconds for each Worker and round, over what an empty Worker takes. */
export async function measureStartups(rounds: number): Promise<Record<string, number[]>> {
  const times: Record<string, number[]> = {};
  for (const { name, modules, options } of await buildWorkers()) {
    const { compatibilityDate, compatibilityFlags } = options as Pick<
      V4WorkerOptions,
      "compatibilityDate" | "compatibilityFlags"
    >;
    const settings = {
      cf: false,
      host: "127.0.0.1",
      port: 0,
      modulesRoot: ROOT,
      compatibilityDate,
      compatibilityFlags,
    };
    async function load(own: Module[]): Promise<number> {
      const before = childrenMs();
      const miniflare = new Miniflare(convertV4MiniflareOptions({ ...settings, modules: own }));
      await miniflare.ready.finally(() => miniflare.dispose());
      return childrenMs() - before;
    }
    const [empty, full]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      empty.push(await load(EMPTY));
      full.push(await load(modules.map((path) => ({ type: "ESModule", path: join(ROOT, path) }))));
    }
    times[name] = full.map((ms) => ms - median(empty));
  }
  return times;
}
