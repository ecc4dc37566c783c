import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { CloneOrder } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { sha256 } from "../../shared/core/digest.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import type { Entry } from "./config.ts";
import { remove, replaceFile } from "./disk.ts";
import { fetchDocument } from "./document.ts";
import { type Git, gitIn } from "./git.ts";
import type { Turns } from "./turns.ts";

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
export const bareGit = (folder: string): Git => gitIn(gitDirOf(folder), gitDirOf(folder));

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

export const hasBranch = async (folder: string): Promise<boolean> =>
  (await readRecord(folder)) !== null && (await bareGit(folder).run(["for-each-ref", "refs/heads"])) !== "";
