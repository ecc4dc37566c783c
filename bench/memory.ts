// The most memory that each Worker holds for the largest files: npm run bench:memory [-- CASE…]
// Cloudflare gives an isolate 128 MB, and local workerd lets it take any amount.
import { columns, say, warn } from "../src/cli/output.ts";
import { CASES, VARIABLES, WARM_UP } from "./memory/cases.ts";
import { type Peaks, startGauge, WORKERS } from "./memory/gauge.ts";

/** Of the 128, some is left for what cannot be seen here: brief peaks, and the runtime's own memory. */
export const LIMIT_MB = 110;

export interface MemoryCase {
  name: string;
  outcome: "taken" | "refused" | "WRONG";
  /** JS heap and array buffers, in MB. */
  peaks: Peaks;
}

/** On a server of its own. With no keys, every case. */
export async function measureMemory(keys: string[] = []): Promise<MemoryCase[]> {
  const known = CASES.map(({ key }) => key);
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown) throw new Error(`The benchmark has no case "${unknown}". It has: ${known.join(", ")}.`);
  const cases = [WARM_UP, ...CASES.filter(({ key }) => keys.length === 0 || keys.includes(key))];
  const { instance, peaksDuring } = await startGauge(VARIABLES);
  try {
    const measured: MemoryCase[] = [];
    for (const { key, name, expected, run } of cases) {
      const start = performance.now();
      const { peaks, result } = await peaksDuring(() => run(instance));
      warn(
        `${key}: ${Object.values(peaks).join(", ")} ${result} (${Math.round((performance.now() - start) / 1_000)} s)`,
      );
      if (!result.startsWith(expected)) warn(`  It should have been "${expected}".`);
      const outcome = !result.startsWith(expected) ? "WRONG" : /^(?:failed|4)/.test(expected) ? "refused" : "taken";
      measured.push({ name, outcome, peaks });
    }
    return measured;
  } finally {
    await instance.close();
  }
}

export const memoryTable = (cases: MemoryCase[]): string[] =>
  columns(
    [
      ["Peak MB", "", ...WORKERS],
      ...cases.map(({ name, outcome, peaks }) => [name, outcome, ...WORKERS.map((worker) => String(peaks[worker]))]),
    ],
    WORKERS.map((_, at) => at + 2),
  );

export const fitsMemory = (cases: MemoryCase[]): boolean =>
  cases.every(({ outcome, peaks }) => outcome !== "WRONG" && Object.values(peaks).every((peak) => peak < LIMIT_MB));

if (import.meta.main) {
  const cases = await measureMemory(process.argv.slice(2));
  say(...memoryTable(cases));
  if (!fitsMemory(cases)) process.exitCode = 1;
}
