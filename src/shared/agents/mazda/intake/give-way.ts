import type { Services } from "../../../contracts/services.ts";
import { sleep } from "../../../contracts/time.ts";

/** Fewer than this in a batch is no burst. */
const BURST = 8;
const QUIET_MS = 80;
const LONGEST_MS = 1_000;

/**
 * On a laptop every Worker shares one thread, so reading slows the uploads that are still coming. While they come,
 * intake pauses between batches. No work is added: the sender is done sooner, and the batches are fuller.
 */
export async function giveWayToUploads({ documents, now }: Services, batchSize: number): Promise<void> {
  if (batchSize < BURST) return;
  const until = now().getTime() + LONGEST_MS;
  while (now().getTime() < until && now().getTime() - (await documents.lastArrival()) < QUIET_MS) {
    await sleep(QUIET_MS);
  }
}
