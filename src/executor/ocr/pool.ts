import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { extname } from "node:path";
import {
  type Recognised,
  type Rendered,
  type Unreadable,
  unreadable,
} from "../../shared/documents/contracts/executor.ts";
import type { ModelFiles } from "./models.ts";

export const OCR_PROCESSES = Math.min(4, availableParallelism());
const TIME_LIMIT_MINUTES = 5;
/** A process holds some hundreds of megabytes, and most days no picture comes at all. */
const IDLE_MS = 60_000;
/** How a native decoder dies on its input. Any other end, such as Ctrl-C, is no verdict on the file. */
const CRASHES = ["SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE"];
/** In an installed package it is JavaScript, as this file is. */
const CHILD = new URL(`./child${extname(import.meta.url)}`, import.meta.url);

type Reading = Recognised | Unreadable;
/** A page to draw, or the models to read the whole file with. */
export type ChildTask = { bytes: Uint8Array } & ({ page: number } | { models: ModelFiles | null });
export type ChildReply = Reading | Rendered | { outcome: "failed"; message: string };
export type OcrPool = {
  read(bytes: Uint8Array, models: ModelFiles | null): Promise<Reading>;
  render(bytes: Uint8Array, page: number): Promise<Rendered | Unreadable>;
  close(): Promise<void>;
};

function ask(child: ChildProcess, task: ChildTask): Promise<ChildReply> {
  return new Promise((resolve) => {
    const finish = (reply: ChildReply): void => {
      clearTimeout(timer);
      child.off("message", finish).off("exit", onExit).off("error", onError);
      resolve(reply);
    };
    const onError = (error: Error): void => finish({ outcome: "failed", message: error.message });
    const onExit = (code: number | null, signal: string | null): void =>
      finish(
        CRASHES.includes(signal ?? "")
          ? unreadable("The picture could not be decoded. Save it as a new JPEG or PNG and send that.")
          : { outcome: "failed", message: `its process ended with ${signal ?? code}` },
      );
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      finish(unreadable(`Reading took over ${TIME_LIMIT_MINUTES} minutes. Send fewer pages or a plainer picture.`));
    }, TIME_LIMIT_MINUTES * 60_000);
    child.on("message", finish).on("exit", onExit).on("error", onError).send(task);
  });
}

/**
 * Reads files in child processes, started on demand, one for each call in progress. The server then loads no decoder,
 * never waits on one, and outlives any that crashes.
 */
export function createOcrPool(): OcrPool {
  const children = new Set<ChildProcess>();
  const idle = new Map<ChildProcess, NodeJS.Timeout>();
  let closed = false;

  function wake(child: ChildProcess): ChildProcess {
    clearTimeout(idle.get(child));
    idle.delete(child);
    return child;
  }

  function spawn(): ChildProcess {
    const child = fork(CHILD, {
      serialization: "advanced",
      execArgv: ["--disable-warning=ExperimentalWarning"],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const forget = (): void => void children.delete(wake(child));
    children.add(child);
    return child.on("exit", forget).on("error", forget);
  }

  async function run(task: ChildTask): Promise<Reading | Rendered> {
    if (closed) throw new Error("The executor is shutting down.");
    const [spare] = idle.keys();
    const child = spare ? wake(spare) : spawn();
    const reply = await ask(child, task);
    if (reply.outcome === "failed") {
      child.kill("SIGKILL");
      throw new Error(`OCR failed: ${reply.message}.`);
    }
    if (children.has(child) && !child.killed) {
      idle.set(
        child,
        setTimeout(() => wake(child).kill("SIGKILL"), IDLE_MS),
      );
    }
    return reply;
  }

  return {
    read: (bytes, models) => run({ bytes, models }) as Promise<Reading>,
    render: (bytes, page) => run({ bytes, page }) as Promise<Rendered | Unreadable>,
    async close(): Promise<void> {
      closed = true;
      await Promise.all([...children].map((child) => child.kill("SIGKILL") && once(child, "exit")));
    },
  };
}
