// Has recheck analyse every regular expression, then times each attack that it finds at the length that can reach it.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { builtPatterns, literalPatterns, longestInputs, type Pattern } from "./patterns.ts";

type Attack = { pumps: { prefix: string; pump: string }[]; suffix: string };
type Diagnosis = { status: "safe" | "vulnerable" | "unknown"; complexity?: { summary: string }; attack?: Attack };
type Recheck = { check(source: string, flags: string, options: { timeout: number }): Promise<Diagnosis> };

/** 57 MB with its native build, so it is kept apart from the project's own packages. */
const RECHECK = "recheck@4.5.0";
const FOLDER = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mazda", RECHECK);
const DIAGNOSES = join(FOLDER, "diagnoses.json");
const SHAPES = 60;
const SHAPE_SIZE = 50_000;
/** A linear pattern takes under a millisecond on a shape's size, and a quadratic one about a second. */
const SLOW_MS = 100;

async function exercise(): Promise<void> {
  // Imported late, so that the patterns which the readers build as they load are seen.
  const [{ READERS }, { faultOf }, { shapeOf }, { randomFor }] = await Promise.all([
    import("./readers/index.ts"),
    import("./audit.ts"),
    import("./shapes.ts"),
    import("./random.ts"),
  ]);
  for (const reader of READERS) {
    for (let run = 0; run < SHAPES; run++)
      await faultOf(reader, shapeOf(reader.samples, randomFor(1, run)).at(SHAPE_SIZE));
  }
}

function attackMs({ source, flags }: Pattern, { pumps, suffix }: Attack, length: number): number {
  const times = Math.ceil(length / pumps.reduce((sum, { pump }) => sum + pump.length, 0));
  const text = pumps.map(({ prefix, pump }) => prefix + pump.repeat(times)).join("") + suffix;
  const before = process.threadCpuUsage();
  try {
    runInNewContext("text.replace(new RegExp(source, flags), '')", { text, source, flags }, { timeout: 10_000 });
  } catch {
    return Infinity;
  }
  return process.threadCpuUsage(before).user / 1_000;
}

if (!existsSync(join(FOLDER, "node_modules/recheck"))) {
  execFileSync("npm", ["install", "--silent", "--prefix", FOLDER, RECHECK], { stdio: "inherit" });
}
const recheck = createRequire(join(FOLDER, "index.js"))("recheck") as Recheck;
const known: Record<string, Diagnosis> = existsSync(DIAGNOSES) ? JSON.parse(readFileSync(DIAGNOSES, "utf8")) : {};

const longest = new Map<string, number>();
const built = await builtPatterns(() => longestInputs(longest, exercise));
const patterns = new Map([...built, ...literalPatterns()].map((each) => [`/${each.source}/${each.flags}`, each]));
const counts = { safe: 0, vulnerable: 0, unknown: 0 };

for (const [written, pattern] of patterns) {
  if (known[written]?.status !== "safe" && known[written]?.status !== "vulnerable") {
    known[written] = await recheck.check(pattern.source, pattern.flags, { timeout: 20_000 });
    // An attack's `string` is its pumps written out, at up to 300,000 characters.
    writeFileSync(
      DIAGNOSES,
      JSON.stringify(known, (key, value) => (key === "string" ? undefined : value)),
    );
  }
  const { status, complexity, attack } = known[written];
  counts[status]++;
  if (status === "safe") continue;
  const length = longest.get(pattern.source);
  const ms = attack && length ? attackMs(pattern, attack, length) : 0;
  const reach = length === undefined ? "no reader ran it" : `given up to ${length} characters`;
  const cost = attack && length ? `, ${ms.toFixed(0)} ms` : "";
  console.log(`${ms > SLOW_MS ? "SLOW " : ""}${pattern.place}: ${complexity?.summary ?? "undecided"}; ${reach}${cost}`);
  if (ms > SLOW_MS) process.exitCode = 1;
}
console.log(
  `${patterns.size} patterns: ${counts.safe} safe, ${counts.vulnerable} flagged, ${counts.unknown} undecided.`,
);
// recheck's own process would keep this one waiting.
process.exit();
