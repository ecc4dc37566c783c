import { and, eq, isNull, lte, or, type SQL } from "drizzle-orm";
import type { Database } from "../core/platform/bulk.ts";
import type { Clock } from "../core/time.ts";
import type { Fleet } from "./contracts/fleet.ts";
import { fleetAgents, fleetInstall, fleetLocks } from "./tables.ts";

const at = (slot: string): SQL => eq(fleetAgents.slot, slot);

export function d1Fleet(db: Database, clock: Clock): Fleet {
  const now = (): number => clock.now().getTime();
  const install = (): typeof fleetInstall.$inferInsert => ({ one: 1, id: clock.newId("install") });

  return {
    async installId() {
      const fresh = install();
      const [row] = await db
        .insert(fleetInstall)
        .values(fresh)
        .onConflictDoUpdate({ target: fleetInstall.one, set: { one: 1 } })
        .returning();
      return (row ?? fresh).id;
    },

    get: async (slot) => (await db.select().from(fleetAgents).where(at(slot)))[0] ?? null,
    withId: async (id) => (await db.select().from(fleetAgents).where(eq(fleetAgents.letta_id, id)))[0] ?? null,
    all: () => db.select().from(fleetAgents).orderBy(fleetAgents.slot),
    use: async (slot) => (await db.update(fleetAgents).set({ used_at: now() }).where(at(slot)).returning())[0] ?? null,

    async put(placement) {
      await db.insert(fleetAgents).values(placement).onConflictDoUpdate({ target: fleetAgents.slot, set: placement });
    },

    async update(slot, change) {
      await db.update(fleetAgents).set(change).where(at(slot));
    },

    async condemn(slot, before) {
      const { throwaway, adopted_as, used_at } = fleetAgents;
      const idle = and(at(slot), eq(throwaway, true), isNull(adopted_as), lte(used_at, before));
      return (await db.update(fleetAgents).set({ digest: null }).where(idle).returning())[0] ?? null;
    },

    async forget(slot) {
      await db.delete(fleetAgents).where(at(slot));
    },

    lastCheck: async () => (await db.select().from(fleetInstall))[0]?.last_check ?? null,

    async recordCheck(last_check) {
      await db
        .insert(fleetInstall)
        .values({ ...install(), last_check })
        .onConflictDoUpdate({ target: fleetInstall.one, set: { last_check } });
    },

    async lock(name, holder, ms) {
      const set = { holder, expires_at: now() + ms };
      const setWhere = or(eq(fleetLocks.holder, holder), lte(fleetLocks.expires_at, now()));
      const taken = await db
        .insert(fleetLocks)
        .values({ name, ...set })
        .onConflictDoUpdate({ target: fleetLocks.name, set, setWhere })
        .returning();
      return taken.length > 0;
    },

    async unlock(name, holder) {
      await db.delete(fleetLocks).where(and(eq(fleetLocks.name, name), eq(fleetLocks.holder, holder)));
    },
  };
}
