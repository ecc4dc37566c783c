import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { buildWorkers } from "./local/build.ts";
import { buildCommand } from "./local/build-command.ts";
import { buildSdk } from "./local/build-sdk.ts";
import { ROOT } from "./package.ts";

const outdir = join(ROOT, "dist/cli");

await buildWorkers();
await buildSdk();

rmSync(outdir, { recursive: true, force: true });
await buildCommand();

// As a dependency, ONNX Runtime's install script would fetch CUDA libraries, or fail the install for want of a network.
// So the package carries its own copy, with the library for this kind of machine.
const RUNTIME = {
  "onnxruntime-node": ["package.json", "dist", `bin/napi-v6/${process.platform}/${process.arch}`],
  "onnxruntime-common": ["package.json", "dist/cjs"],
};
for (const [name, parts] of Object.entries(RUNTIME)) {
  const installed = createRequire(import.meta.url)
    .resolve.paths(name)
    ?.map((folder) => join(folder, name))
    .find(existsSync);
  for (const part of parts.filter((each) => installed && existsSync(join(installed, each)))) {
    cpSync(join(installed ?? "", part), join(outdir, "node_modules", name, part), {
      recursive: true,
      filter: (path) => !/\.(map|ts)$/.test(path),
    });
  }
}

// Fills the compile cache, or the first start would take a second longer than any other.
const server = new URL("server.ts", import.meta.url).href;
execFileSync(process.execPath, ["--no-warnings", "--import", server, join(outdir, "main.js"), "help", "serve"], {
  env: { NODE_COMPILE_CACHE: join(ROOT, "dist/compile-cache"), ...process.env },
});
