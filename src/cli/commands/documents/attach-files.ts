import { realpath, stat } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import type { Imported } from "../../../shared/books/contracts/exchange.ts";
import { locator } from "../../../shared/books/exchange/locate.ts";
import { importReferences } from "../../../shared/documents/operations/books.ts";
import { uploadDocument } from "../../../shared/documents/operations/documents.ts";
import { type Api, ApiError } from "../../api.ts";
import { FileError, listFiles, readDocument } from "../../files.ts";
import { mapWithProgress } from "../../progress.ts";

const BATCH = 500;

type Reference = Imported["references"][number];
export type Unattached = Reference & { reason: string };
export type Folder = { root: string; find(reference: string): string[] };

export async function openFolder(folder: string): Promise<Folder> {
  if (!(await stat(folder).catch(() => null))?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  const root = await realpath(folder);
  const paths: string[] = [];
  for (const path of await listFiles([root])) {
    // A link may lead out of the folder.
    if ((await realpath(path).catch(() => "")).startsWith(join(root, sep))) paths.push(relative(root, path));
  }
  return { root, find: locator(paths) };
}

/** As `other`, so that it is filed and not read as a new purchase. */
async function store(api: Api, path: string): Promise<{ id: string } | { reason: string }> {
  try {
    const query = { kind: "other", name: basename(path) };
    return (await api.upload(uploadDocument, query, await readDocument(path))).body;
  } catch (error) {
    const ownFault = error instanceof FileError || (error instanceof ApiError && [413, 422].includes(error.status));
    if (ownFault) return { reason: error.message };
    throw error;
  }
}

/** Stores and attaches the file of each reference, and gives those that it could not. */
export async function attachFiles(api: Api, folder: Folder | null, imported: Imported): Promise<Unattached[]> {
  const left: Unattached[] = [];
  const found: (Reference & { path: string })[] = [];
  for (const wanted of imported.references) {
    const [path, ...others] = folder?.find(wanted.reference) ?? [];
    if (!folder) left.push({ ...wanted, reason: "Run again with --files DIR." });
    else if (!path) left.push({ ...wanted, reason: "No such file is in the folder." });
    else if (others.length > 0) left.push({ ...wanted, reason: `Both ${path} and ${others[0]} fit.` });
    else found.push({ ...wanted, path: join(folder.root, path) });
  }
  if (imported.dry_run) return left;

  const paths = [...new Set(found.map(({ path }) => path))];
  const stored = new Map(
    await mapWithProgress("Sending", paths, async (path) => [path, await store(api, path)] as const),
  );
  const ready = found.flatMap(({ path, ...wanted }) => {
    const result = stored.get(path) ?? { reason: "It was not sent." };
    if ("id" in result) return [{ wanted, document_id: result.id }];
    left.push({ ...wanted, ...result });
    return [];
  });
  for (let start = 0; start < ready.length; start += BATCH) {
    const batch = ready.slice(start, start + BATCH);
    const references = batch.map(({ wanted: { expense_id, field }, document_id }) => ({
      expense_id,
      field,
      document_id,
    }));
    const { items } = await api.call(importReferences, {}, { references });
    for (const [at, { wanted }] of batch.entries()) {
      if (items[at]?.result === "conflicted") left.push({ ...wanted, reason: "Another document holds the field." });
    }
  }
  return left;
}
