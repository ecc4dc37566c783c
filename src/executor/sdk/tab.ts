import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../../shared/core/digest.ts";

/**
 * What a key's run may have spent that its caller has not been told of, in microdollars. It is on disk, since a run
 * whose caller fell silent, or whose executor was killed, would otherwise count against no cap.
 */
export interface Tab {
  owed(): Promise<number>;
  note(microdollars: number): Promise<void>;
  clear(): Promise<void>;
}

/** For a plain call, which has no key to come back with. */
export function tabInMemory(): Tab {
  let owed = 0;
  const note = async (microdollars: number): Promise<void> => {
    owed = microdollars;
  };
  return { owed: async () => owed, note, clear: () => note(0) };
}

/** `folder` is the conversations' own, so that a tab which nobody comes back for is pruned. */
export async function tabOf(folder: string, key: string): Promise<Tab> {
  const path = join(folder, `${await sha256(key)}.owed`);
  const warn = (error: unknown): void => console.warn("What a run has spent could not be kept.", error);
  return {
    owed: () => readFile(path, "utf8").then(Number, () => 0),
    note: (microdollars) =>
      mkdir(folder, { recursive: true, mode: 0o700 })
        .then(() => writeFile(path, String(microdollars)))
        .catch(warn),
    clear: () => rm(path, { force: true }).catch(warn),
  };
}
