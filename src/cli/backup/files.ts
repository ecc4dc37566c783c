import { buffer } from "node:stream/consumers";
import type { StoredFile } from "../../shared/backup/contracts/backup.ts";
import { getStoredFile, listStoredFiles } from "../../shared/backup/operations.ts";
import { type Api, ApiError } from "../api.ts";
import { mapWithProgress } from "../progress.ts";
import { fileEntry, type ListedFile, MAX_FILES } from "./manifest.ts";
import { patiently } from "./patience.ts";
import { type AddEntry, digestOf } from "./tar.ts";

export async function listFiles(api: Api): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  let cursor: string | undefined;
  do {
    const page = await patiently(() => api.call(listStoredFiles, { cursor }));
    files.push(...page.items);
    if (files.length > MAX_FILES)
      throw new Error(`A backup holds at most ${MAX_FILES} files, and the server has more.`);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return files;
}

/** Null if it was replaced or deleted since it was listed. */
async function fetchFile(api: Api, { key, etag, size }: StoredFile): Promise<Buffer | null> {
  try {
    const bytes = await buffer(await api.download(getStoredFile, { key, etag }));
    if (bytes.length !== size) throw new Error(`${bytes.length} of the ${size} bytes of ${key} arrived.`);
    return bytes;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

/**
 * Adds the files that `copied` lacks. A file is written before the row that names it, so a new one harms no copy of
 * the tables. One that was replaced may be newer than they are: this gives its key, or else null.
 */
export async function copyFiles(api: Api, copied: Map<string, ListedFile>, add: AddEntry): Promise<string | null> {
  const wanted = (await listFiles(api)).filter(({ key, etag }) => copied.get(key)?.etag !== etag);
  let replaced = wanted.find(({ key }) => copied.has(key))?.key ?? null;
  await mapWithProgress("Files", wanted, async (file) => {
    const bytes = await patiently(() => fetchFile(api, file));
    if (!bytes) replaced ??= file.key;
    else {
      // As in any tar, the later of two entries of one name is the one that counts.
      await add(fileEntry(file.key), bytes);
      copied.set(file.key, { ...file, sha256: digestOf(bytes) });
    }
  });
  return replaced;
}
