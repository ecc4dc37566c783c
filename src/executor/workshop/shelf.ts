import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { DAY_MS } from "../../shared/core/time.ts";
import { gitDirOf, hasBranch } from "./clone.ts";
import { found, remove, removeFiles } from "./disk.ts";

const ABANDONED_AFTER_MS = 7 * DAY_MS;

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

export const clonesIn = async (shelf: string): Promise<string[]> =>
  (await namesIn(shelf)).map((name) => join(shelf, name));

async function removeWorktrees(folder: string, chosen: (name: string) => boolean): Promise<void> {
  // Git's side goes first: by it we tell whether a worktree, or the set-up, is there.
  for (const parent of [join(gitDirOf(folder), "worktrees"), join(folder, "trees")]) {
    for (const name of (await namesIn(parent)).filter(chosen)) await remove(join(parent, name));
  }
  await remove(join(folder, "scratch"));
}

/** Clears what a killed executor left: trials, and git's locks, which would refuse every later call. */
export async function recover(folder: string): Promise<void> {
  await removeWorktrees(folder, (name) => name.startsWith("_trial-"));
  await removeFiles(gitDirOf(folder), (_, name) => name.endsWith(".lock"));
  await remove(join(folder, "live-index.lock"));
}

export async function tidy(folder: string, all: boolean): Promise<void> {
  if (!all && (await hasBranch(folder))) return removeWorktrees(folder, () => true);
  await remove(join(folder, "clone.json"));
  await remove(folder);
}

/** Nearly every call rewrites the clone's configuration, so its age is the time since the last. */
export async function isAbandoned(folder: string): Promise<boolean> {
  const used = (await found(join(gitDirOf(folder), "config"))) ?? (await found(folder));
  return used !== null && Date.now() - used.mtimeMs > ABANDONED_AFTER_MS;
}
