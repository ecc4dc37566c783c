import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { startExecutor } from "../../../src/executor/server.ts";
import { invocationOf } from "../../../src/executor/workshop/commands.ts";
import { workshopSettings } from "../../../src/executor/workshop/config.ts";
import { roleIn } from "../../../src/executor/workshop/history.ts";
import { findBubblewrap } from "../../../src/executor/workshop/sandbox.ts";
import { makeRepository } from "../../support/repositories.ts";
import { HAS_BUBBLEWRAP, startWorkshop } from "../../support/workshop.ts";

const live = makeRepository();
afterAll(live.close);

function saved(text: string) {
  writeFileSync(live.variables.MAZDA_REPOSITORIES, text);
  return live.variables;
}
const configured = (entry: object) => saved(JSON.stringify({ repositories: [{ ...live.entry, ...entry }] }));
const entryWith = (entry: object) => workshopSettings(configured(entry)).repositories[0];

test.for([
  [{ path: "absent" }, "repositories[0].path: there is no folder"],
  [{ test_command: undefined }, "repositories[0].test_command: expected a command"],
  [{ reprocess_command: "sh reprocess.sh" }, "it must hold {document}"],
  [{ test_comand: "pytest" }, "test_comand"],
  [{ limits: { seconds: 0 } }, "repositories[0].limits.seconds"],
] as const)("the executor does not start with %j, and says why", async ([entry, cause]) => {
  await expect(startExecutor({ port: 0, token: "token", variables: configured(entry) })).rejects.toThrow(cause);
});

test("the file may have a byte order mark and relative paths, and must be JSON", () => {
  const text = '\ufeff{"repositories": [{"path": "books/", "test_command": "make test"}]}\r\n';
  expect(workshopSettings(saved(text)).repositories[0].path).toBe(live.path);
  expect(() => workshopSettings(saved("path: books"))).toThrow(/^MAZDA_REPOSITORIES .* it is not JSON/);
});

test("a configured command takes plain paths and names of tests, with no shell, and nothing else", () => {
  const entry = entryWith({ test_command: "python -m pytest", commands: ["go test", "cd api && make"] });
  for (const command of ["python -m pytest tests/test_a.py::Import::test_é", " go  test ./... "]) {
    expect(invocationOf(entry, command)?.argv).toEqual(["/usr/bin/env", ...command.trim().split(/ +/)]);
  }
  expect(invocationOf(entry, "cd api && make")).not.toBeNull();
  const added = [
    "-x",
    "a;b",
    "a|b",
    "$(a)",
    "`a`",
    "a\nb",
    "> a",
    "*",
    "'a'",
    "A=b",
    "@a",
    "/a",
    "~/a",
    "../a",
    "a/../..",
    ".GIT/a",
    "file:/a",
    "a:..",
  ];
  const refused = [...added.map((text) => `go test ${text}`), "go testing", "go", "", "cd api && make all"];
  expect(refused.filter((command) => invocationOf(entry, command))).toEqual([]);
});

test("the program that reads the document is source, unless the test command or a pattern names it", () => {
  const reprocess_command = "sh env.sh python ./importer.py check.py {document}";
  const commands = ["python importer.py", "sh smoke.sh"];
  const entry = entryWith({
    test_command: "sh env.sh pytest",
    reprocess_command,
    commands,
    harness_patterns: ["check.py"],
  });
  const roles = ["importer.py", "env.sh", "check.py", "smoke.sh"].map(roleIn(entry));
  expect(roles).toEqual(["source", "harness", "harness", "harness"]);
});

test("tests and harness are known in common languages, and by the operator's patterns", () => {
  const roleOf = roleIn(
    entryWith({ test_command: "./ci/go.sh", test_patterns: ["checks/"], harness_patterns: ["*.cfg"] }),
  );
  const roles = {
    source: ["src/importer.py", "src/latest.py", "src/Contest.java", "README.md"],
    test: ["test_a.py", "a/b_test.go", "src/a.test.tsx", "src/ImportTest.java", "tests/.data/a", "checks/a/b"],
    harness: [
      "tests/conftest.py",
      "package.json",
      "vitest.config.ts",
      ".mocharc.yml",
      ".ci/run",
      "ci/go.sh",
      "a/b.cfg",
    ],
  };
  for (const [role, paths] of Object.entries(roles)) expect(paths.filter((path) => roleOf(path) !== role)).toEqual([]);
});

test("what is missing is named before anything is cloned", async () => {
  const entry = { test_command: ".venv/bin/pytest", commands: ["no-such-linter src"] };
  const { live, workshop, open } = await startWorkshop({ entry });
  const problems = async () => (await workshop.state()).repositories[0].problems.join(" ");
  expect(await problems()).toMatch(/pytest is not committed.*no-such-linter was not found/);
  await expect(open()).rejects.toThrow("no-such-linter was not found");
  rmSync(join(live.path, ".git"), { recursive: true });
  expect(await problems()).toContain("not the root of a git checkout");
  live.git("init");
  expect(await problems()).toContain("no commit yet");
});

test("a set-up that fails is reported with its output", async () => {
  const { open } = await startWorkshop({ entry: { setup_command: "echo No such package; exit 1" } });
  await expect(open()).rejects.toThrow(/The set-up .* failed.*\nNo such package/);
});

function breakBubblewrap() {
  const bin = mkdtempSync(join(live.folder, "bin-"));
  symlinkSync("/bin/false", join(bin, "bwrap"));
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
}

test.for([{ bubblewrap: undefined }, { bubblewrap: "auto" }])(
  "with %j and no working sandbox nothing is run, and it says why",
  async (settings) => {
    breakBubblewrap();
    const { workshop, open, clone } = await startWorkshop({ entry: { setup_command: "true" } }, settings);
    const problems = [expect.stringMatching(/only in a sandbox.*bubblewrap/)];
    expect(await workshop.state()).toMatchObject({ confined: false, repositories: [{ problems }] });
    await expect(open()).rejects.toThrow("only in a sandbox");
    expect(existsSync(clone)).toBe(false);
  },
);

test.skipIf(!HAS_BUBBLEWRAP)("a hunt that loses its sandbox waits, and runs nothing", async () => {
  const { live, open, restart, script, trial } = await startWorkshop();
  await open();
  breakBubblewrap();
  await restart();
  const mark = join(live.folder, "ran");
  const waits = { name: "Outage", retry_after_seconds: null, message: expect.stringContaining("only in a sandbox") };
  await expect(script(`touch '${mark}'`)).rejects.toMatchObject(waits);
  await expect(trial("suite")).rejects.toMatchObject(waits);
  expect(existsSync(mark)).toBe(false);
});

test("a host without bubblewrap is told what to install, and a Mac where to run", async () => {
  vi.stubEnv("PATH", live.folder);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("linux");
  onTestFinished(() => platform.mockRestore());
  expect((await findBubblewrap()).fault).toContain("apt install bubblewrap");
  platform.mockReturnValue("darwin");
  expect((await findBubblewrap()).fault).toContain("Linux virtual machine");
});

test("the example in the manual is a valid configuration", () => {
  const example = /```json\n(.*?)```/s.exec(readFileSync("docs/guide/suzuki.md", "utf8"))?.[1] ?? "";
  expect(workshopSettings(saved(example.replace(/\/srv\/\w+/g, live.path))).repositories).toHaveLength(1);
});
