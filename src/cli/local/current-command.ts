// Every command in a checkout passes through here first, so it loads nothing else while the build is current.
import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ROOT = new URL("../../../", import.meta.url);
const FOLDER = fileURLToPath(ROOT);

/** The stamp of each file that the build was made from. */
export const STAMPS = `${FOLDER}dist/cli-sources.json`;

export function stampOf(path: string): string {
  const stats = statSync(FOLDER + path, { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size}`;
}

export function isCurrent(): boolean {
  try {
    const stamps: Record<string, string> = JSON.parse(readFileSync(STAMPS, "utf8"));
    return Object.entries(stamps).every(([path, stamp]) => stampOf(path) === stamp);
  } catch {
    return false;
  }
}

/** The address of the command's build, made again if a source has changed; or of its sources, if that cannot be done. */
export async function currentCommand(): Promise<string> {
  try {
    if (!isCurrent()) await (await import("./build-command.ts")).buildCommand();
    return new URL("dist/cli/main.js", ROOT).href;
  } catch {
    // The checkout is read-only, or a source has a fault, which Node will then name.
    return new URL("src/cli/main.ts", ROOT).href;
  }
}
