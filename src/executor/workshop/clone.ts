import { mkdir, readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { basename, join, relative, resolve, sep } from "node:path";
import { z } from "zod";
import type { CloneOrder } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { sha256 } from "../../shared/core/digest.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import { DAY_MS } from "../../shared/core/time.ts";
import { isInside } from "../sdk/workspace.ts";
import type { Entry } from "./config.ts";
import { found, MB, remove, removeFiles, replaceFile } from "./disk.ts";
import { type Git, gitIn } from "./git.ts";
import type { Turns } from "./turns.ts";

const MAX_BYTES = 26 * MB;

type Fetched = { name: string; bytes: Buffer } | { problem: string };

/** As near to its own as a file's name can be, since an importer may go by the name. */
function fileName(name: string): string {
  const last = [...basename(name.replaceAll("\\", "/")).replace(/\p{Cc}/gu, "_")].slice(-255);
  while (Buffer.byteLength(last.join("")) > 255) last.shift();
  return /^\.{0,2}$/.test(last.join("")) ? "document" : last.join("");
}

async function fetchDocument(entry: Entry, document: NonNullable<CloneOrder["document"]>): Promise<Fetched> {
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

/** Written last, so a folder without one is what a crash left. */
const CloneRecord = z.object({
  repo_path: z.string(),
  base: z.string(),
  git_config: z.string(),
  approved_command: z.string().nullable(),
  document: z.object({ name: z.string(), sha256: z.string() }).nullable(),
  document_problem: z.string().nullable(),
});
export type CloneRecord = z.infer<typeof CloneRecord>;

/** A clone on disk: a bare repository, and beside it the document, the set-up and the worktrees. */
export interface Scratch {
  folder: string;
  entry: Entry;
  record: CloneRecord;
  turns: Turns;
}

/** These outrank any .gitattributes, with which a patch could hide from the diff or change at checkout. */
const ATTRIBUTES = "* -filter -ident -working-tree-encoding !diff !merge\n";

export const gitDirOf = (folder: string): string => join(folder, "clone.git");
const bareGit = (folder: string): Git => gitIn(gitDirOf(folder), gitDirOf(folder));

export async function readJson<Value>(path: string, shape: z.ZodType<Value>): Promise<Value | null> {
  const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return null;
    throw error;
  });
  return text === null ? null : shape.parse(JSON.parse(text));
}

export const readRecord = (folder: string): Promise<CloneRecord | null> =>
  readJson(join(folder, "clone.json"), CloneRecord);

export const writeRecord = (folder: string, record: CloneRecord): Promise<void> =>
  replaceFile(join(folder, "clone.json"), JSON.stringify(record));

/** One at a time, and with the configuration as we wrote it, which an unconfined command can reach. */
export const withGit = <Result>(scratch: Scratch, work: (git: Git) => Promise<Result>): Promise<Result> =>
  scratch.turns.alone(`git ${scratch.folder}`, async () => {
    await replaceFile(join(gitDirOf(scratch.folder), "config"), scratch.record.git_config);
    await replaceFile(join(gitDirOf(scratch.folder), "info", "attributes"), ATTRIBUTES);
    return work(bareGit(scratch.folder));
  });

/** A fetch only reads the live checkout, copies its objects where a local clone would link them, and names no remote. */
export async function fetchLive(git: Git, path: string, what: string, ref: string): Promise<string> {
  const options = ["--quiet", "--no-tags", "--update-shallow", "--no-write-fetch-head", "--no-recurse-submodules"];
  await git.run(["fetch", ...options, "--upload-pack=git -c 'safe.directory=*' upload-pack", path, `+${what}:${ref}`]);
  return git.run(["rev-parse", "--verify", `${ref}^{commit}`]);
}

export async function requireCommits(git: Git, ...commits: string[]): Promise<void> {
  const types = (await git.run(["cat-file", "--batch-check=%(objecttype)"], { input: commits.join("\n") })).split("\n");
  const missing = commits.find((_, index) => types[index] !== "commit");
  if (missing) throw new Refusal(404, `The clone has no commit ${missing}.`);
}

export async function makeClone(folder: string, entry: Entry, order: CloneOrder): Promise<CloneRecord> {
  await remove(folder);
  await mkdir(join(gitDirOf(folder), "info"), { recursive: true });
  const git = bareGit(folder);
  const format = await gitIn(entry.path).run(["rev-parse", "--show-object-format"]);
  await git.run(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`]);
  const base = await fetchLive(git, entry.path, order.commit ?? "HEAD", "refs/clone/base");
  const fetched = order.document ? await fetchDocument(entry, order.document) : { problem: null };
  if ("bytes" in fetched) await writeFile(join(folder, "document"), fetched.bytes, { mode: 0o400 });
  const record = {
    repo_path: entry.path,
    base,
    git_config: await readFile(join(gitDirOf(folder), "config"), "utf8"),
    approved_command: order.approved_command ?? null,
    document: "bytes" in fetched ? { name: fetched.name, sha256: await sha256(fetched.bytes) } : null,
    document_problem: "problem" in fetched ? fetched.problem : null,
  };
  await writeRecord(folder, record);
  return record;
}

const hasBranch = async (folder: string): Promise<boolean> =>
  (await readRecord(folder)) !== null && (await bareGit(folder).run(["for-each-ref", "refs/heads"])) !== "";

const ABANDONED_AFTER_MS = 7 * DAY_MS;

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

export const clonesIn = async (shelf: string): Promise<string[]> =>
  (await namesIn(shelf)).map((name) => join(shelf, name));

async function removeWorktrees(folder: string, chosen: (name: string) => boolean): Promise<void> {
  // Git's side goes first: by it we tell whether a worktree, or the set-up, is there.
  for (const parent of [join(gitDirOf(folder), "worktrees"), join(folder, "trees")]) {
    for (const name of (await namesIn(parent)).filter(chosen)) await remove(join(parent, name));
  }
  await remove(join(folder, "scratch"));
}

/** Clears what a killed executor left: trials, and git's locks, which would refuse every later call. */
export async function recover(folder: string): Promise<void> {
  await removeWorktrees(folder, (name) => name.startsWith("_trial-"));
  await removeFiles(gitDirOf(folder), (_, name) => name.endsWith(".lock"));
  await remove(join(folder, "live-index.lock"));
}

export async function tidy(folder: string, all: boolean): Promise<void> {
  if (!all && (await hasBranch(folder))) return removeWorktrees(folder, () => true);
  await remove(join(folder, "clone.json"));
  await remove(folder);
}

/** Nearly every call rewrites the clone's configuration, so its age is the time since the last. */
export async function isAbandoned(folder: string): Promise<boolean> {
  const used = (await found(join(gitDirOf(folder), "config"))) ?? (await found(folder));
  return used !== null && Date.now() - used.mtimeMs > ABANDONED_AFTER_MS;
}
