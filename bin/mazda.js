#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { launch } from "./launch.js";

// Stripping the sources' types takes nearly half of a short command's time, unless the result is kept.
process.env.NODE_COMPILE_CACHE ??= fileURLToPath(new URL("../dist/compile-cache", import.meta.url));

launch([fileURLToPath(new URL("../src/cli/main.ts", import.meta.url)), ...process.argv.slice(2)], { tied: true });
