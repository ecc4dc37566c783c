import type { ModuleUpkeep } from "../work/contracts/module-upkeep.ts";
import { sessions } from "./tables.ts";

export const upkeep: ModuleUpkeep<unknown> = { expiring: [[sessions.expires_at, 0]] };
