import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Unstable_MiniflareWorkerOptions } from "wrangler";
import { takeLock } from "./lock.ts";

export const ROOT: string = fileURLToPath(new URL("../../../", import.meta.url));
const DIST = join(ROOT, "dist");
const MANIFEST = join(DIST, "workers.json");

/** The first one gets the port. */
const CONFIGS = [
  "wrangler.toml",
  "workers/scheduler/wrangler.toml",
  "workers/judge/wrangler.toml",
  "durable-objects/wrangler.toml",
];
const SOURCES = ["{workers,durable-objects,src/shared}/**/*.*", "wrangler.toml", "package-lock.json"];

const OFFLINE = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

export interface BuiltWorker {
  name: string;
  /** Relative to the project, which may be moved after it is built. */
  script: string;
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

async function bundle(configFile: string): Promise<BuiltWorker> {
  const wrangler = await import("wrangler");
  const config = wrangler.unstable_readConfig({ config: join(ROOT, configFile) });
  const name = String(config.name);
  const cli = createRequire(import.meta.url).resolve("wrangler");
  const args = [cli, "deploy", "--dry-run", "--config", configFile, "--outdir", join(DIST, name)];
  await promisify(execFile)(process.execPath, args, { cwd: ROOT });
  const { workerOptions } = wrangler.unstable_getMiniflareWorkerOptions(config);
  return { name, script: join("dist", name, "index.js"), crons: config.triggers.crons ?? [], options: workerOptions };
}

/** Bundles the four Workers as a deploy would, unless they are already built from these sources. */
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
    const workers = await Promise.all(CONFIGS.map(bundle));
    writeFileSync(MANIFEST, JSON.stringify({ sources, workers }));
    return workers;
  } finally {
    release();
  }
}
