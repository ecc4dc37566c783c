import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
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
const SOURCES = ["{workers,durable-objects,src/shared,examples}/**/*.*", "wrangler.toml", "package-lock.json"];

/** What the `rules` in wrangler.toml say to wrangler. */
const LOADERS = {
  ".css": "text",
  ".browser.js": "text",
  ".txt": "binary",
  ".csv": "binary",
  ".png": "binary",
  ".pdf": "binary",
} as const;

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

/** Wrangler's own bundler and export conditions, called directly: four runs of `wrangler deploy --dry-run` take 10 s. */
async function bundle(configFile: string): Promise<BuiltWorker> {
  const [wrangler, esbuild] = await Promise.all([import("wrangler"), import("esbuild")]);
  const config = wrangler.unstable_readConfig({ config: join(ROOT, configFile) });
  const name = String(config.name);
  const script = join("dist", `${name}.js`);
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: [String(config.main)],
    outfile: script,
    tsconfig: "tsconfig.workers.json",
    bundle: true,
    loader: LOADERS,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*", ...builtinModules],
    // A CommonJS package asks for Node's built-in modules with `require`, which a module lacks.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire("/");',
    },
    logLevel: "error",
  });
  const { workerOptions } = wrangler.unstable_getMiniflareWorkerOptions(config);
  return { name, script, crons: config.triggers.crons ?? [], options: workerOptions };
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
    const workers = await Promise.all(CONFIGS.map(bundle));
    writeFileSync(MANIFEST, JSON.stringify({ sources, workers }));
    return workers;
  } finally {
    release();
  }
}
