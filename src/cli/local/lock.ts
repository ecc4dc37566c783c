import { DatabaseSync } from "node:sqlite";

/**
 * Takes a lock that the operating system gives back however the process ends, so a kill leaves nothing stale.
 * Gives the function that releases it, or null if another process kept it for all of `waitMs`.
 */
export function takeLock(path: string, waitMs: number): (() => void) | null {
  const database = new DatabaseSync(path, { timeout: waitMs });
  try {
    // With a journal on disk, a full disk would refuse the lock.
    database.exec("pragma journal_mode = memory; begin exclusive");
    return () => database.close();
  } catch (error) {
    database.close();
    if (error instanceof Error && error.message.includes("locked")) return null;
    throw error;
  }
}
