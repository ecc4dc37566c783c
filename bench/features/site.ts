// One server of one size, and the means to time what is done on it.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Api, createApi } from "../../src/cli/api.ts";
import { EXIT } from "../../src/cli/exit.ts";
import type { Instance } from "../../src/cli/local/instance.ts";
import { ROOT } from "../../src/cli/package.ts";
import type { Operation } from "../../src/shared/core/operation.ts";
import type { Clock } from "./clock.ts";

export type Interface = "route" | "page" | "command" | "SDK" | "MCP";

export interface Feature {
  via: Interface;
  /** As it is declared: a route, a command's words, a tool's name. */
  name: string;
  /** What sets this use of it apart from another. */
  note?: string;
}

export interface Timing extends Feature {
  ms: number;
}

export interface Site {
  instance: Instance;
  seed: number;
  /** 1 is the usual size. */
  scale: number;
  /** How much of this year has gone by. */
  months: number;
  /** For the files that commands read and write. */
  folder: string;
  timings: Timing[];
  /** Its calls are not timed. */
  api: Api;
  /** Each call is timed, under its route. */
  timed: Pick<Api, "call" | "upload">;
  time<Result>(feature: Feature, work: () => Promise<Result>): Promise<Result>;
  /** Times work until the server has nothing left to do. */
  toTheEnd<Result>(op: Operation, note: string, work: () => Promise<Result>): Promise<Result>;
  /** Times the command as a user starts it, and gives what it printed. */
  command(name: string, args?: string[], options?: { note?: string; on?: Instance }): Promise<string>;
  idle(): Promise<void>;
}

/** A polling costs the server time too, so the pauses grow with the wait and stay a tenth of it. */
const PAUSE_MS = { least: 5, share: 0.1, most: 250 };

export function siteOf(place: Pick<Site, "instance" | "seed" | "scale" | "months" | "folder">, clock: Clock): Site {
  const api = createApi(place.instance);
  const timings: Timing[] = [];

  async function time<Result>(feature: Feature, work: () => Promise<Result>): Promise<Result> {
    const start = clock();
    const result = await work();
    timings.push({ ...feature, ms: clock() - start });
    return result;
  }

  async function idle(): Promise<void> {
    const start = performance.now();
    while ((await api.pending()) > 0) {
      await sleep(Math.min(PAUSE_MS.least + PAUSE_MS.share * (performance.now() - start), PAUSE_MS.most));
    }
  }

  return {
    ...place,
    timings,
    api,
    time,
    idle,
    timed: {
      call: (op, ...given) => time({ via: "route", name: op.route }, () => api.call(op, ...given)),
      upload: (op, ...given) => time({ via: "route", name: op.route }, () => api.upload(op, ...given)),
    },
    toTheEnd: (op, note, work) => time({ via: "route", name: op.route, note }, () => work().finally(idle)),
    async command(name, args = [], { note, on = place.instance } = {}) {
      // None of the user's own settings, so that it can reach no server but this one.
      const others = Object.entries(process.env).filter(([variable]) => !variable.startsWith("MAZDA_"));
      const env = { ...Object.fromEntries(others), MAZDA_URL: on.url, MAZDA_TOKEN: on.token };
      const words = [join(ROOT, "bin/mazda.js"), ...name.split(" "), ...args];
      const { stdout } = await time({ via: "command", name, note }, () =>
        promisify(execFile)(process.execPath, words, { env, cwd: place.folder, maxBuffer: 2 ** 28 }).catch((error) => {
          if (error.code === EXIT.waiting) return error;
          throw error;
        }),
      );
      return stdout;
    },
  };
}

/** The first item of a list that the filling must have left some in. */
export function firstOf<Item>({ items }: { items: Item[] }, what: string): Item {
  if (items[0] === undefined) throw new Error(`There is no ${what} to time anything on.`);
  return items[0];
}
