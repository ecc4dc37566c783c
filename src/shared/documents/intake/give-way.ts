import { sleep } from "../../core/time.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";

/** Fewer than this in a batch is no burst. */
const BURST = 8;
const QUIET_MS = 80;
const LONGEST_MS = 3_000;

/**
 * On a laptop every Worker shares one thread, so reading slows the uploads that are still coming. While they come,
 * intake pauses between batches. No work is added: the sender is done sooner, and the batches are fuller.
 */
export async function giveWayToUploads(
  { documents, now }: DocumentsDeps,
  batch: { size: number; began: number },
): Promise<void> {
  if (batch.size < BURST) return;
  const until = now().getTime() + LONGEST_MS;
  // From the batch's start, because its own work keeps the thread from them for longer than a quiet spell.
  let since = batch.began - QUIET_MS;
  while (since < until && (await documents.lastArrival()) > since) {
    since = now().getTime();
    await sleep(QUIET_MS);
  }
}
