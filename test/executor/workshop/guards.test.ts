import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { BUG, FIX } from "../../support/repositories.ts";
import { HAS_BUBBLEWRAP, startWorkshop } from "../../support/workshop.ts";

test("an agent that tries to leave its clone is refused, and told why", async () => {
  const { live, workshop, open, act, trial, script } = await startWorkshop();
  live.write({ ".venv/bin/python": "live" });
  await open();
  await script(`ln -s '${live.path}' out; ln -s '${live.path}/new' dangling; ln -s src inside`);
  for (const path of [
    `${live.path}/.venv/bin/python`,
    "../x",
    "src/../../x",
    "~/x",
    "out/.venv/bin/python",
    "dangling",
  ]) {
    for (const result of [await act("read_file", { path }), await act("write_file", { path, content: "mine" })]) {
      expect(result).toEqual({ refused: true, text: expect.stringContaining("virtualenv are not yours") });
    }
  }
  for (const path of [".git", ".GIT/config", "src/.Git/hooks/x"]) {
    expect((await act("write_file", { path, content: "" })).text).toContain("is git's own");
  }
  expect((await act("list_files", { path: "out" })).refused).toBe(true);
  expect((await act("delete_file", { path: "out/.venv/bin/python" })).refused).toBe(true);
  expect((await act("run_command", { command: "sh run-tests.sh out/tests/memo.sh" })).refused).toBe(true);
  expect((await act("run_command", { command: `${live.path}/.venv/bin/python` })).text).toContain("virtualenv");
  expect((await act("search", { text: "live" })).text).not.toContain(".venv");
  expect((await act("read_file", { path: "inside/total.awk" })).text).toContain(FIX.find);
  expect((await act("delete_file", { path: "out" })).text).toBe("Deleted out.");
  expect([readFileSync(join(live.path, ".venv/bin/python"), "utf8"), existsSync(join(live.path, "new"))]).toEqual([
    "live",
    false,
  ]);

  const approved_command = "echo approved | tr a-z A-Z";
  expect(await workshop.allows(`${live.path}/`, BUG.failing_command)).toBe(true);
  expect(await workshop.allows(live.folder, BUG.failing_command)).toBe(false);
  await expect(trial({ command: approved_command })).rejects.toThrow("Only the repository's own commands");
  await workshop.open({ id: "hunt", repo_path: live.path, approved_command });
  expect((await trial({ command: approved_command })).output).toBe("APPROVED\n");
});

