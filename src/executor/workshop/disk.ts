import { hash } from "node:crypto";
import type { Stats } from "node:fs";
import { chmod, lstat, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { Refusal } from "../../shared/core/refusal.ts";
import { destination, isInside } from "../sdk/workspace.ts";

export const MB = 1_000_000;

/** Some file systems ignore letter case, and dots or spaces at a name's end. */
export const isGitName = (name: string): boolean => /^\.git[. ]{0,255}$/i.test(name);

export const found = (path: string | Buffer): Promise<Stats | null> => lstat(path).catch(() => null);

type Visit = (path: Buffer, stats: Stats, name: string) => unknown;

/** Follows no link. Paths stay bytes, or a folder whose name is not UTF-8 would hide all that is in it. */
async function walk(path: Buffer, visit: Visit, name = ""): Promise<void> {
  const stats = await found(path);
  if (!stats) return;
  await visit(path, stats, name);
  if (!stats.isDirectory()) return;
  const names = await readdir(path, "buffer").catch(() => []);
  await Promise.all(names.map((child) => walk(Buffer.concat([path, Buffer.from("/"), child]), visit, `${child}`)));
}

const unlock = (path: Buffer, stats: Stats): unknown =>
  stats.isDirectory() && (stats.mode & 0o700) !== 0o700 && chmod(path, 0o700);

/** Also removes folders that a command made read-only, as Go does its cache. */
export async function remove(path: string | Buffer): Promise<void> {
  const attempt = (): Promise<void> => rm(path, { recursive: true, force: true });
  await attempt().catch(() => walk(Buffer.from(path), unlock).then(attempt));
}

export async function sizeOf(folders: string[]): Promise<number> {
  let bytes = 0;
  // An empty file takes room too.
  for (const folder of folders) await walk(Buffer.from(folder), (_, { size }) => (bytes += Math.max(size, 4_096)));
  return bytes;
}

/** Git would obey the configuration of a repository inside a worktree, and wait for ever on a pipe. */
export const disarm = (folder: string): Promise<void> =>
  walk(Buffer.from(folder), (path, stats, name) => {
    const ordinary = stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
    return isGitName(name) || !ordinary ? remove(path) : unlock(path, stats);
  });

export const removeFiles = (folder: string, chosen: (stats: Stats, name: string) => boolean): Promise<void> =>
  walk(Buffer.from(folder), (path, stats, name) => stats.isFile() && chosen(stats, name) && remove(path));

/** Changes when anything in the folder does: a program can set a file's mtime, but not its ctime. */
export async function fingerprint(folder: string): Promise<string> {
  const lines: string[] = [];
  await walk(Buffer.from(folder), (path, stats) => stats.isDirectory() || lines.push(`${path} ${stats.ctimeMs}`));
  return hash("sha256", lines.sort().join("\0"));
}

/** A crash leaves the old file or the new one. `part` must be on the same file system. */
export async function replaceFile(path: string, content: string | Uint8Array, part = `${path}.part`): Promise<void> {
  const before = await found(path);
  await rm(part, { force: true });
  await writeFile(part, content, { mode: before?.isFile() ? before.mode & 0o777 : 0o644 });
  await rename(part, path);
}

const ONLY_THE_CLONE =
  "You work in a scratch clone, and paths are relative to its root. The live checkout and its virtualenv are not " +
  "yours: they are in use, and a fix must not depend on them. The clone is already set up.";

/** Where an agent's path leads, with its links resolved. Anything outside the worktree is refused with the reason. */
export async function reach(root: string, path: string): Promise<string> {
  const refuse = (why: string): Refusal => new Refusal(403, `${JSON.stringify(path)} ${why}`);
  const parts = path.split(/[/\\]/);
  if (/\p{Cc}/u.test(path)) throw refuse("holds a control character.");
  if (/^([/\\]|~(\w*\/|$)|[a-z]:[/\\])/i.test(path) || parts.includes("..")) {
    throw refuse(`is outside the clone, or goes by way of "..". ${ONLY_THE_CLONE}`);
  }
  const real = await destination(join(root, path));
  if (!real || !isInside(root, real)) throw refuse(`goes through a link that leaves the clone. ${ONLY_THE_CLONE}`);
  if ([...parts, ...relative(root, real).split(sep)].some(isGitName)) {
    throw refuse("is git's own. Change the files, and they will be committed for you.");
  }
  return real;
}
