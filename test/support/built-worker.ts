import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { buildWorkers, ROOT } from "../../src/cli/local/build.ts";
import { bundle } from "../../src/cli/local/bundle.ts";

/** Miniflare's options for a test's own Worker, built and set up as those that ship are. */
export async function builtWorker(source: string) {
  const folder = mkdtempSync(join(tmpdir(), "mazda-worker-"));
  const modules = (await bundle(source, folder)).map((path) => ({
    type: "ESModule" as const,
    path: basename(path),
    contents: readFileSync(resolve(ROOT, path), "utf8"),
  }));
  rmSync(folder, { recursive: true });
  const [{ options }] = await buildWorkers();
  const { compatibilityDate, compatibilityFlags } = options;
  return { cf: false, modules, compatibilityDate, compatibilityFlags };
}
