import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Public receipts and bank files, which are not ours to ship. Tests that need them skip where they are absent. */
export const sharedData = fileURLToPath(new URL("../../../shared/data/", import.meta.url));
export const hasSharedData = existsSync(sharedData);

export const readJsonLines = (path: string) =>
  readFileSync(sharedData + path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
