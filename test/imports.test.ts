import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const SHARED = "src/shared/";
const [CONTRACTS, LOOP, FINANCE, ADAPTERS, AGENTS] = ["contracts", "loop", "finance", "adapters", "agents"].map(
  (layer) => `${SHARED}${layer}/`,
) as [string, string, string, string, string];
const MCP = `${SHARED}mcp/`;
const BACKUP = `${SHARED}backup/`;
const ROOT = `${SHARED}runtime.ts`;
const EVIDENCE = `${SHARED}evidence.ts`;

/** For each folder, what it may import of ours, and which packages. */
const RULES: { from: string; ours: string[]; packages: RegExp }[] = [
  { from: CONTRACTS, ours: [], packages: /^zod$/ },
  { from: LOOP, ours: [CONTRACTS], packages: /^(zod|p-limit)$/ },
  { from: FINANCE, ours: [CONTRACTS], packages: /^(?!node:|cloudflare:|drizzle|hono)/ },
  { from: AGENTS, ours: [CONTRACTS, LOOP, FINANCE], packages: /^(zod|p-limit|quick-lru)$/ },
  { from: BACKUP, ours: [CONTRACTS], packages: /^(node:buffer|p-limit)$/ },
  { from: ADAPTERS, ours: [CONTRACTS, FINANCE, BACKUP], packages: /./ },
  { from: MCP, ours: [CONTRACTS, FINANCE], packages: /^(zod$|@modelcontextprotocol\/sdk\/)/ },
  { from: ROOT, ours: [SHARED], packages: /./ },
  { from: EVIDENCE, ours: [CONTRACTS, LOOP, ADAPTERS], packages: /./ },
  { from: "workers/reader/", ours: [ADAPTERS], packages: /^p-limit$/ },
  {
    from: "workers/",
    ours: [CONTRACTS, LOOP, FINANCE, AGENTS, MCP, BACKUP, ROOT, "examples/"],
    packages: /^(?!drizzle)/,
  },
  { from: "durable-objects/", ours: [CONTRACTS, LOOP, FINANCE, BACKUP, EVIDENCE], packages: /./ },
  { from: "src/executor/", ours: [CONTRACTS, FINANCE, ADAPTERS], packages: /./ },
  { from: "src/cli/", ours: [CONTRACTS, FINANCE, ADAPTERS, MCP, BACKUP, "src/executor/"], packages: /./ },
];

function violations(file: string, source: string) {
  const rule = RULES.find(({ from }) => file.startsWith(from));
  if (!rule) return [`${file} is in no layer`];
  const specifiers = [...source.matchAll(/(?:^(?:import|export|\})[^"\n]* from |^import |\bimport\()"([^"]+)"/gm)];
  return specifiers
    .map((match) => match[1] as string)
    .filter((specifier) =>
      specifier.startsWith(".")
        ? ![rule.from, ...rule.ours].some((allowed) => join(dirname(file), specifier).startsWith(allowed))
        : !rule.packages.test(specifier),
    )
    .map((specifier) => `${file} imports ${specifier}`);
}

test("imports point toward the contracts", () => {
  const files = globSync("{src,workers,durable-objects}/**/*.{ts,tsx}");
  expect(files.length).toBeGreaterThan(50);
  expect(files.flatMap((file) => violations(file, readFileSync(file, "utf8")))).toEqual([]);
});

test("an import against the rule is caught, however it is written", () => {
  const source =
    'import {\n  a,\n} from "../finance/money.ts";\nawait import("openai");\nexport * from "../runtime.ts";';
  expect(violations("src/shared/loop/kernel.ts", source)).toHaveLength(3);
});
