import { type ChildProcess, spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { basename } from "node:path";

/** The shell waits on a pipe from this process. A line dismisses it; the pipe's closing means that we were killed. */
function guard(child: ChildProcess): void {
  const watcher = spawn("/bin/sh", ["-c", 'read -r _ || kill -9 "$0"', String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  // A signal to the process group may have ended the watcher first.
  watcher.stdin.on("error", () => {});
  child.once("exit", () => watcher.stdin.end("\n"));
}

/**
 * Ends workerd when this process is killed outright. Left running, it would keep the port and go on writing to a
 * folder whose lock is free. Windows ends a process's children by itself.
 */
export function preventOrphans(): void {
  if (process.platform === "win32") return;
  subscribe("child_process", (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => {
      if (basename(child.spawnfile) === "workerd") guard(child);
    });
  });
}
