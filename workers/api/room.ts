// An isolate's requests share its 128 MB, and a body is in memory up to three times over. So large ones take turns.
import { MAX_DOCUMENT_BYTES } from "../../src/shared/documents/contracts/documents.ts";

/** A body up to this size never waits. */
export const SMALL_BYTES = 500_000;
/** A request that is cancelled or stalls never leaves, so its turn ends by itself. */
const TURN_MS = 30_000;
/** A promise that another request was to settle would hang if that one were cancelled. */
const POLL_MS = 25;

type Sent = Request | ForwardableEmailMessage;

const turns = new Map<Sent, { bytes: number; until: number }>();

function hasRoomFor(wanted: number): boolean {
  for (const [request, { until }] of turns) if (until < Date.now()) turns.delete(request);
  return turns.size === 0 || turns.values().reduce((sum, { bytes }) => sum + bytes, wanted) <= MAX_DOCUMENT_BYTES;
}

/** Call before reading a large body. Until then it stays with its sender. */
export async function takeRoom(request: Sent, bytes: number): Promise<void> {
  if (turns.has(request)) return;
  while (!hasRoomFor(bytes)) await scheduler.wait(POLL_MS);
  turns.set(request, { bytes, until: Date.now() + TURN_MS });
}

export function leaveRoom(request: Sent): void {
  turns.delete(request);
}
