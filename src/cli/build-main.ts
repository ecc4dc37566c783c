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
