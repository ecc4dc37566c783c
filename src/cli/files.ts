import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { getSystemErrorMessage } from "node:util";
import { messageOf } from "../shared/core/refusal.ts";
import { MAX_DOCUMENT_BYTES } from "../shared/documents/contracts/documents.ts";
import { aboutKind, DocumentKind } from "../shared/finance/contracts/kinds.ts";

/** Hidden files, Office's lock files, and what Windows and macOS leave in folders. */
const JUNK = /^(?:\.|~\$|(?:thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx|\$recycle\.bin|icon\r)$)/i;

/** What scanners, browsers and editors call a file until it is complete. */
const UNFINISHED = /^~|(?:~|\.(?:tmp|temp|part|partial|filepart|crdownload|download|swp|lock))$/i;

const FOLDER_KINDS = new Map(DocumentKind.options.map((kind) => [aboutKind(kind).folder, kind]));

export const isJunk = (name: string): boolean => JUNK.test(name);
export const isUnfinished = (name: string): boolean => UNFINISHED.test(name);

/** The kind that the nearest folder with a kind's name gives. */
export function kindOfFolder(file: string): DocumentKind | undefined {
  const folders = dirname(resolve(file)).toLowerCase().split(sep);
  return folders.map((name) => FOLDER_KINDS.get(name.trim().replace(/[\s_-]+/g, "_"))).findLast(Boolean);
}

/** A file that cannot be used. The message does not repeat the path. */
export class FileError extends Error {}

function refuse(error: NodeJS.ErrnoException): never {
  throw error.errno ? new FileError(`Cannot be read: ${getSystemErrorMessage(error.errno)}.`) : error;
}

/**
 * The files named, and those under the folders named, each once. A path that cannot be opened is kept in the list,
 * so that reading it reports why.
 */
export async function listFiles(paths: string[]): Promise<string[]> {
  const files: string[] = [];
  const seen = new Set<string>();
  async function visit(path: string): Promise<void> {
    const real = await realpath(path).catch(() => path);
    if (seen.has(real)) return;
    seen.add(real);
    const names = await readdir(path).catch(() => null);
    if (!names) files.push(path);
    for (const name of names?.sort() ?? []) if (!JUNK.test(name)) await visit(join(path, name));
  }
  for (const path of paths) await visit(path);
  return files;
}

export async function readDocument(path: string): Promise<Uint8Array> {
  const facts = await stat(path).catch(refuse);
  if (facts.isDirectory()) await readdir(path).catch(refuse);
  if (!facts.isFile()) throw new FileError("It is not a regular file.");
  if (facts.size > MAX_DOCUMENT_BYTES) {
    throw new FileError(`It is over the limit of ${MAX_DOCUMENT_BYTES / 2 ** 20} MB (${facts.size} bytes).`);
  }
  return readFile(path).catch(refuse);
}

/** The same, for a command that has only this file. Any error names it. */
export const readNamedFile = (path: string): Promise<Uint8Array> =>
  readDocument(path).catch((error: Error) => {
    throw new Error(`${path}: ${error.message}`);
  });

/** What `parse` makes of a file's text. Any error names the file. */
export async function fromTextFile<Value>(path: string, parse: (text: string) => Value): Promise<Awaited<Value>> {
  const { decodeText } = await import("../shared/core/platform/decode.ts");
  try {
    const bytes = await readDocument(path);
    if (bytes.length === 0) throw new Error("It is empty.");
    return await parse(decodeText(bytes));
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
}

export const plainText = (text: string): string => text.replace(/\r\n?/g, "\n").trim();

/** An option's text, or with a leading @ that of the file it names. */
export function textOption(given: string): Promise<string>;
export function textOption(given: string | undefined): Promise<string | undefined>;
export async function textOption(given: string | undefined): Promise<string | undefined> {
  return given?.startsWith("@") ? fromTextFile(given.slice(1), plainText) : given;
}
