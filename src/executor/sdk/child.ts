import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";

interface Launch {
  command: string;
  args: string[];
  cwd?: string;
  env: Record<string, string | undefined>;
}

export interface Child extends AsyncDisposable {
  spawn(launch: Launch): ChildProcess;
  /** The end of what it wrote to stderr. */
  complaint(): string;
}

/** The SDK's program. Left to itself, the SDK lets an aborted one work and spend for two seconds more. */
export function superviseChild(signal: AbortSignal): Child {
  let child: ChildProcess | undefined;
  let exited: Promise<unknown> | undefined;
  let stderr = "";
  return {
    spawn({ command, args, cwd, env }) {
      child = spawn(command, args, { cwd, env, signal, killSignal: "SIGKILL", windowsHide: true });
      const started = child;
      exited = once(started, "spawn").then(
        () => new Promise((resolve) => started.once("exit", resolve)),
        () => null,
      );
      started.on("error", (error) => {
        stderr = error.message;
      });
      started.stderr?.on("data", (chunk) => {
        stderr = (stderr + chunk).slice(-500);
      });
      return started;
    },
    complaint: () => stderr.trim(),
    async [Symbol.asyncDispose]() {
      child?.kill("SIGKILL");
      await exited;
    },
  };
}
