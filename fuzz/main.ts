// A reader may give a result or a refusal. Any other exception, an impossible amount or day, or a time that grows faster
// than its input is a finding. The readers run in Node here, and memory is not measured.
import { Worker } from "node:worker_threads";
import { Command, InvalidArgumentError, Option } from "commander";
import { READERS } from "./readers/index.ts";
import { inputFor } from "./run.ts";
import type { Job, Progress, Result } from "./thread.ts";

const HANG_SECONDS = 30;
const FINDINGS_SHOWN = 8;

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const { only, show, ...settings } = new Command("fuzz")
  .option("--seed <number>", "fixes every input", wholeNumber, 1)
  .option("--runs <count>", "damaged inputs for each reader", wholeNumber, 1_000)
  .option("--shapes <count>", "blown-up inputs for each reader, whose growth is timed", wholeNumber, 20)
  .option("--most <characters>", "takes no shape past this size, for a quicker run", wholeNumber)
  .addOption(new Option("--only <readers...>").choices(READERS.map(({ name }) => name)))
  .option("--show <run>", "prints that run's damaged input as JSON, and reads nothing", wholeNumber)
  .parse()
  .opts<Omit<Job, "name"> & { only?: string[]; show?: number }>();

function onThread(job: Job): Promise<Result> {
  const thread = new Worker(new URL("thread.ts", import.meta.url), { workerData: job });
  const { promise, resolve } = Promise.withResolvers<Result>();
  let current = { run: 0, what: "" };
  const stopped = (why: string): void => resolve({ findings: [{ run: current.run, fault: `${why} ${current.what}` }] });
  // CPU time, so that a busy machine is not taken for a hang.
  let heard = process.cpuUsage();
  const watchdog = setInterval(() => {
    if (process.cpuUsage(heard).user > HANG_SECONDS * 1e6) stopped(`No answer in ${HANG_SECONDS} s of CPU.`);
  }, 1_000);
  thread.on("error", (error) => stopped(`${error}.`));
  thread.on("exit", () => stopped("Its promise never settled."));
  thread.on("message", (progress: Progress) => {
    heard = process.cpuUsage();
    if ("findings" in progress) resolve(progress);
    else current = progress;
  });
  return promise.finally(() => {
    clearInterval(watchdog);
    return thread.terminate();
  });
}

for (const reader of READERS.filter(({ name }) => only?.includes(name) ?? true)) {
  if (show !== undefined) {
    console.log(JSON.stringify(inputFor(reader, settings.seed, show)));
    continue;
  }
  const { findings, slowest } = await onThread({ name: reader.name, ...settings });
  const worst = slowest ? `; slowest ${slowest.ms.toFixed(0)} ms at ${slowest.size}: ${slowest.name}` : "";
  console.log(`${reader.name}: ${findings.length} findings${worst}`);
  for (const { run, fault } of findings.slice(0, FINDINGS_SHOWN)) console.log(`  run ${run}: ${fault.slice(0, 400)}`);
  if (findings.length > 0) process.exitCode = 1;
}
