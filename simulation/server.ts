import type { Chance } from "./chance.ts";
import { startChild } from "./child.ts";
import type { Faults } from "./faults.ts";
import type { HostReady, HostSetup, Order } from "./orders.ts";

/** Late in the evening, so that even a short run has a turn of the day and a nightly cron. */
export const START = Date.parse("2026-05-31T23:35:00Z");
/** Time is not skipped under work that is this old. Its lease would run out, as no living consumer's can. */
const PATIENCE_MS = 180_000;
const MINUTE_MS = 60_000;
const SWEEP = "* * * * *";
const DAY_MS = 24 * 60 * MINUTE_MS;
const NIGHTLY = { cron: "0 8 * * *", at: 8 * 60 * MINUTE_MS };
/** Times of day, between which nothing happens. */
const NIGHT = { from: DAY_MS - 10 * MINUTE_MS, until: NIGHTLY.at - 2 * MINUTE_MS };

export interface Server {
  /** The simulated time. */
  now(): number;
  /** Without the nights. */
  minutes(): number;
  /** Null while it is down. */
  host(): HostReady | null;
  ready(): Promise<HostReady>;
  /** Whether it was carried out. */
  order(order: Order): Promise<boolean>;
  /** Marks a request or a delivery as under way. */
  during<Result>(work: Promise<Result>, patienceMs?: number): Promise<Result>;
  isBusy(): boolean;
  isSweeping(): boolean;
  /** Skips time, if it may. */
  skip(milliseconds: number): Promise<void>;
  isEvening(): boolean;
  /** Skips to shortly before the next nightly cron. */
  skipNight(): Promise<void>;
  /** Fires those that are due. */
  fireCrons(): Promise<void>;
  /** Kills the server or aborts its objects, if one of the two is due and work is under way. */
  mayCrash(probability: number): Promise<void>;
  mayEvict(objects: { binding: string; name: string }[]): Promise<void>;
  /** When each crash was, by `performance.now()`. */
  crashes: number[];
  close(): Promise<void>;
}

export interface ServerOptions {
  setup: Omit<HostSetup, "offset_ms">;
  log: number;
  onKill(): void;
}

export function startServer({ setup, log, onKill }: ServerOptions, faults: Faults, chance: Chance): Server {
  let offset_ms = START - Date.now();
  const now = (): number => Date.now() + offset_ms;
  const child = startChild<HostReady>("server-host.ts", () => ({ ...setup, offset_ms }), log);
  const underWay = new Set<{ until: number }>();
  const crashes: number[] = [];
  let nightlyAt = START - (START % DAY_MS) + DAY_MS + NIGHTLY.at;
  let [sweptAt, sweeping, slept] = [now(), false, 0];

  function during<Result>(work: Promise<Result>, patienceMs = PATIENCE_MS): Promise<Result> {
    const mark = { until: now() + patienceMs };
    underWay.add(mark);
    return work.finally(() => underWay.delete(mark));
  }

  async function order(given: Order): Promise<boolean> {
    const url = child.now()?.relay_url;
    if (!url) return false;
    const response = await fetch(url, { method: "POST", body: JSON.stringify(given) }).catch(() => null);
    return response?.ok ?? false;
  }

  async function fireCrons(): Promise<void> {
    if (sweeping || now() - sweptAt < MINUTE_MS) return;
    [sweptAt, sweeping] = [now(), true];
    await during(order({ do: "fire", cron: SWEEP }));
    sweeping = false;
    if (now() < nightlyAt) return;
    nightlyAt += DAY_MS;
    // A run has few nights, so one that a crash takes is fired again.
    if (!(await during(order({ do: "fire", cron: NIGHTLY.cron })))) nightlyAt -= DAY_MS;
  }

  async function skip(milliseconds: number): Promise<void> {
    const host = await child.ready();
    if (underWay.values().every(({ until }) => now() < until)) {
      // The Workers' first, or a delayed message would reach them early. A new server has the old offset.
      const isSet = await order({ do: "set_clock", offset_ms: offset_ms + milliseconds });
      if (isSet && child.now() === host) offset_ms += milliseconds;
    }
  }

  return {
    now,
    skip,
    minutes: () => Math.round((now() - START - slept) / MINUTE_MS),
    host: child.now,
    ready: child.ready,
    close: child.close,
    order,
    during,
    fireCrons,
    crashes,
    isBusy: () => underWay.size > 0,
    isSweeping: () => sweeping,

    isEvening: () => now() % DAY_MS >= NIGHT.from,

    async skipNight() {
      const evening = now();
      await skip(DAY_MS - (evening % DAY_MS) + NIGHT.until);
      slept += now() - evening;
    },

    async mayCrash(probability) {
      if (!child.now() || underWay.size === 0) return;
      if (faults.wants("server killed", probability)) {
        crashes.push(performance.now());
        child.restart();
        onKill();
        faults.count("server killed");
      } else if (faults.wants("objects aborted", probability) && (await order({ do: "abort" }))) {
        crashes.push(performance.now());
        faults.count("objects aborted");
      }
    },

    async mayEvict(objects) {
      const object = faults.wants("object evicted", 0.3) && chance.pick(objects);
      if (object && (await order({ do: "evict", ...object })))
        faults.count("object evicted", `${object.binding} ${object.name}`);
    },
  };
}
