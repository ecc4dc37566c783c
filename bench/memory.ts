// The most memory that each Worker holds for the largest files: npm run bench:memory [-- PATTERN]
// Cloudflare gives an isolate 128 MB, and local workerd lets it take any amount.
import { columns, say, warn } from "../src/cli/output.ts";
import { CASES, VARIABLES } from "./memory/cases.ts";
import { type Peaks, startGauge, WORKERS } from "./memory/gauge.ts";

export const LIMIT_MB = 128;

export interface MemoryCase {
  name: string;
  outcome: "taken" | "refused";
  /** JS heap and array buffers, in MB. */
  peaks: Peaks;
}

/** On a server of its own. `only` picks cases by name. */
export async function measureMemory(only = /./): Promise<MemoryCase[]> {
  const { instance, peaksDuring } = await startGauge(VARIABLES);
  try {
    const measured: MemoryCase[] = [];
    for (const { name, expected, run } of CASES.filter(({ name }) => only.test(name))) {
      const { peaks, result } = await peaksDuring(() => run(instance));
      warn(`${name}: ${Object.values(peaks).join(", ")} ${result}`);
      if (!result.startsWith(expected)) throw new Error(`${name}: ${result}`);
      measured.push({ name, outcome: /^(?:failed|4)/.test(expected) ? "refused" : "taken", peaks });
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
    [2, 3, 4, 5],
  );

export const fitsMemory = (cases: MemoryCase[]): boolean =>
  cases.every(({ peaks }) => Object.values(peaks).every((peak) => peak < LIMIT_MB));

if (import.meta.main) {
  const cases = await measureMemory(new RegExp(process.argv[2] ?? "."));
  say(...memoryTable(cases));
  if (!fitsMemory(cases)) process.exitCode = 1;
}
