import { expect, test } from "vitest";
import { seeded } from "../../../../bench/search/tasks.ts";
import { climb, type Summit } from "../../../../src/shared/loop/propose/climb.ts";
import type { Edit, Plan, Question, Reply } from "../../../../src/shared/loop/propose/questions.ts";

const CASES = Array.from({ length: 12 }, (_, index) => `c${index}`);
const edit = (reason: string, related: string[] = []): Edit => ({ reason, commands: [], related });

function run(passes: (edits: string[], id: string) => boolean, offers: Edit[][], given: Partial<Plan> = {}) {
  const plan = { cases: CASES, critical: [], budget: 300, calls_per_run: 1, ...given };
  const [climbing, replies, left] = [climb(plan), [] as Reply[], [...offers]];
  function answer(question: Question): Reply {
    if (question.kind === "recall") return { calls: 0, results: [], edits: [] };
    if (question.kind === "reflect") return { calls: 1, results: [], edits: left.shift() ?? [] };
    const names = question.edits.map(({ reason }) => reason);
    const results = question.cases.map((id) => ({ case_id: id, run_id: "", score: Number(passes(names, id)) }));
    return { calls: results.length * plan.calls_per_run, results, edits: [] };
  }
  let next = climbing.next();
  while (!next.done) {
    replies.push(answer(next.value));
    next = climbing.next(replies.at(-1) as Reply);
  }
  return { ...next.value, names: next.value.kept.map(({ reason }) => reason), plan, replies };
}

test("two edits that help only together are both kept, though they come a round apart", () => {
  const passes = (edits: string[], id: string) => id !== "c0" || (edits.includes("a") && edits.includes("b"));
  expect(run(passes, [[edit("a")], [edit("b")]]).names).toEqual(["a", "b"]);
});

test("of two edits that do the same, one is kept", () => {
  expect(run((edits, id) => id !== "c0" || edits.length > 0, [[edit("a"), edit("b")]]).names).toEqual(["a"]);
});

test("a wrong rule that overrides the right one makes way for it", () => {
  const passes = (edits: string[], id: string) => id !== "c0" || edits[0] === "right";
  expect(run(passes, [[edit("wrong", ["c0"])], [edit("right", ["c0"])]]).names).toEqual(["right"]);
});

test("a right rule whose first run was unlucky is kept", () => {
  let slips = 1;
  const passes = (edits: string[], id: string) => id !== "c0" || (edits.length > 0 && slips-- <= 0);
  expect(run(passes, [[edit("right", ["c0"])]]).names).toEqual(["right"]);
});

test.each([
  ["mends more than it spoils", ["c0", "c1", "c2"], ["c3"], [], ["wide"]],
  ["spoils more than it mends", ["c0"], ["c3", "c4"], [], []],
  ["spoils a critical case", ["c0", "c1", "c2"], ["c3"], ["c3"], []],
])("an edit that %s is judged by that, though its words name no such case", (_, mends, spoils, critical, kept) => {
  const passes = (edits: string[], id: string) => !(edits.length > 0 ? spoils : mends).includes(id);
  expect(run(passes, [[edit("wide", mends)]], { critical }).names).toEqual(kept);
});

test("under any noise it ends within its budget, and its replies lead to the same end again", () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const related = () => CASES.filter(() => random() < 0.2);
    const offers = Array.from({ length: 20 }, (_, round) => [
      edit(`a${round}`, related()),
      edit(`b${round}`, related()),
    ]);
    const given = { budget: 10 + Math.floor(random() * 300), calls_per_run: 1 + (seed % 3) };
    const { calls, plan, replies, names } = run(() => random() < 0.6, offers, given);
    expect(calls).toBeLessThanOrEqual(given.budget);
    const again = climb(plan);
    const end = replies.reduce((_, reply) => again.next(reply), again.next()).value as Summit;
    expect([end.calls, end.kept.map(({ reason }) => reason)]).toEqual([calls, names]);
  }
});
