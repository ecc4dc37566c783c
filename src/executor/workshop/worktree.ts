import { appendFile, copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { Refusal } from "../../shared/core/refusal.ts";
import { gitDirOf, requireCommits, type Scratch, withGit } from "./clone.ts";
import { disarm, found, remove } from "./disk.ts";
import { type Git, gitIn, itemsOf } from "./git.ts";

export interface Worktree {
  scratch: Scratch;
  path: string;
  /** Git's own folder for it, with its HEAD and index. Out of a confined command's sight. */
  admin: string;
  git: Git;
}

export function worktreeOf(scratch: Scratch, name: string): Worktree {
  const path = join(scratch.folder, "trees", name);
  const admin = join(gitDirOf(scratch.folder), "worktrees", name);
  return { scratch, path, admin, git: gitIn(path, admin) };
}

/** Its HEAD is detached, so the clone's only branches are the published ones. */
const headOf = async ({ admin }: Worktree): Promise<string> => (await readFile(join(admin, "HEAD"), "utf8")).trim();

export async function discard({ scratch, path, admin }: Worktree): Promise<void> {
  await scratch.turns.alone(`git ${scratch.folder}`, () => remove(admin));
  await remove(path);
}

export async function checkOut(tree: Worktree, commit: string): Promise<void> {
  await withGit(tree.scratch, (git) => requireCommits(git, commit));
  await discard(tree);
  await withGit(tree.scratch, (git) => git.run(["worktree", "add", "--quiet", "--detach", tree.path, commit]));
  await remove(join(tree.path, ".git"));
}

/** Tests and installers call git. They get a repository to throw away, which only borrows the clone's objects. */
export async function lendRepository(tree: Worktree): Promise<void> {
  const [lent, own] = [join(tree.path, ".git"), gitDirOf(tree.scratch.folder)];
  await remove(lent);
  for (const folder of ["refs", "objects/info"]) await mkdir(join(lent, folder), { recursive: true });
  await writeFile(join(lent, "objects/info/alternates"), `${join(own, "objects")}\n`);
  await writeFile(join(lent, "config"), tree.scratch.record.git_config.replace("bare = true", "bare = false"));
  for (const name of ["HEAD", "index"]) await copyFile(join(tree.admin, name), join(lent, name));
  if (await found(join(own, "shallow"))) await copyFile(join(own, "shallow"), join(lent, "shallow"));
}

/** Called before an agent writes or deletes a file. */
export const noteEdit = (tree: Worktree, file: string): Promise<void> =>
  appendFile(join(tree.admin, "edited"), `${relative(tree.path, file)}\0`);

/** What a command left behind, such as a test's database, would void a right patch or pass for a part of one. */
export async function commitEdits(tree: Worktree, message: string): Promise<string> {
  await disarm(tree.path);
  const edited = new Set(itemsOf(await readFile(join(tree.admin, "edited"), "utf8").catch(() => "")));
  return withGit(tree.scratch, async () => {
    await tree.git.run(["add", "--all"]);
    const changed = itemsOf(await tree.git.run(["diff", "--cached", "--no-renames", "--name-only", "-z"]));
    const left_out = changed.filter((path) => !edited.has(path));
    if (left_out.length > 0) {
      const reset = ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"];
      await tree.git.run(reset, { input: left_out.join("\0") });
    }
    if (!(await tree.git.ask(["diff", "--cached", "--quiet"])).ok) {
      const input = message.replaceAll("\0", "").trim() || "Change files";
      await tree.git.run(["commit", "--quiet", "--file=-"], { input });
    }
    return headOf(tree);
  });
}

/** Uncommitted work is committed first, so that a merge that fails or is cut short can be undone with no loss. */
export async function mergeInto(tree: Worktree, commit: string): Promise<string> {
  const underWay = join(tree.admin, "merging");
  const before = await readFile(underWay, "utf8").catch(() => "");
  if (before) await checkOut(tree, before);
  await withGit(tree.scratch, (git) => requireCommits(git, commit));
  const head = await commitEdits(tree, "Keep the work done before a merge");
  await writeFile(underWay, head);
  const { ok, bytes, complaint } = await withGit(tree.scratch, () =>
    tree.git.ask(["merge", "--quiet", "--no-edit", commit]),
  );
  if (!ok) {
    await checkOut(tree, head);
    throw new Refusal(409, `${commit} cannot be merged: ${`${bytes}${complaint}`.trim().slice(0, 2_000)}`);
  }
  await remove(underWay);
  return headOf(tree);
}
