import { expect, test } from "vitest";
import type { ChangedFile, CommandRun } from "../../../../src/shared/agents/suzuki/contracts/workshop.ts";
import { type Facts, proofOf } from "../../../../src/shared/agents/suzuki/hunt/proof.ts";

const [FAILING, PATCHED] = ["a".repeat(40), "b".repeat(40)];
const COMMAND = "pytest tests/test_memo.py";

const run = (commit: string, exit_code: number | null, command = COMMAND): CommandRun => ({
  command,
  commit,
  exit_code,
  stopped: exit_code === null ? "It ran out of time." : null,
  output: "",
  duration_ms: 1,
  confined: false,
});

const file = (path: string, change: ChangedFile["change"], role: ChangedFile["role"]): ChangedFile => ({
  path,
  change,
  role,
  added: 1,
  removed: 0,
});

const FIX = file("importer.py", "modified", "source");
const patching = (...files: ChangedFile[]) => ({ patch: { commit: PATCHED, files } });
const reproducing = (...files: ChangedFile[]) => ({ reproduction: { commit: FAILING, files } });

const SOUND: Facts = {
  ...reproducing(),
  ...patching(FIX),
  before: run(FAILING, 1),
  after: run(PATCHED, 0),
  suite: run(PATCHED, 0, "pytest"),
  document: run(PATCHED, 0, "python reprocess.py"),
  no_document: null,
};

const broken = (change: Partial<Facts>) =>
  proofOf({ ...SOUND, ...change }).flatMap(({ name, holds }) => (holds ? [] : name));

test("new tests, from the reproducer or the patch, leave a proof whole", () => {
  const added = reproducing(file("tests/test_memo.py", "added", "test"));
  expect(broken({ ...added, ...patching(FIX, file("tests/test_more.py", "added", "test")) })).toEqual([]);
});

test.each([
  ["passes", { before: run(FAILING, 0) }],
  ["times out", { before: run(FAILING, null) }],
  ["lacks its program", { before: run(FAILING, 127) }],
  ["failed at another commit", { before: run(PATCHED, 1) }],
  ["fails once source is changed", reproducing(FIX)],
  ["fails once a test is edited", reproducing(file("tests/test_memo.py", "modified", "test"))],
  ["fails once a harness is added", reproducing(file("conftest.py", "added", "harness"))],
])("a command that %s is no reproduction", (_, change) => {
  expect(broken(change)).toEqual(["fails_before"]);
});

test.each([
  ["deletes a test", [FIX, file("tests/test_other.py", "deleted", "test")]],
  ["only adds a line to a test, as a skip does", [FIX, file("tests/test_memo.py", "modified", "test")]],
  ["adds a harness file", [FIX, file("conftest.py", "added", "harness")]],
  ["supplies the test whose absence was the failure", [FIX, file("tests/test_memo.py", "added", "test")]],
  ["changes no source", [file("tests/test_more.py", "added", "test")]],
  ["changes nothing", []],
])("a patch that %s proves nothing", (_, files) => {
  expect(broken(patching(...files))).toEqual(["tests_intact"]);
});

test("only the same command, run to its end on the patch itself, passes after", () => {
  for (const after of [run(PATCHED, 0, "pytest tests/test_other.py"), run(FAILING, 0), run(PATCHED, null), null]) {
    expect(broken({ after })).toEqual(["passes_after"]);
  }
});

test("the suite and the document must each pass", () => {
  expect(broken({ suite: run(PATCHED, 1, "pytest") })).toEqual(["suite_passes"]);
  expect(broken({ document: run(PATCHED, 1, "python reprocess.py") })).toEqual(["document_reprocessed"]);
  expect(broken({ document: null, no_document: "There is none." })).toEqual(["document_reprocessed"]);
});
