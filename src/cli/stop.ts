import { constants } from "node:os";
import { messageOf } from "../shared/core/refusal.ts";
import { EXIT } from "./exit.ts";
import { warn } from "./output.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
type Signal = (typeof SIGNALS)[number];

/** How long closing may take before the process ends anyway. Work that was under way is picked up at the next start. */
const GRACE_MS = 5_000;

interface Closable {
  close(): Promise<void>;
}

const open = new Set<Promise<Closable>>();
let stopping = false;
let stopIsSuccess = false;

async function stop(signal: Signal): Promise<void> {
  // A signal to the process group arrives once directly, and again through each parent.
  if (stopping) return;
  stopping = true;
  const code = stopIsSuccess ? EXIT.done : 128 + constants.signals[signal];
  setTimeout(() => process.exit(code), GRACE_MS);
  for (const starting of open) {
    const started = await starting.catch(() => null);
    await started?.close().catch((error: unknown) => warn(`mazda: while stopping: ${messageOf(error)}`));
  }
  process.exit(code);
}

/** Takes charge of the signals that end a process, and treats the launcher's death as one of them. */
export function watchForStop(): void {
  for (const signal of SIGNALS) process.on(signal, () => stop(signal));
  process.on("disconnect", () => stop("SIGTERM"));
  process.channel?.unref();
  // Miniflare adds handlers that exit on the spot, before anything has been closed.
  process.on("newListener", (event, listener) => {
    if (SIGNALS.some((signal) => signal === event)) queueMicrotask(() => process.off(event, listener));
  });
}

/** Closes what is being started if the process is told to stop, even part way through the start. */
export function closeOnStop<Started extends Closable>(starting: Promise<Started>): Promise<Started> {
  open.add(starting);
  return starting;
}

/** The same for a server, where being told to stop is how a good run ends. */
export function runUntilStopped<Started extends Closable>(starting: Promise<Started>): Promise<Started> {
  stopIsSuccess = true;
  return closeOnStop(starting);
}

export const isStopping = (): boolean => stopping;
export const isServing = (): boolean => stopIsSuccess;
