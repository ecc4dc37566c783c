import { spawn } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { constants } from "node:os";
import type { CommandRun } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { MB, sizeOf } from "./disk.ts";

interface Usage {
  bytes: number;
  processes: number;
}

const textOf = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");

/** A page that several processes share is divided among them, so a suite that forks is not charged for it twice. */
async function bytesOf(pid: string): Promise<number> {
  const shares = /^Pss:\s+(\d+)/m.exec(await textOf(`/proc/${pid}/smaps_rollup`));
  return Number((shares ?? /^VmRSS:\s+(\d+)/m.exec(await textOf(`/proc/${pid}/status`)))?.[1] ?? 0) * 1_024;
}

async function childrenOf(pid: string): Promise<string[]> {
  const children: string[] = [];
  for (const thread of await readdir(`/proc/${pid}/task`).catch(() => [])) {
    children.push(...((await textOf(`/proc/${pid}/task/${thread}/children`)).match(/\d+/g) ?? []));
  }
  return children;
}

/** Of a process and all that it started, until there are over `most` of them. Only Linux tells it. */
async function usageOf(root: number, most: number): Promise<Usage> {
  const family = new Set([String(root)]);
  let bytes = 0;
  for (const pid of family) {
    if (family.size > most) break;
    bytes += await bytesOf(pid);
    for (const child of await childrenOf(pid)) family.add(child);
  }
  return { bytes, processes: family.size };
}

const KEPT_START = 6_000;
const KEPT_END = 14_000;
const MEASURE_EVERY_MS = 1_000;
/** Memory fills faster than a disk does. */
const WEIGH_EVERY_MS = 250;
/** A process that left the group may hold the pipes open for ever. */
const DRAIN_MS = 500;

interface Launch {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** Whether `argv` is bubblewrap's, which reports on descriptor 3. */
  confined: boolean;
  limits: { seconds: number; output_mb: number; disk_mb: number; memory_mb: number; processes: number };
  /** The folders that the limit on disk is for. */
  writable: string[];
}

export type Outcome = Omit<CommandRun, "command" | "commit">;

/** These say nothing of the code under test, and must not pass for a failing test. */
const NOT_A_VERDICT: Record<number, string> = {
  126: "A program could not be run (exit code 126).",
  127: "A program was not found (exit code 127).",
  137: "It was killed, perhaps for want of memory.",
};

export const overDisk = (disk_mb: number): string => `It filled more than ${disk_mb} MB of disk.`;

function createExcerpt(): { add(text: string): void; text(): string } {
  let [start, end, length] = ["", "", 0];
  return {
    add(text) {
      const room = KEPT_START - start.length;
      start += text.slice(0, room);
      end = (end + text.slice(room)).slice(-KEPT_END);
      length += text.length;
    },
    text() {
      const missing = length - start.length - end.length;
      return `${start}${missing > 0 ? `\n[${missing} characters left out]\n` : ""}${end}`.toWellFormed();
    },
  };
}

/** Runs it within its limits, and leaves nothing of its process group alive. It throws only for `signal`. */
export async function runProcess(launch: Launch, signal: AbortSignal): Promise<Outcome> {
  signal.throwIfAborted();
  const { argv, cwd, env, confined, limits, writable } = launch;
  const began = performance.now();
  const [program = "", ...args] = argv;
  const stdio = ["ignore", "pipe", "pipe", confined ? "pipe" : "ignore"] as const;
  const child = spawn(program, args, { cwd, env, detached: true, stdio: [...stdio] });
  const excerpt = createExcerpt();
  let [bytes, status, exited] = [0, "", false];
  let stopped: string | null = null;

  function killGroup(): void {
    try {
      if (child.pid && !exited) process.kill(-child.pid, "SIGKILL");
    } catch {
      // Nothing of the group is left.
    }
  }
  function stop(reason: string): void {
    stopped ??= reason;
    killGroup();
  }
  async function measure(): Promise<void> {
    if ((await sizeOf(writable)) > limits.disk_mb * MB) stop(overDisk(limits.disk_mb));
    else if (!exited) measuring.refresh();
  }
  async function weigh(): Promise<void> {
    if (!child.pid) return;
    const usage = await usageOf(child.pid, limits.processes);
    if (exited) return;
    if (usage.processes > limits.processes) stop(`It ran more than ${limits.processes} processes at once.`);
    else if (usage.bytes > limits.memory_mb * MB) stop(`It took more than ${limits.memory_mb} MB of memory.`);
    else weighing.refresh();
  }
  const weighing = setTimeout(weigh, WEIGH_EVERY_MS);
  const measuring = setTimeout(measure, MEASURE_EVERY_MS);
  const late = setTimeout(stop, limits.seconds * 1_000, `It ran for more than ${limits.seconds} s.`);
  signal.addEventListener("abort", killGroup);
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      excerpt.add(text);
      bytes += Buffer.byteLength(text);
      if (bytes > limits.output_mb * MB) stop(`It wrote more than ${limits.output_mb} MB of output.`);
    });
  }
  child.stdio[3]?.on("data", (chunk) => {
    status = (status + chunk).slice(-1_000);
  });

  const closed = Promise.withResolvers<unknown>();
  child.on("close", closed.resolve);
  const code = await new Promise<number>((resolve) => {
    child.on("exit", (code, name) => resolve(name ? 128 + constants.signals[name] : (code ?? 1)));
    child.on("error", (error) => {
      stop(`It could not be started: ${error.message}`);
      resolve(1);
    });
  });
  killGroup();
  exited = true;
  const duration_ms = Math.round(performance.now() - began);
  for (const timer of [late, measuring, weighing]) clearTimeout(timer);
  signal.removeEventListener("abort", killGroup);
  const draining = setTimeout(() => setImmediate(closed.resolve, null), DRAIN_MS);
  await closed.promise.finally(() => clearTimeout(draining));
  for (const stream of child.stdio) stream?.destroy();
  signal.throwIfAborted();

  // Bubblewrap's own failures exit with 1, as most failing tests do.
  if (confined && !status.includes('"exit-code"')) stopped ??= "Bubblewrap could not start it.";
  stopped ??= NOT_A_VERDICT[code] ?? null;
  return { exit_code: stopped ? null : code, stopped, output: excerpt.text(), duration_ms, confined };
}
