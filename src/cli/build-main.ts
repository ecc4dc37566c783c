import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildWorkers } from "./local/build.ts";
import { ROOT } from "./package.ts";

const outdir = join(ROOT, "dist/cli");

await buildWorkers();

// For the package only, because Node strips no types under node_modules. A checkout runs the sources.
rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: ROOT,
  entryPoints: { main: "src/cli/main.ts", child: "src/executor/ocr/child.ts" },
  outdir,
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  logLevel: "error",
});

// Fills the compile cache that bin/mazda.js uses, or the first start would take a second longer than any other.
const server = new URL("server.ts", import.meta.url).href;
execFileSync(process.execPath, ["--no-warnings", "--import", server, join(ROOT, "src/cli/main.ts"), "--help"], {
  env: { NODE_COMPILE_CACHE: join(ROOT, "dist/compile-cache"), ...process.env },
});
