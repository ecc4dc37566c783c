import { closeSync, openSync, writeSync } from "node:fs";

/** One file has what the server and the executor print, and each write, fault and delivery, in their order. */
export interface Log {
  descriptor: number;
  write(line: string): void;
  close(): void;
}

/** A line begins with the simulated time, and the milliseconds by which the auditor's record counts. */
export function openLog(path: string, now: () => number): Log {
  let descriptor: number | null = openSync(path, "a");
  return {
    descriptor,
    write(line) {
      const stamp = `${new Date(now()).toISOString()} ${Math.round(performance.now())}`;
      if (descriptor !== null) writeSync(descriptor, `[${stamp}] ${line}\n`);
    },
    close() {
      if (descriptor !== null) closeSync(descriptor);
      descriptor = null;
    },
  };
}
