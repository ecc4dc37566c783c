import { mkdir, mkdtemp, open, readdir, realpath, rm, stat } from "node:fs/promises";
import { join, parse, win32 } from "node:path";
import { Refusal } from "../../shared/core/refusal.ts";
import type { SdkTask } from "../../shared/fleet/contracts/sdk.ts";
import { MAX_RUN_SECONDS } from "../config.ts";
import { allowedDirectory, isInside } from "./paths.ts";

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