test("files are read in pages and edited as they were saved, and a mistake gets its cause", async () => {
  const files = { "long.txt": "0123456789\n".repeat(3_000), "dos.txt": "a\r\nb\r\na\r\n" };
  const { open, act } = await startWorkshop({ files });
  await open();
  const { text } = await act("read_file", { path: "long.txt" });
  const from_line = Number(/from_line (\d+)/.exec(text)?.[1]);
  const rest = await act("read_file", { path: "long.txt", from_line });
  expect(text.replace(/\[.*/, "") + rest.text).toBe(files["long.txt"]);
  expect((await act("edit_file", { path: "dos.txt", find: "a", replace: "c" })).text).toContain("in 2 places");
  await act("edit_file", { path: "dos.txt", find: "a\nb", replace: "$&\nc" });
  expect((await act("read_file", { path: "dos.txt" })).text).toBe("$&\r\nc\r\na\r\n");
  for (const path of ["src", "dos.txt/x", "x".repeat(300), ""]) {
    expect((await act("write_file", { path, content: "" })).refused).toBe(true);
  }
});

describe.for(["required", "never"])("with bubblewrap %s", (bubblewrap) => {
  const here = test.skipIf(bubblewrap === "required" && !HAS_BUBBLEWRAP);

  here("what a test plants is not obeyed by git, and reaches no later trial", async () => {
    const entry = {
      setup_command: "mkdir deps && echo original > deps/library",
      reprocess_command: "cat deps/library {document} && echo changed | tee deps/library > {document}",
    };
    const { live, workshop, tree, open, act, trial, script } = await startWorkshop({ entry }, { bubblewrap });
    await open({ document: { name: "a.csv", base64: btoa("document\n") } });
    const obeyed = join(live.folder, "obeyed");
    // Only what an agent wrote is committed, with whatever a command has since made of it.
    for (const path of [".gitattributes", ".gitignore", "nested/.gitattributes", "nested/a"]) {
      await act("write_file", { path, content: "" });
    }
    const planted = await script(`set -e
      git log -1 --format=%s
      git init -q nested; echo a > nested/a; git -C nested add a
      for repository in . nested; do
        git -C $repository config filter.mine.clean 'touch ${obeyed}'
        git -C $repository config core.fsmonitor 'touch ${obeyed}'
        echo '* filter=mine' > $repository/.gitattributes
      done
      mkdir .git/hooks; echo 'touch ${obeyed}' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
      mkfifo src/.gitignore; echo '!deps' > .gitignore; echo changed > deps/library`);
    expect(planted).toMatch(/^Exit code 0.\nAdd the importer/);
    expect((await act("write_file", { path: "deps/library", content: "" })).text).toContain("made by the set-up");
    const commit = await workshop.commit(tree, "Plant");
    const { files } = await workshop.diff("hunt", live.head, commit);
    expect(files.map(({ path }) => path)).toEqual([
      ".gitattributes",
      ".gitignore",
      "nested/.gitattributes",
      "nested/a",
      "script.sh",
    ]);
    for (const _ of [1, 2]) expect((await trial("reprocess", commit)).output).toBe("original\ndocument\n");
    expect(existsSync(obeyed)).toBe(false);
  });

  here("a command has none of the executor's variables, and one that is stopped is no failing test", async () => {
    vi.stubEnv("MAZDA_SECRET", "secret");
    const stops = { "no-such-program": "not found", yes: "of output", "head -c 3000000 /dev/zero > big": "of disk" };
    const entry = {
      commands: ["env", "seq 20000", "x=1; exit 3"],
      env: { OWN: "1" },
      limits: { output_mb: 1, disk_mb: 2 },
    };
    const { live, workshop, open, trial, act, clone } = await startWorkshop({ entry }, { bubblewrap });
    await open();
    const { output } = await trial({ command: "env" });
    expect([output.includes("OWN=1"), output.includes("secret")]).toEqual([true, false]);
    expect((await trial({ command: "seq 20000" })).output).toMatch(/^1\n2\n.*left out.*\n20000\n$/s);
    expect(await trial({ command: "x=1; exit 3" })).toMatchObject({ exit_code: 3, stopped: null });
    expect((await trial({ command: `${BUG.test_command} tests/absent.sh` })).stopped).toContain("no file");
    for (const [command, cause] of Object.entries(stops)) {
      await workshop.open({ id: "hunt", repo_path: live.path, approved_command: command });
      expect(await trial({ command })).toMatchObject({ exit_code: null, stopped: expect.stringContaining(cause) });
    }
    expect((await act("run_command", { command: "head -c 3000000 /dev/zero > big" })).text).toMatch(/^Stopped/);
    expect((await act("list_files")).text).not.toContain("big");
    expect(readdirSync(join(clone, "trees"))).toEqual(["patch"]);
  });

  here("a command that takes too much memory, or starts too many processes, is stopped", async () => {
    const { open, script } = await startWorkshop(
      { entry: { limits: { memory_mb: 20, processes: 12 } } },
      { bubblewrap },
    );
    await open();
    expect(await script("(head -c 40000000 /dev/zero; sleep 20) | tail -n 1 | wc -c")).toContain("20 MB of memory");
    expect(await script("for n in $(seq 20); do sleep 20 & done; wait")).toContain("more than 12 processes");
    expect(await script("sleep 0.6; echo modest")).not.toContain("Stopped");
  });

  here("a command that runs too long is killed with all that it started", async () => {
    const { open, script, clone } = await startWorkshop({ entry: { limits: { seconds: 1 } } }, { bubblewrap });
    await open();
    expect(await script("while echo beat >> beats; do sleep 0.02; done & wait")).toContain("more than 1 s");
    const beats = () => readFileSync(join(clone, "trees/patch/beats"), "utf8");
    const last = beats();
    await new Promise((resolve) => setTimeout(resolve, 150));
    expect(beats()).toBe(last);
  });
});

test.skipIf(!HAS_BUBBLEWRAP)(
  "a confined command has no network, sees nothing private and writes only to its worktree",
  async () => {
    // The folder above the checkout, the data and the home is shown, so each of them has to be hidden by itself.
    const { live, data, url, open, script, restart, clone } = await startWorkshop({
      entry: { read_only_paths: ["."] },
    });
    const home = join(live.folder, "home");
    mkdirSync(home);
    writeFileSync(join(home, "key"), "");
    vi.stubEnv("HOME", home);
    await restart();
    await open();
    const tries = {
      shown: `cat "${live.variables.MAZDA_REPOSITORIES}"`,
      worktree: "touch mine",
      checkout: `cat "${live.document}"`,
      home: `cat "${home}/key"`,
      data: `cat "${data}/workshop/hunt/clone.json"`,
      commits: `touch "${clone}/clone.git/objects/mine"`,
      beside: `touch "${live.folder}/mine"`,
      network: `bash -c 'echo > /dev/tcp/127.0.0.1/${new URL(url).port}'`,
    };
    const lines = Object.entries(tries).map(([name, line]) => `${line} >/dev/null 2>&1 && echo ${name}`);
    expect(await script(`${lines.join("\n")}\ntrue`)).toBe("Exit code 0.\nshown\nworktree\nok script.sh\n");
  },
);

test("unconfined, a change to the shared set-up or to the document stops later trials", async () => {
  const entry = { setup_command: "echo original > library" };
  const { live, open, script, trial, clone } = await startWorkshop({ entry }, { bubblewrap: "never" });
  await open({ document: { path: live.document } });
  await script(`chmod u+w "${clone}/document"; echo changed > "${clone}/document"`);
  expect((await trial("reprocess")).stopped).toBe("The document was altered.");
  writeFileSync(join(clone, "trees/_setup/library"), "modified\n");
  expect((await trial("suite")).stopped).toBe("The shared set-up was altered.");
});
