import { z } from "zod";
import type { Snapshot } from "../../books/contracts/warehouse.ts";
import type { JobStep } from "../../core/job.ts";
import { job } from "../../core/job.ts";
import type { ManagerDeps } from "./contracts/deps.ts";

export const snapshotJob = job("snapshot", z.object({ entity: z.string() }), (entity: string) => [
  `snapshot:${entity}`,
  { entity },
]);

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

export async function takeSnapshot(services: ManagerDeps, { entity }: { entity: string }): Promise<JobStep> {
  await services.books(entity).snapshot(await countHeld(services, entity), { renew: true });
  return "done";
}
