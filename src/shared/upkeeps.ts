// The part of the composition root that lists what each module tells of its tables: what is pending, failed or old.

import { upkeep as access } from "./access/upkeep.ts";
import { upkeep as manager } from "./agents/manager/upkeep.ts";
import { upkeep as suzuki } from "./agents/suzuki/upkeep.ts";
import type { App } from "./app.ts";
import { upkeep as books } from "./books/upkeep.ts";
import { upkeep as documents } from "./documents/upkeep.ts";
import { upkeep as fleet } from "./fleet/upkeep.ts";
import { upkeep as loop } from "./loop/upkeep.ts";
import { upkeep as models } from "./models/upkeep.ts";
import type { ModuleUpkeep } from "./work/contracts/module-upkeep.ts";
import { upkeep as work } from "./work/upkeep.ts";

export const UPKEEPS: ModuleUpkeep<App>[] = [work, documents, loop, models, fleet, books, suzuki, manager, access];
