import { mkdtempSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BACKUP_FORMAT } from "../../shared/contracts/backup.ts";
import { type Api, POLL_MS } from "../api.ts";
import { counter } from "../progress.ts";
import { copyFiles } from "./files.ts";
import { type ListedFile, MANIFEST, type Manifest, pageEntry, summarise } from "./manifest.ts";
import { type Copy, copyTables } from "./moment.ts";
import { type AddEntry, writeTar } from "./tar.ts";
import { verifyBackup } from "./verify.ts";

/** However long they take: one sweep of a large install can outlast the whole wait. */
const LEAST_TRIES = 5;

/** Gives the moment. */
async function settle(copy: Copy, catchUp: () => Promise<string | null>, waitSeconds: number): Promise<string> {
  const giveUpAt = Date.now() + waitSeconds * 1_000;
  for (let tries = 1; ; tries++) {
    const moment = new Date().toISOString();
    const changed = (await copy.sweep()) ?? (await catchUp());
    if (changed === null) return moment;
    if (tries >= LEAST_TRIES && Date.now() >= giveUpAt) {
      const remedy = "Try when it is less busy, or give a longer --wait.";
      throw new Error(`The server had no quiet moment (${changed} kept changing), so no backup was made. ${remedy}`);
    }
    await sleep(POLL_MS);
  }
}

async function fill(api: Api, spool: string, waitSeconds: number, add: AddEntry): Promise<Manifest> {
  using progress = counter("Rows");
  const copy = await copyTables(api, spool, progress.add);
  progress[Symbol.dispose]();
  const files = new Map<string, ListedFile>();
  await copyFiles(api, files, add);
  const created_at = await settle(copy, () => copyFiles(api, files, add), waitSeconds);
  const stores = await copy.write((store, table, page, bytes) => add(pageEntry(store, table, page), bytes));
  const manifest = { format: BACKUP_FORMAT, created_at, stores, files: [...files.values()] };
  await add(MANIFEST, Buffer.from(JSON.stringify(manifest)));
  return manifest;
}

/** `backup` typed for `restore`, or a server started on the wrong folder, must not cost the only copy. */
async function refuseToEmpty(path: string, manifest: Manifest): Promise<void> {
  if (summarise(manifest).documents > 0) return;
  const earlier = await verifyBackup(path).catch(() => null);
  if (!earlier || summarise(earlier).documents === 0) return;
  const remedy = "Give another name, or use `mazda restore` to put it into this server.";
  throw new Error(`This server has no documents, and the backup ${path} has, so it was not replaced. ${remedy}`);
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
    await refuseToEmpty(path, manifest);
    await rename(partial, path);
    return manifest;
  } finally {
    process.off("exit", tidy);
    tidy();
  }
}
