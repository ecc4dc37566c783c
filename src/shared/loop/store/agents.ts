import { eq } from "drizzle-orm";
import type { Database } from "../../core/platform/bulk.ts";
import type { Agents } from "../contracts/agents.ts";
import { agents } from "../tables/agents.ts";

export const d1Agents = (db: Database): Agents => ({
  get: async (name) => (await db.select().from(agents).where(eq(agents.name, name)))[0] ?? null,
  names: async () => (await db.select({ name: agents.name }).from(agents).orderBy(agents.name)).map((row) => row.name),
  async add(agent) {
    return (await db.insert(agents).values(agent).onConflictDoNothing().returning({ name: agents.name })).length > 0;
  },
  async put(agent) {
    const { profile, settings } = agent;
    await db.insert(agents).values(agent).onConflictDoUpdate({ target: agents.name, set: { profile, settings } });
  },
});
