import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";

/** By the package's own name, since this file is at another depth once it is bundled. */
const MANIFEST = createRequire(import.meta.url).resolve("mazda/package.json");

/** The checkout, or the installed package. */
export const ROOT: string = dirname(MANIFEST);

export const VERSION: string = JSON.parse(readFileSync(MANIFEST, "utf8")).version;

/** An installed package has what `npm run build` made and no sources, and may be read-only. */
export const INSTALLED: boolean = !existsSync(resolve(ROOT, "src/cli/main.ts"));
