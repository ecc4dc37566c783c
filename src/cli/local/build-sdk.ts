import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../package.ts";

/** What `import "mazda"` loads: one file that imports nothing, and its declarations. */
export async function buildSdk(): Promise<void> {
  await build({
    absWorkingDir: ROOT,
    entryPoints: ["src/sdk/index.ts"],
    outdir: "dist/sdk",
    bundle: true,
    platform: "neutral",
    target: "node20",
    logLevel: "error",
  });
  const declared = ["index", "types", "error"].map((name) => `src/sdk/${name}.ts`);
  const only = ["--ignoreConfig", "--noResolve", "--noCheck", "--declaration", "--emitDeclarationOnly"];
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, ...only, "--outDir", "dist/sdk", ...declared], { cwd: ROOT, stdio: "inherit" });
}
