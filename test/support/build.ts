import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildWorkers, ROOT } from "../../src/cli/local/build.ts";

const MEMORY = "/dev/shm";

/** workerd waits for the disk at every commit. A container's folder in memory may be too small to use. */
function fastFolder() {
  const { bavail, bsize } = existsSync(MEMORY) ? statfsSync(MEMORY) : { bavail: 0, bsize: 0 };
  return bavail * bsize > 2 ** 30 ? MEMORY : tmpdir();
}

/** Builds the Workers, and sets what the test processes inherit. */
export async function setup() {
  await buildWorkers();
  process.env.NODE_COMPILE_CACHE ??= join(ROOT, "dist/compile-cache");
  // Spare servers end with their process, and cannot clear up after themselves.
  const folders = [tmpdir(), fastFolder()].map((parent) => mkdtempSync(join(parent, "mazda-tests-")));
  // Under root, the live tests run PostgreSQL as another user, who must be able to pass through.
  chmodSync(folders[0], 0o711);
  [process.env.TMPDIR, process.env.SPARES_FOLDER] = folders;
  return () => {
    for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
}
