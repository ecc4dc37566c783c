import { eq } from "drizzle-orm";
import type { Database } from "../../../core/platform/bulk.ts";
import type { BotStates } from "../contracts/channels.ts";
import { bots } from "../tables/bots.ts";

export const d1BotStates = (db: Database): BotStates => ({
  get: async (agent) => (await db.select().from(bots).where(eq(bots.agent, agent)))[0]?.state ?? null,

  async put(agent, state) {
    await db.insert(bots).values({ agent, state }).onConflictDoUpdate({ target: bots.agent, set: { state } });
  },
});
