import { Plan, type Restored } from "../../shared/backup/contracts/backup.ts";
import { completeRestore, restoreFile, restoreRows, startRestore } from "../../shared/backup/operations.ts";
import { messageOf } from "../../shared/core/refusal.ts";
import type { Api } from "../api.ts";
import { counter } from "../progress.ts";
import { listFiles } from "./files.ts";
import { fileEntry, type Manifest, pageEntry } from "./manifest.ts";
import { patiently } from "./patience.ts";
import { digestOf, readTar } from "./tar.ts";

/** Also bounds memory: each may hold one file. */
const AT_ONCE = 6;

type Owed = { sha256: string; send(bytes: Buffer): Promise<unknown> };

/** By entry. Files that an earlier attempt left on the server are not sent again. */
async function whatIsOwed(api: Api, id: string, { stores, files }: Manifest): Promise<Map<string, Owed>> {
  const owed = new Map<string, Owed>();
  const there = new Map((await listFiles(api)).map(({ key, etag }) => [key, etag]));
  for (const { key, etag, sha256, http_metadata, custom_metadata } of files) {
    if (there.get(key) === etag) continue;
    const send: Owed["send"] = (bytes) =>
      api.upload(
        restoreFile,
        {
          id,
          key,
          sha256,
          http_metadata: String(new URLSearchParams(http_metadata)),
          custom_metadata: String(new URLSearchParams(custom_metadata)),
        },
        bytes,
      );
    owed.set(fileEntry(key), { sha256, send });
  }
  for (const { store, schema, tables } of stores) {
    for (const { name, columns, pages } of tables) {
      for (const [page, sha256] of pages.entries()) {
        const send: Owed["send"] = (bytes) =>
          api.call(
            restoreRows,
            { id },
            {
              store,
              schema,
              table: { name, columns },
              page,
              rows: String(bytes),
            },
          );
        owed.set(pageEntry(store, name, page), { sha256, send });
      }
    }
  }
  return owed;
}

async function sendAll(path: string, owed: Map<string, Owed>): Promise<void> {
  using progress = counter("Parts", owed.size);
  const sending = new Set<Promise<void>>();
  const failures: unknown[] = [];
  for await (const { name, bytes } of readTar(path)) {
    const entry = owed.get(name);
    if (entry?.sha256 !== digestOf(bytes)) continue;
    owed.delete(name);
    const sent: Promise<void> = patiently(() => entry.send(bytes))
      .then(
        () => progress.add(1),
        (error) => void failures.push(error),
      )
      .finally(() => sending.delete(sent));
    sending.add(sent);
    if (sending.size >= AT_ONCE) await Promise.race(sending);
    if (failures.length > 0) break;
  }
  await Promise.all(sending);
  if (failures.length > 0) throw failures[0];
  if (owed.size > 0) throw new Error(`${path} changed while it was being read.`);
}

/** `manifest` is what `verifyBackup` gave for this file. */
export async function restoreBackup(api: Api, path: string, manifest: Manifest): Promise<Restored> {
  const plan = Plan.parse({ ...manifest, files: undefined });
  const { id } = await api.call(startRestore, {}, plan);
  try {
    await sendAll(path, await whatIsOwed(api, id, manifest));
    return await api.call(completeRestore, { id }, plan);
  } catch (error) {
    const doubt =
      "If that finds the server not empty, only the answer was lost: see the backup page of the docs for what to turn on.";
    throw new Error(`${messageOf(error)}\nThe restore did not finish. Run the same command again.\n${doubt}`);
  }
}
