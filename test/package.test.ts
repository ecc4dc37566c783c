import { globSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { matchesGlob } from "node:path";
import { expect, test } from "vitest";
import { buildWorkers, CONFIGS, ROOT } from "../src/cli/local/build.ts";

const read = (file: string) => readFileSync(file, "utf8");
const manifest = JSON.parse(read("package.json"));
const sources = globSync("{bin,src,workers,durable-objects}/**/*.{js,ts,tsx}");
const packed = (path: string) =>
  manifest.files.some((pattern) => matchesGlob(path, pattern) || path.startsWith(`${pattern}/`));

const IMPORT =
  /(?:^(?:import(?! type )|export|\})[^"\n]* from |^import |(?<!typeof )\bimport\(|import\.meta\.resolve\(|url,?\s*\)(?:\.resolve)?\()"([^".][^"]*)"/gm;

test("every package that the product imports is among its dependencies, but for ONNX Runtime, which it carries", () => {
  const names = new Set(
    sources
      .flatMap((file) => [...read(file).matchAll(IMPORT)].map(([, specifier]) => specifier))
      .filter((specifier) => !isBuiltin(specifier) && !specifier.startsWith("cloudflare:"))
      .filter((specifier) => !(specifier in manifest.imports))
      .map((specifier) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/")),
  );
  expect([...names]).toEqual(
    expect.arrayContaining(["zod", "@ai-sdk/openai", "heic-decode", "@tesseract.js-data/eng"]),
  );
  expect([...names].filter((name) => name !== manifest.name && !(name in manifest.dependencies))).toEqual([
    "onnxruntime-node",
  ]);
  expect(packed("dist/cli/node_modules/onnxruntime-node/package.json")).toBe(true);
});

test("an install with no lock file gets the runtime that is tested here", () => {
  const { packages } = JSON.parse(read("package-lock.json"));
  for (const name of ["miniflare", "wrangler"]) {
    expect(manifest.dependencies[name]).toBe(packages[`node_modules/${name}`].version);
  }
});

test("the package has every file that the command reads, and no test or cache", async () => {
  const named = globSync("src/**/*.ts")
    .filter((file) => !/(build|bundle|build-main|build-command)\.ts$/.test(file))
    .flatMap((file) => [...read(file).matchAll(/join\(ROOT, "([^"]+)"/g)].map(([, path]) => path));
  const modules = (await buildWorkers()).flatMap((worker) => worker.modules);
  const built = ["dist/workers.json", "dist/cli/main.js", "dist/cli/child.js", ...modules];
  const kept = globSync([...named, ...named.map((path) => `${path}/**/*.*`)])
    .filter((path) => /\.\w+$/.test(path))
    .filter((path) => !path.startsWith("d1/migrations/meta/"));
  expect(kept).toContain("d1/migrations/0000_evidence.sql");
  expect([manifest.bin.mazda, "bin/launch.js", ...CONFIGS, ...built, ...kept].filter((path) => !packed(path))).toEqual(
    [],
  );
  expect([...globSync("test/**/*.*"), "dist/compile-cache/any", "dist/build.lock"].filter(packed)).toEqual([]);
});

test("the built Workers do not name the folder in which they were built", async () => {
  expect(JSON.stringify(await buildWorkers())).not.toContain(JSON.stringify(ROOT).slice(0, -1));
});
