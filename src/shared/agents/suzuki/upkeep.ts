import { sql } from "drizzle-orm";
import type { ModuleUpkeep } from "../../work/contracts/module-upkeep.ts";
import { SUZUKI } from "./contracts/hunt.ts";

export const upkeep: ModuleUpkeep<unknown> = {
  needs: {
    traces: [
      sql`old.id in (select run_id from escalations
        where run_id is not null and status not in ('recorded', 'returned', 'merged', 'dismissed'))`,
      // A hunt's trace is its record, and what Suzuki's lessons are drawn from.
      sql`old.agent = ${SUZUKI} and old.mode = 'live'`,
    ],
  },
};
