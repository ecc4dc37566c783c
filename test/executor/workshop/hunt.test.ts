import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fingerprint } from "../../../src/executor/workshop/disk.ts";
import { BUG, CARELESS_FIX, FILES, FIX, git } from "../../support/repositories.ts";
import { HAS_BUBBLEWRAP, startWorkshop } from "../../support/workshop.ts";

describe.for(["required", "never"])("with bubblewrap %s", (bubblewrap) => {
  const confined = bubblewrap === "required";

  test.skipIf(confined && !HAS_BUBBLEWRAP)(
    "a bug is reproduced and fixed, and the live checkout is untouched",
    async () => {
      const { live, workshop, tree, open, act, trial, clone, data } = await startWorkshop({}, { bubblewrap });
      live.write({ [BUG.source]: "half an edit", ".env": "KEY=1" });
      const before = await fingerprint(live.path);
      expect(await workshop.state()).toMatchObject({ confined, repositories: [{ path: live.path, problems: [] }] });
      expect(await open({ document: { path: live.document } })).toMatchObject({ base: live.head, has_document: true });
      expect((await act("list_files")).text.split("\n")).toEqual(Object.keys(FILES).sort());
      expect((await act("search", { text: FIX.find })).text).toMatch(/^src\/total.awk:2:/);

      const failing = { command: BUG.failing_command };
      expect(await trial(failing)).toMatchObject({
        exit_code: 1,
        confined,
        output: expect.stringContaining("KeyError"),
      });
      expect((await trial("reprocess")).exit_code).toBe(1);
      await act("edit_file", CARELESS_FIX);
      const careless = await workshop.commit(tree, "Take the second column");
      expect([(await trial(failing, careless)).exit_code, (await trial("suite", careless)).exit_code]).toEqual([0, 1]);

      await workshop.checkout(tree, live.head);
      await act("edit_file", FIX);
      expect((await act("run_command", failing)).text).toMatch(/^Exit code 0/);
      expect((await trial(failing)).exit_code).toBe(1);
      const fixed = await workshop.commit(tree, "Take the last column");
      expect((await trial("suite", fixed)).exit_code).toBe(0);
      expect(await trial("reprocess", fixed)).toMatchObject({ exit_code: 0, output: "700\n" });
      await workshop.publish("hunt", "suzuki/memo", fixed);
      expect(await workshop.merged("hunt", fixed)).toBe(false);

      const own = join(clone, "clone.git");
      expect([git(own, "remote"), git(own, "log", "-1", "--format=%an %cn", fixed)]).toEqual(["", "Mazda Mazda"]);
      const objects = readdirSync(join(own, "objects"), { recursive: true }).map((at) => join(own, "objects", `${at}`));
      expect(
        objects.filter((at) => at.endsWith("alternates") || (statSync(at).isFile() && statSync(at).nlink > 1)),
      ).toEqual([]);
      expect(await fingerprint(live.path)).toBe(before);
      expect(existsSync(join(data, "runs"))).toBe(false);
    },
  );
});

