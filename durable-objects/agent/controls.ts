import { eq, sql } from "drizzle-orm";
import { type Controls, DEFAULT_CONTROLS, type Write } from "../../src/shared/loop/contracts/controls.ts";
import { impacts, type Store } from "./tables.ts";
import { audit, type Transaction } from "./transaction.ts";

export const current = ({ kv }: Store): Controls => ({ ...DEFAULT_CONTROLS, ...kv.get<Controls>("controls") });

export function change(transaction: Transaction, agent: string, changed: Partial<Controls>, actor: string): Controls {
  const before = current(transaction);
  const after = { ...before, ...changed };
  transaction.kv.put("controls", after);
  audit(transaction, { actor, action: "agent.controls_changed", subject: agent, detail: { before, after } });
  return after;
}

export function impact({ db }: Store, day: string): number {
  const cents = sql`total(${impacts.cents})`.mapWith(Number);
  return db.select({ cents }).from(impacts).where(eq(impacts.day, day)).get()?.cents ?? 0;
}

/** Call inside a transaction. */
export function declare(store: Store, { id, impact_cents }: Write, day: string): "granted" | "over_cap" | "stopped" {
  const { stopped, daily_impact_cap_cents } = current(store);
  if (stopped) return "stopped";
  if (store.db.select().from(impacts).where(eq(impacts.id, id)).all().length > 0) return "granted";
  // A refund moves as much money as a purchase, and must not make room under the cap.
  const cents = Math.abs(impact_cents);
  if (impact(store, day) + cents > daily_impact_cap_cents) return "over_cap";
  store.db.insert(impacts).values({ id, day, cents }).run();
  return "granted";
}
