import { expect, test } from "vitest";
import { bugIdOf } from "../../../../src/shared/agents/suzuki/escalation/identity.ts";
import { route } from "../../../../src/shared/agents/suzuki/escalation/route.ts";

const outcomeOf = (bug_description: string, more = {}) =>
  route({
    run_id: null,
    bug_id: null,
    repo_path: "/srv/books",
    bug_description,
    metadata: {},
    outcome: null,
    problem: null,
    ...more,
  }).outcome;

test.each([
  ["C", "The importer raises KeyError: 'memo' on a statement with no memo column."],
  ["C", "With no memo the importer crashes."],
  ["C", "The script exits with code 2 on an empty file."],
  ["C", "test_totals fails since Tuesday."],
  ["C", "The date parsing logic is duplicated in three importers."],
  ["C", "The vendor list is hard-coded, so the category is wrong."],
  ["C", "The reader is tightly coupled to the database."],
  ["C", "The fix touches several unrelated components."],
  ["C", "The router assumes one page, which blocks a new document type."],
  ["C", "The matcher cannot be tested alone."],
  ["C", "The model refused, and the caller then died of TypeError: 'NoneType' is not subscriptable."],
  ["C", "sum_rows() drops the last row."],
  ["B", "The model misread the total as 18.00."],
  ["B", "The receipt was categorised as Travel, not Supplies. No crash or traceback."],
  ["B", "It did not crash; the vendor is wrong. No code change is needed."],
  ["B", "The run crashed because the model refused to read the picture."],
  ["B", "RuntimeError: I can't help with that."],
  ["B", "The receipt was posted as a duplicate."],
  ["B", "Something seems off."],
  ["B", 'Mazda read the vendor "Crash Repairs" as "Cash Repairs".'],
  ["B", "The day and month are swapped; with the exception of that, it is right."],
  ["B", "Mazda throws away the tip."],
  ["B", "The vendor code was duplicated in the description."],
  ["B", "The verify command failed because the model misread the total."],
  ["B", "The categories are hard-coded in the system prompt."],
  ["B", "Mazda skipped the check_duplicates() call."],
  ["B", "It might be a code bug, but more likely the model misread the date."],
  ["C", "The same currency parsing is in both readers."],
  ["C", "There is no way to test the poster without a database."],
  ["C", "Adding invoices as a document type is impossible."],
  ["C", "The importer hangs on an empty file."],
  ["C", "The connection was refused and the agent's tool gave a traceback."],
  ["C", "Mazda imported a declined payment and it raised ValueError."],
  ["A", "The run succeeded with no errors."],
])("outcome %s: %s", (outcome, description) => {
  expect(outcomeOf(description)).toBe(outcome);
});

test("a failing command makes it C, unless it is plainly a misreading", () => {
  const metadata = { failing_command: "pytest" };
  const said = ["Refunds are added to the sum.", "The parser misreads commas.", "The model misread the total."];
  expect(said.map((text) => outcomeOf(text, { metadata }))).toEqual(["C", "C", "B"]);
});

test("the outcome that a block gives itself holds, unless its own words raise a doubt", () => {
  expect([
    outcomeOf("Refunds are added to the sum.", { outcome: "C" }),
    outcomeOf("The model misread the total.", { outcome: "C" }),
    outcomeOf("It crashed.", { outcome: "B" }),
    outcomeOf("It crashed.", { outcome: "A" }),
  ]).toEqual(["C", "B", "B", "B"]);
});

test("one error on one value is one defect in any wording, unless it is of something else", async () => {
  const idOf = (text: string) => bugIdOf(null, text, null);
  const first = "The importer raises KeyError: 'memo' on a statement with no memo column.";
  for (const again of [
    "Statements that lack a memo column crash the importer with KeyError: 'memo'.",
    'Seen again: importer still fails with `KeyError("memo")` when the statement is missing its memo column',
  ]) {
    expect(await idOf(again)).toBe(await idOf(first));
  }
  const changes = [
    ["importer", "exporter"],
    ["no memo", "a memo"],
    ["'memo'", "'column'"],
    ["Key", "Value"],
  ] as const;
  for (const [from, to] of changes) expect(await idOf(first.replace(from, to))).not.toBe(await idOf(first));
});

test("a derived bug_id ignores what changes between sightings, and nothing else", async () => {
  const idOf = (text: string) => bugIdOf(null, text, null);
  const said = (run: string, time: string, line: number) =>
    `Run ${run} at ${time}: File "a.py", line ${line}: KeyError: 'memo'`;
  const first = said("run_5b1f0c77d2a94e10", "2026-03-14T09:00:00Z", 3);
  expect(await idOf(`${said("r-18", "2026-04-01 17:45:12", 9).toUpperCase().replaceAll(" ", " \n ")}.`)).toBe(
    await idOf(first),
  );
  const others = [
    first,
    first.replace("memo", "date"),
    first.replace("a.py", "b.py"),
    "HTTP 500",
    "HTTP 502",
    "メモ",
    "日付",
  ];
  expect(new Set(await Promise.all(others.map(idOf))).size).toBe(others.length);
  expect(await bugIdOf("../x; rm", "", null)).toMatch(/^x-rm-[\da-f]{10}$/);
});
