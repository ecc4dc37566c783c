import { lstat, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { z } from "zod";
import { Refusal } from "../../shared/core/refusal.ts";

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Where a path leads, whether or not its last parts exist yet. Null for a link that leads nowhere. */
export async function destination(path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => null);
  if (real) return real;
  if (path === dirname(path) || (await lstat(path).catch(() => null))) return null;
  const parent = await destination(dirname(path));
  return parent && join(parent, basename(path));
}

/** The real path of a caller's `working_dir`. A relative one starts from the first of the directories. */
export async function allowedDirectory(asked: string, directories: string[]): Promise<string> {
  const path = directories[0] && (await destination(resolve(directories[0], asked)));
  // Before anything is said of whether it exists, or a caller could map the host.
  if (!path || !directories.some((directory) => isInside(directory, path))) {
    throw new Refusal(403, "working_dir is outside the executor's directories (MAZDA_SDK_DIRS).");
  }
  if (!(await stat(path).catch(() => null))?.isDirectory()) throw new Refusal(422, "working_dir is not a folder.");
  return path;
}

const Path = z.string().max(4_096).optional();
const FileToolInput = z.object({ file_path: Path, path: Path, glob: Path, pattern: z.string().optional() });

/** A pattern may climb, or start from the root or a home, at its beginning or in any of its {alternatives}. */
const LEAVING_PATTERN = /\.\.|(^|[{,])\s*[/\\~]/;

/** Whether a call of one of the SDK's file tools names nothing outside `cwd`. */
export async function staysInside(cwd: string, tool: string, input: unknown): Promise<boolean> {
  const { data } = FileToolInput.safeParse(input);
  if (!data) return false;
  const given = (tool === "Glob" ? data.pattern : data.glob) ?? "";
  const pattern = given.startsWith(cwd + sep) ? given.slice(cwd.length + 1) : given;
  if (LEAVING_PATTERN.test(pattern)) return false;
  const paths = [data.file_path, data.path].flatMap((path) => path?.trim() || []);
  // The SDK expands a tilde; and after a link, ".." is not the folder that it seems to be.
  if (paths.some((path) => path.startsWith("~") || path.split(/[/\\]/).includes(".."))) return false;
  // A search starts from the part of its pattern that has no wildcard, which may be a link.
  const searched = resolve(cwd, data.path?.trim() ?? "", pattern.split(/[*?[{]/)[0] ?? "");
  const reached = await Promise.all([searched, ...paths].map((path) => destination(resolve(cwd, path))));
  return reached.every((path) => path !== null && isInside(cwd, path));
}
