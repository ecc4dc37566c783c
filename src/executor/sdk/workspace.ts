import { lstat, mkdir, mkdtemp, open, readdir, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep, win32 } from "node:path";
import { z } from "zod";
import { Refusal } from "../../shared/core/refusal.ts";
import type { SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import { MAX_RUN_SECONDS } from "../config.ts";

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

export interface Workspace extends AsyncDisposable {
  cwd: string;
  /** The SDK's own home, so that it finds none of the operator's settings or logins. */
  home: string;
  /** What the task's files are called in `cwd`. */
  names: string[];
}

const workFolder = (data: string): string => join(data, "work");
const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 2 });

/** One visible name with no folder in it. Its end is kept, since the SDK tells a picture or a PDF by its extension. */
function safeName(given: string): string {
  const letters = [...win32.basename(given).replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")];
  const short = letters.slice(-60).join("");
  return short.replace(/^[.-]+/, "") || "document";
}

/** Never over a file or through a link that is already there. */
async function place(cwd: string, given: string, base64: string, cleanUp: AsyncDisposableStack): Promise<string> {
  const { name: stem, ext } = parse(safeName(given));
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? stem + ext : `${stem}-${copy}${ext}`;
    const file = await open(join(cwd, name), "wx", 0o600).catch((error: NodeJS.ErrnoException) => {
      if (error.code === "EEXIST") return null;
      throw error;
    });
    if (!file) continue;
    cleanUp.defer(() => remove(join(cwd, name)));
    await file.writeFile(base64, "base64").finally(() => file.close());
    return name;
  }
}

export async function openWorkspace(task: SdkTask, data: string, directories: string[]): Promise<Workspace> {
  await using cleanUp = new AsyncDisposableStack();
  const asked = task.working_dir?.trim() ? await allowedDirectory(task.working_dir, directories) : null;
  await mkdir(workFolder(data), { recursive: true, mode: 0o700 });
  const own = await realpath(data);
  if (asked && (isInside(asked, own) || isInside(own, asked))) {
    throw new Refusal(403, "working_dir overlaps the executor's data folder, which holds other runs' documents.");
  }
  const folder = await realpath(await mkdtemp(join(workFolder(data), "run-")));
  cleanUp.defer(() => remove(folder));
  const [cwd, home] = [asked ?? join(folder, "files"), join(folder, "home")];
  await Promise.all([mkdir(cwd, { recursive: true }), mkdir(home)]);
  const names: string[] = [];
  for (const { name, base64 } of task.files ?? []) names.push(await place(cwd, name, base64, cleanUp));
  const opened = cleanUp.move();
  return { cwd, home, names, [Symbol.asyncDispose]: () => opened.disposeAsync() };
}

/** Removes what a killed executor left. A younger folder may belong to another executor on the same data. */
export async function sweepWorkspaces(data: string): Promise<void> {
  for (const name of await readdir(workFolder(data)).catch(() => [])) {
    const path = join(workFolder(data), name);
    const left = await stat(path).catch(() => null);
    if (left && Date.now() - left.mtimeMs > 2_000 * MAX_RUN_SECONDS) await remove(path);
  }
}
