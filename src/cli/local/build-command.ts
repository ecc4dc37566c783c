import { globSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { OutputFile, Plugin } from "esbuild";
import { ROOT } from "../package.ts";
import { isCurrent, STAMPS, stampOf } from "./current-command.ts";
import { takeLock } from "./lock.ts";

const OUTPUT = join(ROOT, "dist/cli");
const MAIN = "dist/cli/main.js";

/** What shapes the build, beside the sources that are in it. */
const SETTINGS = ["package.json", "node_modules/.package-lock.json", "src/cli/local/build-command.ts"];

/** Nearly every command needs these, and Node takes longer to find their hundred files than to run them. */
const INLINED = /^(zod|commander|@commander-js\/extra-typings)(\/|$)/;

const otherPackagesApart: Plugin = {
  name: "other-packages-apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.#]/ }, ({ path, kind }) =>
      kind === "entry-point" || INLINED.test(path) ? undefined : { path, external: true },
    ),
};

async function bundleCommand(): Promise<{ files: OutputFile[]; inputs: string[] }> {
  const { build } = await import("esbuild");
  const { brandsAsText, englishOnly } = await import("./bundle.ts");
  const { outlineCommands } = await import("../commands/index.ts");
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: {
      main: "src/cli/main.ts",
      child: "src/executor/ocr/child.ts",
      "reader-child": "src/cli/local/reader-child.ts",
    },
    outdir: OUTPUT,
    bundle: true,
    splitting: true,
    define: { OUTLINE: JSON.stringify(JSON.stringify(await outlineCommands())) },
    plugins: [brandsAsText, englishOnly, otherPackagesApart],
    platform: "node",
    format: "esm",
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  return { files: outputFiles, inputs: Object.keys(metafile.inputs) };
}

/** Moved into place, because other commands may be reading it. */
function put(path: string, contents: string | Uint8Array): void {
  writeFileSync(`${path}.new`, contents);
  renameSync(`${path}.new`, path);
}

/** Builds the command into dist/cli. An earlier build's chunks stay, since a running server may yet import them. */
export async function buildCommand(): Promise<void> {
  mkdirSync(OUTPUT, { recursive: true });
  const release = takeLock(join(ROOT, "dist/cli.lock"), 60_000);
  if (!release) throw new Error("Another build of the command has been running for a minute.");
  try {
    if (isCurrent()) return;
    // Taken first, so that an edit made during the build is not thought to be in it.
    const sources = globSync("src/**/*.ts", { cwd: ROOT }).map((path) => path.replaceAll("\\", "/"));
    const before = [...SETTINGS, ...sources].map((path): [string, string] => [path, stampOf(path)]);
    const { files, inputs } = await bundleCommand();
    const isMain = ({ path }: OutputFile): number => Number(basename(path) === basename(MAIN));
    for (const { path, contents } of files.sort((a, b) => isMain(a) - isMain(b))) put(path, contents);
    const used = new Set([...SETTINGS, ...inputs]);
    const stamps = [...before.filter(([path]) => used.has(path)), [MAIN, stampOf(MAIN)]];
    put(STAMPS, JSON.stringify(Object.fromEntries(stamps)));
  } finally {
    release();
  }
}
