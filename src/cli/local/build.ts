import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Unstable_MiniflareWorkerOptions } from "wrangler";
import { takeLock } from "./lock.ts";

export const ROOT: string = fileURLToPath(new URL("../../../", import.meta.url));
const DIST = join(ROOT, "dist");
const MANIFEST = join(DIST, "workers.json");

/** The first one gets the port. */
export const CONFIGS = [
  "wrangler.toml",
  "workers/scheduler/wrangler.toml",
  "workers/judge/wrangler.toml",
  "durable-objects/wrangler.toml",
];
const SOURCES = [
  "{workers,durable-objects,src/shared,examples}/**/*.*",
  "wrangler.toml",
  "package-lock.json",
  "src/cli/local/{build,bundle}.ts",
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
  const hash = createHash("sha256");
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
  const configs = CONFIGS.map((file) => wrangler.unstable_readConfig({ config: join(ROOT, file) }));
  const modulesOf = await bundle(ROOT, Object.fromEntries(configs.map(({ name, main }) => [name, main])));
  return configs.map((config) => ({
    name: String(config.name),
    modules: modulesOf(String(config.name)),
    crons: config.triggers.crons ?? [],
    options: wrangler.unstable_getMiniflareWorkerOptions(config).workerOptions,
  }));
}

/** Bundles the four Workers, unless they are already built from these sources. */
export async function buildWorkers(): Promise<BuiltWorker[]> {
  const sources = fingerprint();
  mkdirSync(DIST, { recursive: true });
  const release = takeLock(join(DIST, "build.lock"), 300_000);
  if (!release) throw new Error("Another build of the Workers has been running for five minutes.");
  try {
    const built = builtFrom(sources);
    if (built) return built;
    console.error("Building the Workers…");
    Object.assign(process.env, OFFLINE);
    // A build that fails leaves no modules, even for sources that are then put back as they were.
    rmSync(MANIFEST, { force: true });
    const workers = await buildAll();
    writeFileSync(MANIFEST, JSON.stringify({ sources, workers }));
    return workers;
  } finally {
    release();
  }
}
