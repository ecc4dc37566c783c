/** So that a busy isolate asks D1 once in this time, and not at every request. */
const TRUSTED_MS = 2_000;

let idleUntil = 0;

export function forgetIdle(): void {
  idleUntil = 0;
}

/** Whether no restore is under way, as last heard from `isRestoring`. */
export async function isIdle(isRestoring: () => Promise<boolean>): Promise<boolean> {
  if (Date.now() < idleUntil) return true;
  if (await isRestoring()) return false;
  idleUntil = Date.now() + TRUSTED_MS;
  return true;
}
