import { type Controls, DEFAULT_CONTROLS, type Write } from "../../src/shared/loop/contracts/controls.ts";

export const IMPACT_TABLE = `
  create table impacts (id text primary key, day text not null, cents integer not null) without rowid;
  create index impacts_by_day on impacts (day)`;

/** Call `change` and `declare` inside a transaction. */
export interface Switches {
  current(): Controls;
  change(change: Partial<Controls>): Controls;
  impact(day: string): number;
  declare(write: Write, day: string): "granted" | "over_cap" | "stopped";
}

export function switchesIn({ sql, kv }: DurableObjectStorage): Switches {
  const current = (): Controls => ({ ...DEFAULT_CONTROLS, ...kv.get<Controls>("controls") });
  const impact = (day: string): number =>
    sql.exec<{ cents: number }>("select total(cents) as cents from impacts where day = ?", day).one().cents;
  return {
    current,
    impact,
    change(change) {
      kv.put("controls", { ...current(), ...change });
      return current();
    },
    declare({ id, impact_cents }, day) {
      const { stopped, daily_impact_cap_cents } = current();
      if (stopped) return "stopped";
      if (sql.exec("select 1 from impacts where id = ?", id).toArray().length > 0) return "granted";
      // A refund moves as much money as a purchase, and must not make room under the cap.
      const cents = Math.abs(impact_cents);
      if (impact(day) + cents > daily_impact_cap_cents) return "over_cap";
      sql.exec("insert into impacts values (?, ?, ?)", id, day, cents);
      return "granted";
    },
  };
}
