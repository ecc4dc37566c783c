import { z } from "zod";
import type { Snapshot } from "../../books/contracts/warehouse.ts";
import type { Job, JobStep } from "../../work/contracts/jobs.ts";
import type { ManagerDeps } from "./contracts/deps.ts";

const SnapshotJob = z.object({ entity: z.string() });

export const snapshotJob = (entity: string): Job => ({
  id: `snapshot:${entity}`,
  kind: "snapshot",
  payload: { entity },
});

/** A held document is not in the books, so they cannot know of it. */
export async function countHeld({ documents }: ManagerDeps, entity: string): Promise<number> {
  let count = 0;
  let cursor: string | undefined;
  do {
    const page = await documents.list(entity, { status: "held", limit: 1_000, cursor });
    count += page.items.length;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return count;
}

/** Of the books as they are now. */
export const snapshotOf = async (services: ManagerDeps, entity: string): Promise<Snapshot> =>
  services.books(entity).snapshot(await countHeld(services, entity));

export async function takeSnapshot(services: ManagerDeps, payload: unknown): Promise<JobStep> {
  const { entity } = SnapshotJob.parse(payload);
  await services.books(entity).snapshot(await countHeld(services, entity), { renew: true });
  return "done";
}
