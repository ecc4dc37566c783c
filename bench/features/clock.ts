import { readdirSync, readFileSync } from "node:fs";

/** Milliseconds from some moment. */
export type Clock = () => number;

const MS_PER_TICK = 10;

/** A thread or a process may end between being listed and being read. */
function unlessGone<Value>(read: () => Value[]): Value[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const fields = (path: string): string[] => unlessGone(() => readFileSync(path, "utf8").trim().split(" "));

/**
 * The CPU time of this process, of the runtimes that it holds and of the commands that it has run. Other programs
 * disturb it far less than they do the wall clock, but it shows no waiting. Only Linux tells it so.
 */
export const cpuClock: Clock = () => {
  const nanoseconds = fields(`/proc/self/task/${process.pid}/children`)
    .filter(Boolean)
    .flatMap((pid) => unlessGone(() => readdirSync(`/proc/${pid}/task`)).map((task) => `/proc/${pid}/task/${task}`))
    .reduce((sum, thread) => sum + Number(fields(`${thread}/schedstat`)[0] ?? 0), 0);
  const [user = 0, system = 0] = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)?.split(" ").slice(13) ?? [];
  const own = process.cpuUsage();
  return nanoseconds / 1e6 + (Number(user) + Number(system)) * MS_PER_TICK + (own.user + own.system) / 1e3;
};