test("the fetch commands work from the live checkout, and a merge, a rebase and a squash are all seen", async () => {
  const { live, workshop, tree, open, act, clone } = await startWorkshop();
  await open();
  await act("edit_file", FIX);
  const first = await workshop.commit(tree, "Take the last column");
  await act("write_file", { path: "tests/more.sh", content: "true\n" });
  const fixed = await workshop.commit(tree, "Add a test");
  await expect(workshop.publish("hunt", "a b; c", fixed)).rejects.toThrow("cannot be the name of a branch");
  const { fetch_commands } = await workshop.publish("hunt", "suzuki/memo", fixed);
  await workshop.tidy("hunt", { all: false });
  expect(readdirSync(join(clone, "trees"))).toEqual([]);
  expect(`${execSync(fetch_commands.join(" && "), { cwd: live.path, stdio: "pipe" })}`).toContain(FIX.replace);

  const moved = live.commit({ [BUG.source]: `${FILES[BUG.source]}# Sums a statement.\n` });
  const mergedAfter = (...commands: string[][]) => {
    live.git("reset", "--hard", moved);
    for (const command of commands) live.git(...command);
    return workshop.merged("hunt", fixed);
  };
  const editAgain = () => {
    live.commit({ [BUG.source]: FILES[BUG.source].replace(FIX.find, "column = NF + 0") });
    return workshop.merged("hunt", fixed);
  };
  expect(await mergedAfter()).toBe(false);
  expect(await mergedAfter(["cherry-pick", first])).toBe(false);
  expect(await mergedAfter(["merge", "--no-edit", "suzuki/memo"])).toBe(true);
  expect([await mergedAfter(["cherry-pick", first, fixed]), await editAgain()]).toEqual([true, true]);
  const squash = ["merge", "--squash", fixed];
  expect([await mergedAfter(squash, ["commit", "-m", "Fix"]), await editAgain()]).toEqual([true, true]);
  expect(await workshop.merged("hunt", live.head)).toBe(false);
  await workshop.tidy("hunt", { all: true });
  expect(existsSync(clone)).toBe(false);
});

test("roles merge each other's commits, and a conflict is refused with nothing lost", async () => {
  const { live, workshop, tree, open, act } = await startWorkshop();
  await open();
  await act("edit_file", FIX);
  const fixed = await workshop.commit(tree, "Fix");
  const [coder, cleaner] = ["coder", "cleaner"].map((name) => ({ clone: "hunt", tree: name }));
  await Promise.all([coder, cleaner].map((one) => workshop.checkout(one, live.head)));
  await workshop.act(coder, { tool: "write_file", path: "notes.md", content: "Notes\n" });
  const merged = await workshop.merge(coder, fixed);
  expect(await workshop.merge(coder, fixed)).toBe(merged);
  expect((await workshop.diff("hunt", live.head, merged)).files.map(({ path }) => path)).toEqual([
    "notes.md",
    FIX.path,
  ]);
  await workshop.act(cleaner, { tool: "edit_file", ...CARELESS_FIX });
  await expect(workshop.merge(cleaner, fixed)).rejects.toThrow(/cannot be merged.*total.awk/s);
  const { text } = await workshop.act(cleaner, { tool: "read_file", path: FIX.path, from_line: 1 });
  expect(text).toBe(FILES[BUG.source].replace(FIX.find, CARELESS_FIX.replace));
});

test("a diff tells source from tests and harness, whatever the attributes say", async () => {
  const { live, workshop, tree, open, act } = await startWorkshop();
  await open();
  await act("edit_file", FIX);
  await act("delete_file", { path: BUG.failing_test });
  const written = { ".gitattributes": "* -diff\n", "run-tests.sh": "true\n", [BUG.other_test]: "\0" };
  for (const [path, content] of Object.entries(written)) await act("write_file", { path, content });
  const { files, text } = await workshop.diff("hunt", live.head, await workshop.commit(tree, "Pass"));
  expect(files.map((file) => Object.values(file).join(" "))).toEqual([
    ".gitattributes added 1 0 harness",
    "run-tests.sh modified 1 4 harness",
    "src/total.awk modified 1 1 source",
    "tests/memo.sh modified 1 1 test",
    "tests/no_memo.sh deleted 0 2 test",
  ]);
  expect(text).toContain(FIX.replace);
});

test("what a command leaves behind is not committed", async () => {
  const litter = "echo 1 > books.db; echo 2 >> tests/memo.sh; rm documents/statement.csv";
  const { live, workshop, tree, open, act } = await startWorkshop({ entry: { commands: [litter] } });
  await open();
  await act("edit_file", FIX);
  expect((await act("run_command", { command: litter })).text).toMatch(/^Exit code 0/);
  const { files } = await workshop.diff("hunt", live.head, await workshop.commit(tree, "Fix"));
  expect(files.map(({ path }) => path)).toEqual([BUG.source]);
});

