import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

/** Each may use only those before it, so they form no circle. A new agent needs no place here: it comes after these. */
const ORDER = [
  ...["core", "work", "finance", "loop", "models", "fleet", "books", "documents", "quickbooks", "mcp"],
  ...["agents/mazda", "agents/registered", "agents/suzuki", "agents/trainer", "agents/manager", "access", "backup"],
];
/** Code with no store, service or state behind it, which any later module may call. */
const LIBRARIES = /^src\/shared\/(core|finance|loop\/evaluators|books\/exchange)\//;
/** A module's schemas and ports, its declared operations, and the functions that its index names. */
const CONTRACT = /\/(contracts\/|operations[./])|^src\/shared\/\w+\/index\.ts$/;
const FOLDER_LIMIT = 20;

const FILES = globSync("{src,workers,durable-objects}/**/*.{ts,tsx}");
const moduleOf = (file: string) => /^src\/shared\/((?:agents\/)?[^/]+)\//.exec(file)?.[1];
const rank = (module: string) => (ORDER.includes(module) ? ORDER.indexOf(module) : ORDER.length);

function mayImport(file: string, imported: string) {
  const [from, to] = [moduleOf(file), moduleOf(imported)];
  if (!file.startsWith("src/shared/")) {
    // The command and the executor reach the server by HTTP, and the objects would load every agent.
    return imported !== "src/shared/app.ts" || /^workers\/(api|scheduler)\//.test(file);
  }
  if (!from) return imported.startsWith("src/shared/");
  if (from === to) return true;
  if (!to || rank(to) >= rank(from) || (from === "loop" && to === "finance")) return false;
  return LIBRARIES.test(imported) || CONTRACT.test(imported);
}

function mayUse(file: string, name: string) {
  // Where two modules share a round trip to D1, the contract between them is a part of a query.
  if (/^src\/shared\/.*\/contracts\//.test(file)) return /^(zod$|drizzle-orm)/.test(name);
  if (moduleOf(file) === "finance") return !/^(node:|cloudflare:|drizzle|hono)/.test(name);
  return !(file.startsWith("workers/") && name.startsWith("drizzle"));
}

function violations(file: string, source: string) {
  const specifiers = [...source.matchAll(/(?:^(?:import|export|\})[^"\n]* from |^import |\bimport\()"([^"]+)"/gm)];
  return specifiers
    .map((match) => match[1] as string)
    .map((name) => (name.startsWith(".") ? { name: join(dirname(file), name), may: mayImport } : { name, may: mayUse }))
    .filter(({ name, may }) => !may(file, name))
    .map(({ name }) => `${file} imports ${name}`);
}

test("a module uses only earlier modules, and those through their contracts", () => {
  expect(FILES.length).toBeGreaterThan(50);
  expect(FILES.flatMap((file) => violations(file, readFileSync(file, "utf8")))).toEqual([]);
});

test.each([
  ["loop/kernel.ts", 'import {\n  a,\n} from "../finance/money.ts";'],
  ["loop/kernel.ts", 'import type { Books } from "../books/contracts/books.ts";'],
  ["loop/kernel.ts", 'export * from "../app.ts";'],
  ["documents/show.ts", 'await import("../books/store.ts");'],
  ["agents/new/package.ts", 'import { a } from "../newer/contracts/deps.ts";'],
  ["books/contracts/books.ts", 'import { Hono } from "hono";'],
])("an import against the rule is caught in %s: %j", (file, source) => {
  expect(violations(`src/shared/${file}`, source)).toHaveLength(1);
});

test(`no source folder holds more than ${FOLDER_LIMIT} files`, () => {
  const crowded = [...Map.groupBy(FILES, dirname)].filter(([, files]) => files.length > FOLDER_LIMIT);
  expect(crowded.map(([folder, files]) => `${folder}: ${files.length}`)).toEqual([]);
});
