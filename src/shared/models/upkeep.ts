import { eq, sql } from "drizzle-orm";
import type { ModuleUpkeep } from "../work/contracts/module-upkeep.ts";
import { modelCalls } from "./tables.ts";

// What was spent is totalled in the Agent object, not from these.
export const upkeep: ModuleUpkeep<unknown> = {
  walked: { model_calls: { table: modelCalls, dated: sql`old.at` } },
  erase: ({ db }, agent) => db.delete(modelCalls).where(eq(modelCalls.agent, agent)),
};
