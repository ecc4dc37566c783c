import { fork } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Killable<Ready> {
  /** What the running process said of itself; null while there is none. */
  now(): Ready | null;
  /** Waits out a restart. */
  ready(): Promise<Ready>;
  /** SIGKILL, and a new process on the same data. */
  restart(): void;
  close(): Promise<void>;
}

/** Runs a script that calls `runAsChild`, in a process group of its own so that a kill takes its children too. */
export function startChild<Ready>(script: string, setup: () => object, log: number): Killable<Ready> {
  let current: Ready | null = null;

  function start(): { ready: Promise<Ready>; kill(): Promise<unknown> } {
    const child = fork(new URL(script, import.meta.url), {
      detached: true,
      // A long run starts hundreds of them.
      env: { ...process.env, NODE_COMPILE_CACHE: join(tmpdir(), "node-compile-cache") },
      execArgv: ["--disable-warning=ExperimentalWarning"],
      stdio: ["ignore", log, log, "ipc"],
    });
    child.send(setup());
    const ended = once(child, "exit");
    const failed = ended.then(() => Promise.reject(new Error(`${script} ended before it was ready. See the log.`)));
    return {
      ready: Promise.race([once(child, "message"), failed]).then(([ready]) => {
        current = ready;
        return ready;
      }),
      kill() {
        current = null;
        if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
        return ended;
      },
    };
  }

  let life = Promise.resolve(start());
  const ready = async (): Promise<Ready> => (await life).ready;
  return {
    now: () => current,
    ready,
    restart() {
      current = null;
      life = life.then(({ kill }) => kill()).then(start);
    },
    async close() {
      await ready().catch(() => null);
      await (await life).kill();
    },
  };
}

export async function runAsChild<Setup>(start: (setup: Setup) => Promise<object>): Promise<void> {
  // However the simulation ends, nothing of it stays running.
  process.on("disconnect", () => process.kill(-process.pid, "SIGKILL"));
  const [setup] = await once(process, "message");
  process.send?.(await start(setup));
}
