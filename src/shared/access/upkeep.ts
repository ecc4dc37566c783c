import { and, eq, isNull } from "drizzle-orm";
import type { ModuleUpkeep } from "../work/contracts/module-upkeep.ts";
import type { AccessDeps } from "./contracts/deps.ts";
import { sessions, tokens } from "./tables.ts";

export const upkeep: ModuleUpkeep<AccessDeps> = {
  expiring: [[sessions.expires_at, 0]],
  // Or they would act for the next agent to take the name.
  erase: async ({ db, now }, agent) =>
    db
      .update(tokens)
      .set({ revoked_at: now().toISOString() })
      .where(and(eq(tokens.agent, agent), isNull(tokens.revoked_at))),
};