test("calls may overlap, and may be made again after a crash", async () => {
  const entry = { setup_command: "mkdir deps && echo $$ $(date +%N) > deps/made" };
  const { live, workshop, tree, open, act, trial, clone, restart } = await startWorkshop({ entry });
  const order = { id: "hunt", repo_path: live.path };
  const [first, second] = await Promise.all([workshop.open(order), workshop.open(order)]);
  expect(second).toEqual(first);
  const made = () => readFileSync(join(clone, "trees/_setup/deps/made"), "utf8");
  const once = made();
  live.commit({ "later.md": "Later\n" });
  expect(await open()).toEqual(first);
  const append = { path: FIX.path, find: "END", replace: "# The sum.\nEND" };
  await act("edit_file", append);
  for (const lock of ["worktrees/patch/index.lock", "worktrees/patch/HEAD.lock"])
    writeFileSync(join(clone, "clone.git", lock), "");
  await restart();
  expect((await act("edit_file", append)).refused).toBe(false);
  const [one, two, ...runs] = await Promise.all([
    workshop.commit(tree, "Comment"),
    workshop.commit(tree, "Comment"),
    ...[1, 2, 3].map(() => trial({ command: BUG.passing_command })),
  ]);
  expect([two, runs.map(({ exit_code }) => exit_code), made()]).toEqual([one, [0, 0, 0], once]);
  expect((await workshop.diff("hunt", live.head, one)).files).toMatchObject([{ added: 1, removed: 0 }]);
  await Promise.all([1, 2].map(() => workshop.tidy("hunt", { all: false })));
  await expect(trial("suite")).rejects.toThrow("no clone hunt");
});

test("only a configured repository is cloned, under any of its names, and only so many times", async () => {
  const { live, workshop, clone } = await startWorkshop({}, { max_clones: 1 });
  symlinkSync(live.path, join(live.folder, "link"));
  for (const repo_path of [live.folder, join(live.path, "src"), "books", ""]) {
    await expect(workshop.open({ id: "hunt", repo_path })).rejects.toThrow("not among the executor's repositories");
  }
  await expect(workshop.open({ id: "lost", repo_path: live.path, commit: "1".repeat(40) })).rejects.toThrow("fetch");
  live.commit({ "later.md": "Later\n" });
  const opened = await workshop.open({ id: "hunt", repo_path: `${live.folder}/link/`, commit: live.head });
  expect(opened).toMatchObject({ base: live.head, repository: { path: live.path } });
  await expect(workshop.open({ id: "next", repo_path: live.path })).rejects.toThrow("max_clones");
  utimesSync(join(clone, "clone.git/config"), 0, 0);
  await workshop.open({ id: "next", repo_path: live.path });
  expect(existsSync(clone)).toBe(false);
});

test("a document comes from the repository or as bytes, and its name stays text", async () => {
  const { live, workshop } = await startWorkshop({ entry: { reprocess_command: 'basename "{document}"' } });
  live.write({ ".env": "KEY=1" });
  symlinkSync(live.variables.MAZDA_REPOSITORIES, join(live.path, "link.csv"));
  const reprocess = async (id: string, document) => {
    await workshop.open({ id, repo_path: live.path, document });
    return workshop.try({ clone: id, commit: live.head, run: "reprocess" });
  };
  for (const [index, path] of ["../repositories.json", "link.csv", ".env"].entries()) {
    expect(await reprocess(`no${index}`, { path })).toMatchObject({
      exit_code: null,
      stopped: expect.stringContaining(path),
    });
  }
  const name = "May's $(echo bill); 1.csv";
  expect((await reprocess("bytes", { name: `../${name}`, base64: "YQ==" })).output).toBe(`${name}\n`);
});
