#!/usr/bin/env node
import { existsSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, launch, ROOT } from "./launch.js";

const source = join(ROOT, "src/cli/main.ts");
const checkout = existsSync(source);

// Compiling takes nearly half of a short command's time, unless the result is kept. A package may be read-only.
process.env.NODE_COMPILE_CACHE ??= join(checkout ? join(ROOT, "dist") : cacheFolder(), "compile-cache");

launch([checkout ? source : join(ROOT, "dist/cli/main.js"), ...process.argv.slice(2)], { tied: true });
