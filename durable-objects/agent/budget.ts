import { DAY_MS, utcDay } from "../../src/shared/core/time.ts";
import type { Purpose } from "../../src/shared/loop/contracts/model.ts";
import type {
  Caps,
  Downtime,
  Grant,
  ModelCall,
  NoticeChange,
  Reservation,
  Spend,
} from "../../src/shared/loop/contracts/spend.ts";
import { unanswered } from "../../src/shared/models/call-record.ts";
import { afterCall, type Downturn, pauseOf } from "../../src/shared/models/downturn.ts";
import { LEASE_MS } from "../../src/shared/work/contracts/jobs.ts";

export const BUDGET_TABLES = `
  create table spending (
    day text not null, purpose text not null, calls integer not null, microdollars integer not null,
    primary key (day, purpose)) without rowid;
  create table reservations (
    id text primary key, agent text not null, purpose text not null, subject text not null, model text not null,
    at text not null, microdollars integer not null) without rowid;
  create table unsent_calls (seq integer primary key autoincrement, call text not null)`;

export const CHARGED_TABLE = `
  create table charged (id text primary key, at text not null) without rowid;
  create index charged_by_time on charged (at)`;

/** Longer than the executor keeps a conversation to replay. */
const REMEMBERED_MS = 14 * DAY_MS;
const ABANDONED = "It never reported back, so its worst case stays spent.";

/** Call `reserve` and `settle` inside a transaction. */
export interface Ledger {
  reserve(reservation: Reservation, caps: Caps): Grant;
  settle(call: ModelCall, downtime: Downtime, reservation?: string): { wait_seconds: number; notice: NoticeChange };
  release(reservation: string): void;
  spend(day: string): Spend;
}

type Sums = Record<Purpose, number> & { calls: number };

export function ledgerIn({ sql, kv }: DurableObjectStorage, audit: (call: ModelCall) => void): Ledger {
  const sums = (from: string, calls: string, day: string): Sums =>
    sql
      .exec<Sums>(
        `select total(${calls}) as calls, total(microdollars) filter (where purpose = 'live') as live,
          total(microdollars) filter (where purpose = 'experiment') as experiment from ${from} = ?`,
        day,
      )
      .one();
  const settled = (day: string): Sums => sums("spending where day", "calls", day);
  const reserved = (day: string): Sums => sums("reservations where substr(at, 1, 10)", "1", day);

  const release = (id: string): void => void sql.exec("delete from reservations where id = ?", id);

  /** A call is charged once, to the day on which it began. */
  function charge(call: ModelCall, reservation: string): void {
    if (sql.exec("delete from reservations where id = ? returning id", reservation).toArray().length === 0) return;
    sql.exec(
      `insert into spending values (?, ?, 1, ?)
        on conflict do update set calls = calls + 1, microdollars = microdollars + excluded.microdollars`,
      ...[utcDay(call.at), call.purpose, call.cost_microdollars],
    );
    audit(call);
  }

  function isNew({ id, at }: ModelCall): boolean {
    sql.exec("delete from charged where at < ?", new Date(Date.parse(at) - REMEMBERED_MS).toISOString());
    return sql.exec("insert or ignore into charged values (?, ?) returning id", id, at).toArray().length > 0;
  }

  function chargeAbandoned(now: string): void {
    const before = new Date(Date.parse(now) - LEASE_MS).toISOString();
    const rows = sql.exec<Pick<Reservation, keyof Reservation>>("select * from reservations where at < ?", before);
    for (const { microdollars, ...head } of rows.toArray()) {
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
    reserve({ id, agent, purpose, subject, model, at, microdollars }, caps) {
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
      const row = [id, agent, purpose, subject, model, at, microdollars];
      sql.exec("insert into reservations values (?, ?, ?, ?, ?, ?, ?)", ...row);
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
