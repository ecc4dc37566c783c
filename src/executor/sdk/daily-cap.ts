import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Refusal } from "../../shared/core/refusal.ts";
import { DAY_MS, utcDay } from "../../shared/core/time.ts";

const Day = z.object({ day: z.string(), microdollars: z.number() });

/** Reserves a run's limit, or refuses it. What it gives replaces the reservation with the run's cost. */
export type Reserve = (microdollars: number) => (cost: number) => void;

/**
 * For plain calls, which no agent pays for. The total is on disk before a run begins, so a run that is killed stays
 * charged. It is read and written without a pause, so two calls cannot both take the last of it.
 */
export function createDailyCap(folder: string, cap_microdollars: number, now = (): Date => new Date()): Reserve {
  const path = join(folder, "plain-calls.json");

  function spentOn(day: string): number {
    try {
      const kept = Day.parse(JSON.parse(readFileSync(path, "utf8")));
      return kept.day === day ? kept.microdollars : 0;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return 0;
      throw new Error(`What plain calls have spent today cannot be read from ${path}.`, { cause: error });
    }
  }

  function add(day: string, microdollars: number): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.part`, JSON.stringify({ day, microdollars: spentOn(day) + microdollars }), { flush: true });
    renameSync(`${path}.part`, path);
  }

  return (limit) => {
    const at = now();
    const day = utcDay(at);
    if (spentOn(day) + limit > cap_microdollars) {
      const detail = `Plain calls have too little left of their daily cap of $${cap_microdollars / 1e6} (MAZDA_SDK_DAILY_CAP) for a run that may cost $${limit / 1e6}.`;
      throw new Refusal(429, detail, Math.ceil((DAY_MS - (at.getTime() % DAY_MS)) / 1_000));
    }
    add(day, limit);
    return (cost) => {
      try {
        if (utcDay(now()) === day) add(day, cost - limit);
      } catch (error) {
        console.warn("A plain call's cost could not be kept, so its whole limit stays charged.", error);
      }
    };
  };
}
