import { join, posix } from "node:path";
import type { Branch, ChangedFile, Diff } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import { fetchLive, gitDirOf, requireCommits, type Scratch, withGit } from "./clone.ts";
import { shellWord } from "./commands.ts";
import type { Entry } from "./config.ts";
import { remove } from "./disk.ts";
import { type Git, itemsOf } from "./git.ts";

const TESTS = [
  "**/{test,tests,Test,Tests,spec,specs,__tests__,__mocks__,__snapshots__,testdata,fixtures,e2e,*.Tests}/**",
  "{test,tests}.*",
  "test[_-]*",
  "*[._-]{test,tests,spec,unittest}.*",
  "*{Test,Tests,Spec}.*",
  "*.{feature,bats,snap,golden,t}",
];

const HARNESS = [
  "{conftest,setup,noxfile,sitecustomize,usercustomize,pytest,unittest}.py",
  "{pytest.ini,.pytest.ini,pytest.toml,tox.ini,setup.cfg,pyproject.toml,requirements*.txt,*.pth}",
  "{package.json,package-lock.json,yarn.lock,pnpm-lock.yaml,.npmrc,deno.json,bunfig.toml,tsconfig*.json}",
  "{jest,vitest,vite,playwright,karma,ava,babel,cypress}.{config,conf,setup,workspace}.*",
  "{.mocharc*,.babelrc*,setupTests.*}",
  "{Makefile,makefile,GNUmakefile,*.mk,justfile,CMakeLists.txt,meson.build}",
  "{go.mod,go.work,Cargo.toml,build.rs,pom.xml,*.gradle,*.gradle.kts,gradlew,mvnw,*.csproj,*.sln}",
  "{Gemfile,Rakefile,.rspec,spec_helper.rb,rails_helper.rb,test_helper.*,phpunit.xml*,composer.json,mix.exs}",
  "{.gitattributes,.gitignore,.gitmodules,.gitlab-ci.yml}",
  "{.github,.ci,.circleci,.cargo}/**",
];

/** A wildcard passes over a name that begins with a dot, and `tests/.data` is a test's as much as `tests/data`. */
const undotted = (text: string): string => text.replace(/(^|[/{,])\./g, "$1·");

/** As in .gitignore, a pattern with no slash is for a file's name, and one that ends in a slash is for a folder. */
const matches = (path: string, patterns: string[]): boolean =>
  patterns.some((pattern) => {
    const glob = pattern.replace(/\/$/, "/**").replace(/^\.?\//, "");
    return posix.matchesGlob(undotted(pattern.includes("/") ? path : posix.basename(path)), undotted(glob));
  });

const namedBy = (command: string | null | undefined): string[] =>
  command?.split(/[\s"'=;&|<>()]+/).map((word) => posix.normalize(word)) ?? [];

export function roleIn(entry: Entry): (path: string) => ChangedFile["role"] {
  // The program that reads the document is what a fix is for, even where another command runs it too.
  const readers = namedBy(entry.reprocess_command);
  const others = [entry.setup_command, ...entry.commands].flatMap(namedBy).filter((path) => !readers.includes(path));
  const named = new Set([...namedBy(entry.test_command), ...others]);
  return (path) => {
    if (named.has(path) || matches(path, [...HARNESS, ...entry.harness_patterns])) return "harness";
    return matches(path, [...TESTS, ...entry.test_patterns]) ? "test" : "source";
  };
}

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
