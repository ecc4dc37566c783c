import { readFile, realpath, stat } from "node:fs/promises";
import { basename, relative, resolve, sep } from "node:path";
import type { CloneOrder } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { isInside } from "../sdk/paths.ts";
import type { Entry } from "./config.ts";
import { MB } from "./disk.ts";

const MAX_BYTES = 26 * MB;

export type Fetched = { name: string; bytes: Buffer } | { problem: string };

/** As near to its own as a file's name can be, since an importer may go by the name. */
function fileName(name: string): string {
  const last = [...basename(name.replaceAll("\\", "/")).replace(/\p{Cc}/gu, "_")].slice(-255);
  while (Buffer.byteLength(last.join("")) > 255) last.shift();
  return /^\.{0,2}$/.test(last.join("")) ? "document" : last.join("");
}

export async function fetchDocument(entry: Entry, document: NonNullable<CloneOrder["document"]>): Promise<Fetched> {
  if ("base64" in document) return { name: fileName(document.name), bytes: Buffer.from(document.base64, "base64") };
  const path = await realpath(resolve(entry.path, document.path)).catch(() => null);
  const homes = [entry.path, ...entry.document_folders].filter((folder) => path && isInside(folder, path));
  const stats = path && homes.length > 0 ? await stat(path) : null;
  // One answer for what is absent and what is outside, or a report could map the host.
  if (!path || !stats?.isFile()) {
    return { problem: `There is no file ${document.path} in the repository or in its document_folders.` };
  }
  if (homes.every((folder) => `${sep}${relative(folder, path)}`.includes(`${sep}.`))) {
    return { problem: `${document.path} is a hidden file, which may hold secrets. It is not taken for a document.` };
  }
  if (stats.size > MAX_BYTES) return { problem: `${document.path} is over 26 MB.` };
  return readFile(path).then(
    (bytes) => ({ name: fileName(document.path), bytes }),
    (error: NodeJS.ErrnoException) => ({ problem: `${document.path} cannot be read (${error.code}).` }),
  );
}
