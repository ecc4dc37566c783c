import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const DEFAULT_DATA = ".mazda";

export const lockPath = (data: string): string => join(data, "server.lock");

/** The data folder itself may be the user's own, and open to others. So each folder that Mazda keeps in it is closed. */
export function privateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  try {
    chmodSync(path, 0o700);
  } catch {
    // Some file systems have no modes. `mazda doctor` says so.
  }
  return path;
}

/** The small files that a server keeps beside its state. */
type Note = "token" | "server.json" | "crons.json";

export function readNote(data: string, note: Note): string | undefined {
  const path = join(data, note);
  return (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined;
}

/** Written aside and then moved, so that a kill never leaves half a file. Only its owner can read it. */
export function writeNote(data: string, note: Note, text: string): void {
  const path = join(data, note);
  writeFileSync(`${path}.new`, `${text}\n`, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export function removeNote(data: string, note: Note): void {
  rmSync(join(data, note), { force: true });
}
