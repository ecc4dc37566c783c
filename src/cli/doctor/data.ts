import { once } from "node:events";
import { accessSync, constants, existsSync, globSync, statfsSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../shared/core/refusal.ts";
import { lockPath, readNote } from "../data-folder.ts";
import { takeLock } from "../local/lock.ts";
import { APPLIED, unapplied } from "../local/migrate.ts";
import { ok, problem, type Verdict, warning } from "./finding.ts";

/** Room for a few of the largest uploads, and for SQLite's logs. */
const LEAST_FREE_BYTES = 100e6;
const LOW_FREE_BYTES = 1e9;

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

function writable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

const databasesIn = (data: string): string[] =>
  globSync("state/*/*/*.sqlite", { cwd: data }).map((path) => join(data, path));

function space(folder: string): Verdict {
  const { bavail, bsize } = statfsSync(folder);
  const free = bavail * bsize;
  if (free >= LOW_FREE_BYTES) return ok(`${(free / 1e9).toFixed(1)} GB is free.`);
  const told = free < LEAST_FREE_BYTES ? problem : warning;
  return told(`Only ${Math.floor(free / 1e6)} MB is free.`, "Make room, or move the folder to another disk.");
}

function privacy(data: string): Verdict[] {
  const isOpen = (path: string): boolean => existsSync(path) && (statSync(path).mode & 0o077) !== 0;
  // Windows has no such bits.
  if (process.platform === "win32" || ![data, join(data, "state")].every(isOpen)) return [];
  return [warning("Other users of this machine may be able to read the books.", `Run chmod 700 on ${data}.`)];
}

export function folderVerdicts(data: string): Verdict[] {
  const there = nearestExisting(data);
  if (!statSync(there).isDirectory()) return [problem(`${there} is not a folder.`, "Give another --data.")];
  // One start under sudo leaves files that their folder's owner cannot write.
  const inside = [lockPath(data), join(data, "state"), ...databasesIn(data)].filter(existsSync);
  const barred = [there, ...inside].find((path) => !writable(path));
  if (barred) return [problem(`This user cannot write to ${barred}.`, "Change its owner, or give another --data.")];
  if (there !== data) return [ok(`\`mazda serve\` will make ${data}.`), space(there)];
  return [ok(`${data} is writable.`), space(data), ...privacy(data)];
}

/** Who has the folder: null for nobody, and no pid for a server that is still starting. */
export function holderOf(data: string): { pid?: number; url?: string } | null {
  if (!writable(lockPath(data))) return null;
  const release = takeLock(lockPath(data), 100);
  release?.();
  return release ? null : JSON.parse(readNote(data, "server.json") ?? "{}");
}

/** Miniflare keeps one file for each D1 database, beside an index of them. */
export const databaseFile = (data: string): string | undefined =>
  globSync("state/d1/*/*.sqlite", { cwd: data })
    .map((path) => join(data, path))
    .find((path) => basename(path) !== "metadata.sqlite");

/** For a folder that no server has open. It reads the file itself, because starting Miniflare would write to it. */
export function releaseVerdicts(data: string): Verdict[] {
  const file = databaseFile(data);
  if (!file) return [];
  // Opened in any other way, even to read, SQLite makes or changes files beside it.
  const mode = existsSync(`${file}-shm`) ? "readonly_shm=1" : "immutable=1";
  try {
    using database = new DatabaseSync(new URL(`${pathToFileURL(file)}?${mode}`), { readOnly: true });
    const owed = unapplied(database.prepare(APPLIED).all()).length;
    return [ok(owed > 0 ? "`mazda serve` will bring it up to this release." : "It is of this release.")];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SQLITE_ERROR") throw error;
    return [problem(`Its database cannot be read: ${messageOf(error)}.`, "Restore a backup into a new folder.")];
  }
}

/** By listening for a moment, so that whatever has the port is sent nothing. */
export async function portVerdict(port: number): Promise<Verdict> {
  const listener = createServer();
  try {
    await once(listener.listen(port, "127.0.0.1"), "listening");
    await once(listener.close(), "close");
    return ok(port === 0 ? "Any free one will be taken." : `${port} is free.`);
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    return taken
      ? problem(`${port} is in use.`, "Choose another with --port. If Mazda has it, give that server's --data.")
      : problem(`This user may not listen on ${port}.`, "Choose another with --port.");
  }
}
