import { mkdtempSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BACKUP_FORMAT } from "../../shared/backup/contracts/backup.ts";
import { dropBackupMoment } from "../../shared/backup/operations.ts";
import { type Api, POLL_MS } from "../api.ts";
import { warn } from "../output.ts";
import { counter } from "../progress.ts";
import { copyFiles } from "./files.ts";
import { type ListedFile, MANIFEST, type Manifest, pageEntry } from "./manifest.ts";
import { type Copy, copyTables } from "./moment.ts";
import { refuseToLose } from "./replacing.ts";
import { type AddEntry, writeTar } from "./tar.ts";

/** A file that is replaced between its listing and its reading needs another pass. */
const FILE_PASSES = 5;

/** Gives the moment. A quiet server is only read. */
async function settle(
  api: Api,
  copy: Copy,
  catchUp: () => Promise<string | null>,
  waitSeconds: number,
): Promise<string> {
  const began = Date.now();
  try {
    do {
      const moment = new Date().toISOString();
      if (((await copy.sweep()) ?? (await catchUp())) === null) return moment;
      await sleep(POLL_MS);
    } while (Date.now() < began + waitSeconds * 1_000);
    const moment = new Date().toISOString();
    await copy.pin(began);
    // A file is written before the row that names it, so all that the moment names are there by now.
    for (let passes = 1; (await catchUp()) !== null && passes < FILE_PASSES; passes++);
    return moment;
  } finally {
    await api.call(dropBackupMoment, { moment: began }).catch((error: Error) => {
      warn(`The server's working copies were not dropped, and a later backup will do it: ${error.message}`);
    });
  }
}

async function fill(api: Api, spool: string, waitSeconds: number, add: AddEntry): Promise<Manifest> {
  using progress = counter("Rows");
  const copy = await copyTables(api, spool, progress.add);
  progress[Symbol.dispose]();
  const files = new Map<string, ListedFile>();
  await copyFiles(api, files, add);
  const created_at = await settle(api, copy, () => copyFiles(api, files, add), waitSeconds);
  const stores = await copy.write((store, table, page, bytes) => add(pageEntry(store, table, page), bytes));
  const manifest = { format: BACKUP_FORMAT, created_at, stores, files: [...files.values()] };
  await add(MANIFEST, Buffer.from(JSON.stringify(manifest)));
  return manifest;
}

/** `path` is replaced only by a whole backup. Until then the work is in a folder beside it, which only its owner can read. */
export async function backUp(api: Api, path: string, waitSeconds: number): Promise<Manifest> {
  const spool = mkdtempSync(`${path}.part-`);
  const tidy = (): void => rmSync(spool, { recursive: true, force: true, maxRetries: 3 });
  // A signal ends the process without passing through `finally`.
  process.on("exit", tidy);
  try {
    const partial = join(spool, "archive");
    const manifest = await writeTar(partial, (add) => fill(api, spool, waitSeconds, add));
    await refuseToLose(path, { path: partial, manifest });
    await rename(partial, path);
    return manifest;
  } finally {
    process.off("exit", tidy);
    tidy();
  }
}
