import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildWorkers, ROOT } from "../../src/cli/local/build.ts";

/** Builds the Workers, and sets what the test processes inherit. */
export async function setup() {
  await buildWorkers();
  process.env.NODE_COMPILE_CACHE ??= join(ROOT, "dist/compile-cache");
  // Spare servers end with their process, and cannot clear up after themselves.
  const folder = mkdtempSync(join(tmpdir(), "mazda-tests-"));
  // Under root, the live tests run PostgreSQL as another user, who must be able to pass through.
  chmodSync(folder, 0o711);
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
