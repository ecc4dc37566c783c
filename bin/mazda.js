#!/usr/bin/env node
import { existsSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { cacheFolder, launch, NEW_ENOUGH, pathWith, ROOT, requireDependencies, whenNpmEnds } from "./launch.js";

const checkout = existsSync(join(ROOT, "src/cli/main.ts"));

// Compiling takes nearly half of a short command's time, unless the result is kept. A package may be read-only.
process.env.NODE_COMPILE_CACHE ??= join(checkout ? join(ROOT, "dist") : cacheFolder(), "compile-cache");

/**
 * What `launch` does, without the tenth of a second that another process takes.
 * @returns {Promise<void>}
 */
async function runHere() {
  requireDependencies();
  Module.enableCompileCache();
  process.env.PATH = pathWith(process.execPath);
  const [print] = process.listeners("warning");
  process.removeAllListeners("warning");
  process.on("warning", (warning) => warning.name === "ExperimentalWarning" || print?.(warning));
  whenNpmEnds(() => process.emit("SIGTERM", "SIGTERM"));

  const built = new URL("../dist/cli/main.js", import.meta.url).href;
  await import(checkout ? await (await import("../src/cli/local/current-command.ts")).currentCommand() : built);
}

if (NEW_ENOUGH) await runHere();
else launch([join(ROOT, "bin/mazda.js"), ...process.argv.slice(2)], { tied: true });
