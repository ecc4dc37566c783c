import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DISK_FULL } from "../../shared/core/storage.ts";
import { warn } from "../output.ts";

const RESERVE_BYTES = 2 * 2 ** 20;
/** Under this the disk counts as full. */
const LEAST_BYTES = 2 ** 20;
const LOOK_EVERY_MS = 250;

export interface Disk {
  /** Answers with how many bytes may be written; 0 while the disk is full. */
  fetch(): Response;
  close(): void;
}

/**
 * SQLite needs a little room even to open a database for reading. So some is held in a file, and given up when the disk
 * fills. Writes are refused until it can be held again.
 */
export function watchDisk(folder: string): Disk {
  const reserve = join(folder, "reserve");
  let state: "starting" | "room" | "full" = "starting";

  function hold(): boolean {
    try {
      // Zeros would take no room on a disk that compresses.
      writeFileSync(reserve, randomBytes(RESERVE_BYTES));
      return true;
    } catch {
      return false;
    }
  }

  function free(): number {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize;
  }

  function room(): number {
    const hasRoom = state === "room" ? free() >= LEAST_BYTES : free() >= RESERVE_BYTES + 2 * LEAST_BYTES && hold();
    if (!hasRoom) rmSync(reserve, { force: true });
    if (!hasRoom && state !== "full") warn(DISK_FULL);
    if (hasRoom && state === "full") warn("The disk has room again.");
    state = hasRoom ? "room" : "full";
    return hasRoom ? Math.max(0, free() - LEAST_BYTES) : 0;
  }

  rmSync(reserve, { force: true });
  room();
  const timer = setInterval(() => {
    try {
      room();
    } catch {
      // The folder is out of reach, which the next request will say.
    }
  }, LOOK_EVERY_MS).unref();
  return {
    fetch: () => Response.json(room()),
    close(): void {
      clearInterval(timer);
      // Whatever fits, for the next start.
      if (state === "full") hold();
    },
  };
}
