import { eq, lt, sql } from "drizzle-orm";
import { DAY_MS, utcDay } from "../../src/shared/core/time.ts";
import { STOPPED } from "../../src/shared/loop/contracts/controls.ts";
import type { Purpose } from "../../src/shared/loop/contracts/model.ts";
import type { Budget, ModelCall, NoticeChange } from "../../src/shared/loop/contracts/spend.ts";
import { unanswered } from "../../src/shared/models/call-record.ts";
import { afterCall, type Downturn, pauseOf } from "../../src/shared/models/downturn.ts";
import { LEASE_MS, PARKED_SECONDS } from "../../src/shared/work/contracts/lease.ts";
import * as controls from "./controls.ts";
import { charged, reservations, type Store, spending } from "./tables.ts";

/** Longer than the executor keeps a conversation to replay. */
const REMEMBERED_MS = 14 * DAY_MS;
const ABANDONED = "It never reported back, so its worst case stays spent.";

/** Call `reserve` and `settle` inside a transaction. */
export type Ledger = {
  [Name in "reserve" | "settle" | "release" | "forgetOutage" | "spend"]: (
    ...given: Parameters<Budget[Name]>
  ) => Awaited<ReturnType<Budget[Name]>>;
};

type Sums = Record<Purpose | "calls", number>;

function sumsOf(rows: { purpose: Purpose; microdollars: number; calls?: number }[]): Sums {
  const sums = { live: 0, experiment: 0, calls: 0 };
  for (const { purpose, microdollars, calls = 1 } of rows) {
    sums[purpose] += microdollars;
    sums.calls += calls;
  }
  return sums;
}

export function ledgerIn(store: Store, audit: (call: ModelCall) => void): Ledger {
  const { db, kv } = store;
  const settled = (day: string): Sums => sumsOf(db.select().from(spending).where(eq(spending.day, day)).all());
  const reserved = (day: string): Sums =>
    sumsOf(
      db
        .select()
        .from(reservations)
        .where(eq(sql`substr(${reservations.at}, 1, 10)`, day))
        .all(),
    );

  /** Whether there was such a reservation. */
  const release = (id: string): boolean =>
    db.delete(reservations).where(eq(reservations.id, id)).returning().all().length > 0;

  /** A call is charged once, to the day on which it began. */
  function charge(call: ModelCall, reservation: string): void {
    if (!release(reservation)) return;
    const { purpose, cost_microdollars: microdollars } = call;
    const set = { calls: sql`${spending.calls} + 1`, microdollars: sql`${spending.microdollars} + ${microdollars}` };
    db.insert(spending)
      .values({ day: utcDay(call.at), purpose, calls: 1, microdollars })
      .onConflictDoUpdate({ target: [spending.day, spending.purpose], set })
      .run();
    audit(call);
  }

  function isNew({ id, at }: ModelCall): boolean {
    const before = new Date(Date.parse(at) - REMEMBERED_MS).toISOString();
    db.delete(charged).where(lt(charged.at, before)).run();
    return db.insert(charged).values({ id, at }).onConflictDoNothing().returning().all().length > 0;
  }

  function chargeAbandoned(now: string): void {
    const before = new Date(Date.parse(now) - LEASE_MS).toISOString();
    for (const { microdollars, ...head } of db.select().from(reservations).where(lt(reservations.at, before)).all()) {
      charge({ ...head, duration_ms: 0, request: null, ...unanswered(ABANDONED, microdollars) }, head.id);
    }
  }

  /** Once for each day and cap. A small call may fit after a large one did not, and that must not close it. */
  function noticeChange(purpose: Purpose, terms: string, spent: boolean): NoticeChange {
    const key = `spent:${purpose}`;
    const told = kv.get<string>(key);
    if (told === terms) return null;
    if (spent) kv.put(key, terms);
    else if (told) kv.delete(key);
    return spent ? "raise" : told ? "close" : null;
  }

  return {
    reserve(reservation, caps) {
      if (controls.current(store).stopped) return { result: "paused", seconds: PARKED_SECONDS, reason: STOPPED };
      const { id, purpose, model, at, microdollars } = reservation;
      const pause = pauseOf(kv.get<Downturn>("downturn"), model, Date.parse(at));
      if (pause) return { result: "paused", ...pause };
      release(id);
      chargeAbandoned(at);
      const day = utcDay(at);
      const fits = (live: number, experiment: number): boolean =>
        live + experiment + microdollars <= caps.cap_microdollars &&
        (purpose === "live" || experiment + microdollars <= caps.experiment_cap_microdollars);
      const [past, open] = [settled(day), reserved(day)];
      const spent = !fits(past.live, past.experiment);
      const notice = noticeChange(purpose, JSON.stringify([day, caps]), spent);
      if (spent) return { result: "spent", notice };
      if (!fits(past.live + open.live, past.experiment + open.experiment)) return { result: "busy", notice };
      db.insert(reservations).values(reservation).run();
      return { result: "granted", notice };
    },

    settle(call, downtime, reservation = call.id) {
      // A replayed step cost nothing, and does not show that the service is back.
      if (reservation !== call.id && call.reply !== null && !isNew(call)) {
        release(reservation);
        return { wait_seconds: 0, notice: null };
      }
      charge(call, reservation);
      const before = kv.get<Downturn>("downturn");
      const { downturn, ...told } = afterCall(before, call, downtime);
      if (downturn) kv.put("downturn", downturn);
      else if (before) kv.delete("downturn");
      return told;
    },

    release,
    forgetOutage: () => void kv.delete("downturn"),

    spend(day) {
      const [past, open] = [settled(day), reserved(day)];
      const reserved_microdollars = open.live + open.experiment;
      return {
        day,
        calls: past.calls + open.calls,
        live_microdollars: past.live,
        experiment_microdollars: past.experiment,
        reserved_microdollars,
        total_microdollars: past.live + past.experiment + reserved_microdollars,
      };
    },
  };
}
