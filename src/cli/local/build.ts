import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Unstable_MiniflareWorkerOptions } from "wrangler";
import { INSTALLED, ROOT } from "../package.ts";
import { brandLicence } from "./brand-table.ts";
import { takeLock } from "./lock.ts";

export { ROOT };

const DIST = join(ROOT, "dist");
const MANIFEST = join(DIST, "workers.json");
const OUTPUT = join(DIST, "workers");

/** The first one gets the port. */
export const CONFIGS = [
  "wrangler.toml",
  "workers/scheduler/wrangler.toml",
  "workers/judge/wrangler.toml",
  "workers/reader/wrangler.toml",
  "durable-objects/wrangler.toml",
];
/** A config's `main` is the built module. Its source lies beside the config, but for the api's. */
const sourceOf = (config: string): string => join(config === CONFIGS[0] ? "workers/api" : dirname(config), "index.ts");

const SOURCES = [
  "{workers,durable-objects,src/shared}/**/*.*",
  "wrangler.toml",
  "package-lock.json",
  "src/cli/local/{build,bundle,brand-table}.ts",
];

export const OFFLINE = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

export interface BuiltWorker {
  name: string;
  /** The main one first. Relative to the project, which may be moved after it is built. */
  modules: string[];
  crons: string[];
  options: Unstable_MiniflareWorkerOptions["workerOptions"];
}

function fingerprint(): string {
  const hash = createHash("sha256").update(brandLicence());
  for (const path of globSync(SOURCES, { cwd: ROOT }).sort()) hash.update(path).update(readFileSync(join(ROOT, path)));
  return hash.digest("hex");
}

function builtFrom(sources: string): BuiltWorker[] | null {
  const manifest = existsSync(MANIFEST) ? JSON.parse(readFileSync(MANIFEST, "utf8")) : null;
  return manifest?.sources === sources ? manifest.workers : null;
}

async function buildAll(): Promise<BuiltWorker[]> {
  const wrangler: typeof import("wrangler") = createRequire(import.meta.url)("wrangler");
  const { bundle } = await import("./bundle.ts");
  // Wrangler uploads every module that it finds beside the main one, so none may be left from an earlier build.
  rmSync(OUTPUT, { recursive: true, force: true });
  return Promise.all(
    CONFIGS.map(async (file): Promise<BuiltWorker> => {
      const config = wrangler.unstable_readConfig({ config: join(ROOT, file) });
      const name = String(config.name);
      return {
        name,
        modules: await bundle(sourceOf(file), join(OUTPUT, name)),
        crons: config.triggers.crons ?? [],
        // Its root path is where the build ran, and no option is relative to it.
        options: { ...wrangler.unstable_getMiniflareWorkerOptions(config).workerOptions, rootPath: undefined },
      };
    }),
  );
}

async function rebuild(sources: string): Promise<BuiltWorker[]> {
  mkdirSync(DIST, { recursive: true });
  const release = takeLock(join(DIST, "build.lock"), 300_000);
  if (!release) throw new Error("Another build of the Workers has been running for five minutes.");
  try {
    const builtMeanwhile = builtFrom(sources);
    if (builtMeanwhile) return builtMeanwhile;
    console.error("Building the Workers…");
    Object.assign(process.env, OFFLINE);
    // A build that fails leaves no modules, even for sources that are then put back as they were.
    rmSync(MANIFEST, { force: true });
    const workers = await buildAll();
    // Moved into place, because it is read without the lock.
    writeFileSync(`${MANIFEST}.new`, JSON.stringify({ sources, workers }));
    renameSync(`${MANIFEST}.new`, MANIFEST);
    return workers;
  } finally {
    release();
  }
}

/** Waiting for the lock blocks the thread, so a second caller in this process would stop the build that it waits for. */
let building: Promise<BuiltWorker[]> | null = null;

/** The one build that is served, tested, packed and deployed. It is made again only when the sources have changed. */
export async function buildWorkers(): Promise<BuiltWorker[]> {
  if (INSTALLED) return JSON.parse(readFileSync(MANIFEST, "utf8")).workers;
  const sources = fingerprint();
  const built = builtFrom(sources);
  if (built) return built;
  building ??= rebuild(sources).finally(() => {
    building = null;
  });
  return building;
}
