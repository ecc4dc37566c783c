import { eq } from "drizzle-orm";
import type { Database } from "../../core/platform/bulk.ts";
import type { Checkpoints } from "../contracts/workflow.ts";
import { checkpoints } from "../tables/checkpoints.ts";

export const d1Checkpoints = (db: Database): Checkpoints => ({
  get: async (id) => (await db.select().from(checkpoints).where(eq(checkpoints.id, id)))[0] ?? null,
  async put(checkpoint) {
    await db
      .insert(checkpoints)
      .values(checkpoint)
      .onConflictDoUpdate({
        target: checkpoints.id,
        set: checkpoint,
        setWhere: eq(checkpoints.step, checkpoint.step - 1),
      });
  },
});
