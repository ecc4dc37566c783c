import { join } from "node:path";
import type { Branch, ChangedFile, Diff } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import { fetchLive, gitDirOf, requireCommits, type Scratch, withGit } from "./clone.ts";
import { shellWord } from "./commands.ts";
import { remove } from "./disk.ts";
import { type Git, itemsOf } from "./git.ts";
import { roleIn } from "./roles.ts";

const MAX_DIFF_BYTES = 200_000;
const MAX_FILES = 5_000;
const PLAINLY = ["--no-renames", "--no-ext-diff", "--no-textconv"];

const CHANGES: Record<string, ChangedFile["change"]> = { A: "added", D: "deleted" };

export const diffOf = (scratch: Scratch, from: string, to: string): Promise<Diff> =>
  withGit(scratch, async (git) => {
    await requireCommits(git, from, to);
    const statuses = itemsOf(await git.run(["diff", ...PLAINLY, "-z", "--name-status", from, to]));
    const counts = itemsOf(await git.run(["diff", ...PLAINLY, "-z", "--numstat", from, to]));
    // A list that was cut could leave out the test that was deleted.
    if (counts.length > MAX_FILES) throw new Refusal(413, `More than ${MAX_FILES} files were changed.`);
    const roleOf = roleIn(scratch.entry);
    const files = counts.map((line, index): ChangedFile => {
      const [status = "", path = ""] = statuses.slice(index * 2, index * 2 + 2);
      const change = CHANGES[status] ?? "modified";
      // Git counts no lines of a binary file. It counts as one, or a NUL would hide what a test has lost.
      const whole = [Number(change !== "deleted"), Number(change !== "added")];
      const [added = 0, removed = 0] = line.startsWith("-") ? whole : line.split("\t", 2).map(Number);
      return { path, change, added, removed, role: roleOf(path) };
    });
    const { bytes, cut } = await git.ask(["diff", ...PLAINLY, from, to], { cut_at: MAX_DIFF_BYTES });
    return { files, text: bytes.toString(), cut };
  });

export const publish = (scratch: Scratch, name: string, commit: string): Promise<Branch> =>
  withGit(scratch, async (git) => {
    const ref = `refs/heads/${name}`;
    if (!/^\w[\w./-]{0,199}$/.test(name) || name === "HEAD" || !(await git.ask(["check-ref-format", ref])).ok) {
      throw new Refusal(422, `${JSON.stringify(name)} cannot be the name of a branch.`);
    }
    await requireCommits(git, commit);
    await git.run(["update-ref", ref, commit]);
    const fetch = `git fetch ${shellWord(gitDirOf(scratch.folder))} ${ref}:${ref}`;
    return { name, commit, fetch_commands: [fetch, `git diff HEAD...${name} --`] };
  });

/** What each patch changes, whatever its place in the file and the lines around it. */
async function patchIds(git: Git, args: string[], paths: string[] = []): Promise<string[]> {
  const { bytes } = await git.ask([...args, ...PLAINLY, "--patch", "--unified=0", "--", ...paths]);
  const lines = await git.run(["patch-id", "--stable"], { input: bytes });
  return lines.split("\n").flatMap((line) => line.split(" ")[0] || []);
}

async function holdsChange(git: Git, index: string, live: string, base: string, commit: string): Promise<boolean> {
  const env = { GIT_INDEX_FILE: index };
  const { bytes } = await git.ask(["diff", ...PLAINLY, "--binary", base, commit]);
  await git.run(["read-tree", live], { env });
  const { ok } = await git.ask(["apply", "--cached", "--reverse", "--check"], { input: bytes, env });
  await remove(index);
  return ok;
}

export const isMerged = (scratch: Scratch, commit: string): Promise<boolean> =>
  withGit(scratch, async (git) => {
    const { base } = scratch.record;
    await requireCommits(git, commit);
    const paths = itemsOf(await git.run(["diff", ...PLAINLY, "-z", "--name-only", base, commit]));
    if (paths.length === 0) return false;
    const live = await fetchLive(git, scratch.entry.path, "HEAD", "refs/clone/live");
    if ((await git.ask(["merge-base", "--is-ancestor", commit, live])).ok) return true;
    if (live === base) return false;
    if (await holdsChange(git, join(scratch.folder, "live-index"), live, base, commit)) return true;
    // The same lines may have been changed again since the squash or the rebase.
    const log = ["log", "--no-merges", "--format=commit %H"];
    const theirs = new Set(await patchIds(git, [...log, `${base}..${live}`], paths));
    const squashed = await patchIds(git, ["diff", base, commit]);
    const rebased = await patchIds(git, [...log, `${base}..${commit}`], paths);
    return [squashed, rebased].some((ids) => ids.length > 0 && ids.every((id) => theirs.has(id)));
  });
