// One reader's runs, on a thread that can be stopped if the reader never returns.
import { parentPort, workerData } from "node:worker_threads";
import { READERS } from "./readers/index.ts";
import { type Finding, fuzz, type Growth, measureGrowth, type Starting } from "./run.ts";

export type Job = { name: string; seed: number; runs: number; shapes: number; most?: number };
export type Result = { findings: Finding[]; slowest?: Growth["slowest"] };
export type Progress = { run: number; what: string } | Result;

const { name, seed, runs, shapes, most = Infinity } = workerData as Job;
const tell = (progress: Progress): void => parentPort?.postMessage(progress);
const starting: Starting = (run, what) => tell({ run, what });

for (const reader of READERS.filter((each) => each.name === name)) {
  const findings = await fuzz(reader, seed, runs, starting);
  const limit = Math.min(reader.limit, most);
  const growth = shapes > 0 ? await measureGrowth({ ...reader, limit }, seed, shapes, starting) : undefined;
  tell({ findings: [...findings, ...(growth?.findings ?? [])], slowest: growth?.slowest });
}
