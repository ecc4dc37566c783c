import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../src/cli/local/build.ts";

const FOLDER = join(ROOT, "d1/migrations");

/** Every migration as one script, which the local D1 takes at once. */
export const migrations = () =>
  readdirSync(FOLDER)
    .filter((name) => name.endsWith(".sql"))
    .sort()
    .map((name) => readFileSync(join(FOLDER, name), "utf8"))
    .join("\n");
