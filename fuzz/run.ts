import { faultOf, type Reader } from "./audit.ts";
import { mutated } from "./mutate.ts";
import { randomFor } from "./random.ts";
import { type Shape, shapeOf } from "./shapes.ts";

export type Finding = { run: number; fault: string };
/** Told before each input is read, so that one which never returns can be named. */
export type Starting = (run: number, what: string) => void;

const SMALL = 32_768;
/** Four times the input may take this many times as long. Linear is 4 and quadratic 16. */
const MAX_RATIO = 9;
/** Under this, the garbage collector and the compiler decide the ratio. */
const NOISE_MS = 60;
/** How many of the slowest shapes are taken up to the reader's limit. */
const CLIMBERS = 3;

/** One input in ten is a blown-up shape, and the rest are mutations. */
export function inputFor({ samples, limit }: Reader, seed: number, run: number): string {
  const random = randomFor(seed, run);
  if (run % 10 !== 9) return mutated(samples, random);
  return shapeOf(samples, random).at(random.below(Math.min(limit, SMALL / 2)));
}

export async function fuzz(reader: Reader, seed: number, runs: number, starting?: Starting): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (let run = 0; run < runs; run++) {
    starting?.(run, "");
    const fault = await faultOf(reader, inputFor(reader, seed, run));
    if (fault) findings.push({ run, fault });
  }
  return findings;
}

export type Growth = { findings: Finding[]; slowest: { ms: number; size: number; name: string } };

/** CPU time at n and 4n for each shape, and for the slowest on up to the reader's limit. */
export async function measureGrowth(reader: Reader, seed: number, shapes: number, starting: Starting): Promise<Growth> {
  const growth: Growth = { findings: [], slowest: { ms: 0, size: 0, name: "" } };

  async function timed(run: number, { name, at }: Shape, size: number): Promise<number> {
    const input = at(size);
    starting(run, `${name}, at ${size}`);
    const before = process.threadCpuUsage();
    const fault = await faultOf(reader, input);
    const { user, system } = process.threadCpuUsage(before);
    if (fault) growth.findings.push({ run, fault: `${fault} (${name}, at ${size})` });
    return (user + system) / 1_000;
  }

  /** The time at `size`, or null where it has grown too fast from a quarter of that. */
  async function step(run: number, shape: Shape, size: number): Promise<number | null> {
    let ms = await timed(run, shape, size);
    if (ms > growth.slowest.ms) growth.slowest = { ms, size, name: shape.name };
    if (ms < NOISE_MS) return ms;
    const quarter = await timed(run, shape, size / 4);
    if (ms > MAX_RATIO * quarter) ms = Math.min(ms, await timed(run, shape, size));
    if (ms < NOISE_MS || ms <= MAX_RATIO * quarter) return ms;
    growth.findings.push({
      run,
      fault: `${quarter.toFixed(0)} ms, then ${ms.toFixed(0)} ms at ${size}: ${shape.name}`,
    });
    return null;
  }

  // The samples themselves add to the size, and must not take it past the limit.
  const top = reader.limit - 4_096;
  const sizes = [256, 64, 16, 4, 1].map((part) => Math.floor(top / part / 4) * 4).filter((size) => size >= SMALL);
  const [first = top, ...larger] = sizes;
  const passed: { run: number; shape: Shape; ms: number }[] = [];
  for (let run = 0; run < shapes; run++) {
    const shape = shapeOf(reader.samples, randomFor(seed, run));
    const ms = await step(run, shape, first);
    if (ms !== null) passed.push({ run, shape, ms });
  }
  for (const { run, shape } of passed.sort((a, b) => b.ms - a.ms).slice(0, CLIMBERS)) {
    for (const size of larger) if ((await step(run, shape, size)) === null) break;
  }
  return growth;
}
