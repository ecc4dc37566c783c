// Builds the Workers from a copy of the source in which no sentence reads as it did, and no two read alike.
import { cpSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseAst } from "vitest/node";
import { buildWorkers, CONFIGS, ROOT } from "../../src/cli/local/build.ts";
import { bundle } from "../../src/cli/local/bundle.ts";
import type { InstanceOptions } from "../../src/cli/local/instance.ts";
import type { Json } from "./caller.ts";

/** It starts like a sentence or ends like one. SQL and the readers' word lists are in lower case, and have no full stop. */
const SENTENCE = /^[A-Z][a-z]* [a-z]|[a-z] [\w']+[.?](?: |$)/;
/** A regular expression, or SQL with a comment in it. */
const PROGRAM = /\\[bdsw]|\(\?[:!=<]|^ *-- /m;
/** Escapes and the slots of a prompt are kept whole. */
const LETTERS = /\\u\w{4}|\\.|\{\{\w+\}\}|([a-z])/gi;

function isSentence(node: Json): boolean {
  const text =
    node?.type === "TemplateLiteral" ? node.quasis.map(({ value }: Json) => value.cooked).join("x") : node?.value;
  return typeof text === "string" && SENTENCE.test(text) && !PROGRAM.test(text);
}

function rotated(letter: string, by: number): string {
  const first = letter < "a" ? 65 : 97;
  return String.fromCharCode(first + ((letter.charCodeAt(0) - first + by) % 26));
}

function* nodesOf(node: Json, parent?: Json): Generator<[Json, Json]> {
  if (node?.type) yield [node, parent];
  for (const child of Object.values(node ?? {})) {
    if (typeof child === "object") yield* nodesOf(child, node.type ? node : parent);
  }
}

const declared = (nodes: [Json, Json][]) =>
  nodes.flatMap(([node]) => (node.type === "VariableDeclarator" && /^[A-Z_]+$/.test(node.id.name) ? node : []));

/**
 * Each literal is rotated by its own amount. A constant that holds a sentence is changed again at each use, or one that
 * is shared by the writer and the matcher would still match.
 */
export function scramble(sources: Record<string, string>): Record<string, string> {
  const files = Object.entries(sources).map(([path, text]) => {
    const nodes = [...nodesOf(parseAst(text, { lang: path.endsWith("x") ? "tsx" : "ts" }))];
    return { path, text, nodes, constants: declared(nodes) };
  });
  const shared = new Set(
    files.flatMap(({ constants }) => constants.flatMap(({ id, init }) => (isSentence(init) ? id.name : []))),
  );
  let site = 0;

  return Object.fromEntries(
    files.map(({ path, text, nodes, constants }) => {
      const others = new Set(constants.flatMap(({ id, init }) => (isSentence(init) ? [] : id.name)));
      const edits = nodes.flatMap(([node, parent]) => {
        if (node.type === "Identifier" && shared.has(node.name) && !others.has(node.name)) {
          const isName = [parent.id, parent.key, parent.property].includes(node) || /Specifier$|^TS/.test(parent.type);
          return isName || parent.shorthand ? [] : { ...node, now: `${node.name}.replaceAll(" ", " q${site++} ")` };
        }
        if (!/^(Template)?Literal$/.test(node.type) || parent.tag || !isSentence(node)) return [];
        const by = 1 + (site++ % 25);
        return (node.quasis ?? [node]).map(({ start, end }: Json) => {
          const now = text.slice(start, end).replace(LETTERS, (kept, letter) => (letter ? rotated(letter, by) : kept));
          return { start, end, now };
        });
      });
      const edited = edits
        .sort((a, b) => b.start - a.start)
        .reduce((whole, { start, end, now }) => whole.slice(0, start) + now + whole.slice(end), text);
      return [path, edited];
    }),
  );
}

/** For `startServer`. The modules are kept in memory, so nothing is left on disk. */
export async function scrambledWorkers(): Promise<InstanceOptions["rewire"]> {
  const names = (await buildWorkers()).map(({ name }) => name);
  // Inside the project, where the copy finds its packages.
  const copy = mkdtempSync(join(ROOT, "dist/scrambled-"));
  try {
    for (const folder of ["src/shared", "workers", "durable-objects"]) {
      cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
    }
    const paths = globSync("{src,workers,durable-objects}/**/*.{ts,tsx}", { cwd: copy }).map((path) =>
      join(copy, path),
    );
    const sources = Object.fromEntries(paths.map((path) => [path, readFileSync(path, "utf8")]));
    for (const [path, text] of Object.entries(scramble(sources))) writeFileSync(path, text);

    const modules = await Promise.all(
      CONFIGS.map(async (config, at) => {
        const source = join(copy, at === 0 ? "workers/api" : dirname(config), "index.ts");
        const built = (await bundle(source, join(copy, "built", names[at]))).map((path) => join(ROOT, path));
        return built.map((path) => ({ type: "ESModule", path, contents: readFileSync(path, "utf8") }));
      }),
    );
    return (workers) => workers.map((worker: Json) => ({ ...worker, modules: modules[names.indexOf(worker.name)] }));
  } finally {
    rmSync(copy, { recursive: true });
  }
}
