// Child processes that each do one task at a time, and are ended when it takes more time or memory than it may.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { Worker } from "node:worker_threads";
import { messageOf } from "../shared/core/refusal.ts";

/** A process holds a hundred megabytes or more, and most days no file comes at all. */
const IDLE_MS = 60_000;
/** A task that waits for what never comes uses no processor. */
const STUCK_MS = 12 * 60_000;
/** How a native decoder dies on its input, and V8 on a full heap. Any other end, such as Ctrl-C, is no verdict on the file. */
const CRASHES = ["SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP"];
const VERDICT_FD = 4;

/** Seconds count only while the processor works on the task, so a busy or sleeping machine refuses nothing. */
export type Budget = { seconds: number; megabytes: number };
type Limit = { unit: keyof Budget; amount: number };
type Ending<Reply> =
  | { outcome: "done"; reply: Reply }
  | ({ outcome: "over" } & Limit)
  | { outcome: "crashed" }
  | { outcome: "failed"; message: string };

/** A long statement has reason to take longer than a small file has. */
export const secondsFor = (bytes: number): number => Math.min(6 + Math.floor((12 * bytes) / 2 ** 20), 30);

export const describeLimit = ({ unit, amount }: Limit): string =>
  unit === "seconds" ? `${amount} seconds` : `${amount} MB of memory`;

interface Processes<Task, Reply> {
  run(task: Task, budget: Budget): Promise<Ending<Reply>>;
  close(): Promise<void>;
}

/** A thread, because the task may never give the main one back. It sees memory outside V8's heap too. */
const WATCHDOG = `
  const { writeSync } = require("node:fs");
  const worked = () => (({ user, system }) => (user + system) / 1e6)(process.cpuUsage());
  let timer;
  require("node:worker_threads").parentPort.on("message", (watch) => {
    clearInterval(timer);
    if (!watch) return;
    const began = { worked: worked(), at: performance.now() };
    timer = setInterval(() => {
      const seconds = Math.min(worked() - began.worked, (performance.now() - began.at) / 1e3);
      const megabytes = (process.memoryUsage.rss() - watch.held) / 2 ** 20;
      const unit = megabytes > watch.megabytes ? "megabytes" : seconds > watch.seconds && "seconds";
      if (!unit) return;
      try {
        writeSync(${VERDICT_FD}, JSON.stringify({ unit, amount: watch[unit] }));
      } finally {
        process.kill(process.pid, "SIGKILL");
      }
    }, 20);
  });`;

/** The child's side. `within` holds the rest of a task to another budget. */
export function serveTasks<Task, Reply>(work: (task: Task, within: (budget: Budget) => void) => Promise<Reply>): void {
  const watchdog = new Worker(WATCHDOG, { eval: true, execArgv: [] });
  const within = (budget: Budget): void => watchdog.postMessage({ ...budget, held: process.memoryUsage.rss() });
  process.on("message", async ({ task, budget }: { task: Task; budget: Budget }) => {
    within(budget);
    const ending = await work(task, within).then(
      (reply): Ending<Reply> => ({ outcome: "done", reply }),
      (error: unknown): Ending<Reply> => ({ outcome: "failed", message: messageOf(error) }),
    );
    watchdog.postMessage(null);
    if (process.connected) process.send?.({ ending, megabytes: process.memoryUsage.rss() / 2 ** 20 });
  });
  // Its threads would keep this process alive after the server was killed.
  process.on("disconnect", () => process.exit());
}

type Report<Reply> = { ending: Ending<Reply>; megabytes?: number };

function ask<Reply>(child: ChildProcess, message: object): Promise<Report<Reply>> {
  return new Promise((resolve) => {
    const verdicts = child.stdio[VERDICT_FD] as Readable;
    const finish = (report: Report<Reply>): void => {
      clearTimeout(timer);
      child.off("message", finish).off("close", onClose).off("error", onError);
      verdicts.off("data", onVerdict);
      resolve(report);
    };
    const fail = (message: string): void => finish({ ending: { outcome: "failed", message } });
    const onError = (error: Error): void => fail(error.message);
    const onVerdict = (limit: Buffer): void =>
      finish({ ending: { outcome: "over", ...(JSON.parse(String(limit)) as Limit) } });
    const onClose = (code: number | null, signal: string | null): void =>
      CRASHES.includes(signal ?? "")
        ? finish({ ending: { outcome: "crashed" } })
        : fail(`its process ended with ${signal ?? code}`);
    const timer = setTimeout(fail, STUCK_MS, "its process did not answer");
    verdicts.on("data", onVerdict);
    child.on("message", finish).on("close", onClose).on("error", onError).send(message);
  });
}

interface ProcessOptions {
  /** A module that calls `serveTasks`. */
  module: URL;
  args?: string[];
  execArgv?: string[];
  /** A process that is left larger than this is not used again, since a budget is counted from what it holds. */
  keptMegabytes: number;
}

/** Started on demand, one for each call in progress. The server loads no decoder, and outlives any that crashes. */
export function createProcesses<Task, Reply>(options: ProcessOptions): Processes<Task, Reply> {
  const { module, args = [], execArgv = [], keptMegabytes } = options;
  const children = new Set<ChildProcess>();
  const idle = new Map<ChildProcess, NodeJS.Timeout>();
  let closed = false;

  function wake(child: ChildProcess): ChildProcess {
    clearTimeout(idle.get(child));
    idle.delete(child);
    return child;
  }

  function spawn(): ChildProcess {
    const child = fork(module, args, {
      serialization: "advanced",
      execArgv: ["--disable-warning=ExperimentalWarning", ...execArgv],
      stdio: ["ignore", "ignore", "inherit", "ipc", "pipe"],
    });
    const forget = (): void => void children.delete(wake(child));
    children.add(child);
    return child.on("exit", forget).on("error", forget);
  }

  return {
    async run(task, budget) {
      if (closed) return { outcome: "failed", message: "the server is shutting down" };
      const [spare] = idle.keys();
      const child = spare ? wake(spare) : spawn();
      const { ending, megabytes = 0 } = await ask<Reply>(child, { task, budget });
      if (ending.outcome !== "done" || megabytes > keptMegabytes) child.kill("SIGKILL");
      else if (children.has(child)) {
        idle.set(
          child,
          setTimeout(() => wake(child).kill("SIGKILL"), IDLE_MS),
        );
      }
      return ending;
    },
    async close(): Promise<void> {
      closed = true;
      await Promise.all([...children].map((child) => child.kill("SIGKILL") && once(child, "exit")));
    },
  };
}
