import { eq } from "drizzle-orm";
import type { ModuleUpkeep } from "../work/contracts/module-upkeep.ts";
import { fleetAgents } from "./tables.ts";

export const upkeep: ModuleUpkeep<unknown> = {
  // Its agent on Letta may have been adopted, and is left there. Throw-aways are swept as they fall out of use.
  erase: ({ db }, agent) => db.delete(fleetAgents).where(eq(fleetAgents.slot, agent)),
};
