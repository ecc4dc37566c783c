import { z } from "zod";
import { parseRows } from "../../shared/backup/cells.ts";
import { BACKUP_FORMAT } from "../../shared/backup/contracts/backup.ts";
import { newerRelease } from "../../shared/backup/rows.ts";
import { isRefusal, messageOf } from "../../shared/core/refusal.ts";
import { fileEntry, MANIFEST, Manifest, pageEntry } from "./manifest.ts";
import { digestOf, readTar } from "./tar.ts";

type Seen = { sha256: string; rows?: number; width?: number | undefined };

function parseManifest(text: string | undefined): Manifest {
  if (text === undefined) throw new Error("it has no manifest");
  const json: unknown = JSON.parse(text);
  const { format = 0 } = z.object({ format: z.int() }).safeParse(json).data ?? {};
  if (format > BACKUP_FORMAT) throw newerRelease(`its format is ${format}`);
  const { data, error } = Manifest.safeParse(json);
  if (data) return data;
  throw new Error(`its manifest is wrong at ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
}

function compare({ stores, files }: Manifest, seen: Map<string, Seen>): void {
  function take(name: string, sha256: string): Seen {
    const entry = seen.get(name);
    if (!entry) throw new Error(`${name} is missing`);
    if (entry.sha256 !== sha256) throw new Error(`${name} does not match its SHA-256`);
    seen.delete(name);
    return entry;
  }
  for (const { key, sha256 } of files) take(fileEntry(key), sha256);
  for (const { store, tables } of stores) {
    for (const { name, columns, rows, pages } of tables) {
      const found = pages.map((sha256, page) => take(pageEntry(store, name, page), sha256));
      const counted = found.reduce((sum, page) => sum + (page.width === columns.length ? (page.rows ?? 0) : NaN), 0);
      if (counted !== rows) throw new Error(`the rows of ${name} in ${store} are not as its manifest says`);
    }
  }
  const [stray] = seen.keys();
  if (stray) throw new Error(`${stray} is not in its manifest`);
}

function measure(name: string, bytes: Buffer): Seen {
  const sha256 = digestOf(bytes);
  if (!name.startsWith("tables/")) return { sha256 };
  try {
    const rows = parseRows(bytes.toString());
    return { sha256, rows: rows.length, width: rows[0]?.length };
  } catch {
    // `compare` says so, once the manifest has shown that this release should be able to read it.
    return { sha256 };
  }
}

/** Reads every byte of the archive, and gives its manifest only if all is as that says. */
export async function verifyBackup(path: string): Promise<Manifest> {
  const seen = new Map<string, Seen>();
  let text: string | undefined;
  try {
    for await (const { name, bytes } of readTar(path)) {
      if (name === MANIFEST) text = bytes.toString();
      else if (!name.endsWith("/")) seen.set(name, measure(name, bytes));
    }
    const manifest = parseManifest(text);
    compare(manifest, seen);
    return manifest;
  } catch (error) {
    if (isRefusal(error)) throw error;
    if (error instanceof Error && "syscall" in error) throw new Error(`${path} cannot be read: ${error.message}`);
    throw new Error(`${path} is damaged, or is not a backup of Mazda: ${messageOf(error)}.`);
  }
}
