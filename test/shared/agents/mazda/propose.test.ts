import { expect, test } from "vitest";
import { adviseOnSettings, proposeRules } from "../../../../src/shared/agents/mazda/propose.ts";
import { FIRST_WRAPPER } from "../../../../src/shared/documents/contracts/first-wrapper.ts";
import type { Study } from "../../../../src/shared/loop/contracts/agent-package.ts";
import { receipt } from "../../../support/receipts.ts";

const categories = [{ key: "hives", name: "Hives", functional_class: "program", parent: null }];
const directory = { settings: { date_order: null, currency: "USD" }, vendors: [], categories };

function propose(cases: [string, object][], { rejected = [], wrapper = FIRST_WRAPPER }: Partial<Study> = {}) {
  const runs = cases.map(([input, expected], n) => ({ case: { identity: String(n), input, expected } }));
  return proposeRules({ wrapper, world: { directories: { default: directory } }, runs, rejected } as Study);
}

const rulesOf = (cases: [string, object][], study?: Partial<Study>) =>
  propose(cases, study).flatMap((draft) => draft.commands.filter((command) => command.type === "context_rule_patch"));

const dated = (day: number, date: string): [string, object] => [receipt({ date: `0${day}/11/2025` }), { date }];
const dayFirst = [1, 2, 3].map((day) => dated(day, `2025-11-0${day}`));
const monthFirst = [4, 5, 6].map((month) => dated(month, `2025-0${month}-11`));

test("day-first corrections give the date order, as a rule and as a note", () => {
  expect(propose(dayFirst)[0]?.commands).toMatchObject([
    { type: "context_rule_patch", op: "add", rule: { kind: "date_order", value: "DMY" } },
    { type: "memory_note", text: expect.stringMatching(/day-first/) },
  ]);
});

test("a total's label is learned from the documents' own words", () => {
  const cases = [12, 23, 34].map((n): [string, object] => [
    `Fjell Bakeri\n03/14/2026\nAa betale ${n}.50\nBonus saldo 9${n}.00`,
    { total_cents: n * 100 + 50 },
  ]);
  expect(JSON.stringify(rulesOf(cases))).toMatch(/betale|saldo/i);
});

test("a category is learned from a word that its purchases share", () => {
  const cases = ["Aster Farm", "Birch Yard", "Cedar Barn"].map((vendor): [string, object] => [
    `${vendor}\nBeeswax 4.00`,
    { category: "hives" },
  ]);
  expect(rulesOf(cases)).toMatchObject([{ rule: { kind: "category_keyword", value: "hives" } }]);
});

test("nothing is proposed from no failure, from one, or when a rule spoils as many as it mends", () => {
  const plain = [13, 14, 15].map((day): [string, object] => [
    receipt({ date: `${day}/11/2025` }),
    { date: `2025-11-${day}` },
  ]);
  expect([plain, dayFirst.slice(0, 1), [...dayFirst, ...monthFirst]].flatMap((cases) => propose(cases))).toEqual([]);
});

test("a learned rule that causes the failures is replaced", () => {
  const { rules, token_budget } = FIRST_WRAPPER.context_strategy;
  const learned = { kind: "date_order", value: "DMY" };
  const wrapper = { ...FIRST_WRAPPER, context_strategy: { token_budget, rules: [...rules, learned] } };
  expect(rulesOf(monthFirst, { wrapper })).toMatchObject([
    { op: "remove", rule: learned },
    { op: "add", rule: { value: "MDY" } },
  ]);
});

test("an idea that was turned down does not come back", () => {
  expect(propose(dayFirst, { rejected: propose(dayFirst).map((draft) => draft.commands) })).toEqual([]);
});

test("a date order that was set wrong is pointed out, since no rule can outrank it", () => {
  const advice = (date_order: string) => {
    const world = { directories: { default: { ...directory, settings: { date_order, currency: "USD" } } } };
    const runs = dayFirst.map(([input, expected], n) => ({ case: { identity: String(n), input, expected } }));
    return adviseOnSettings({ wrapper: FIRST_WRAPPER, world, runs, rejected: [] } as unknown as Study);
  };
  expect([advice("MDY"), advice("DMY")]).toEqual([expect.stringMatching(/Change the setting/), null]);
});

test("a learned label that causes the failures is withdrawn", () => {
  const { rules, token_budget } = FIRST_WRAPPER.context_strategy;
  const learned = { kind: "not_date_label", value: "sold" };
  const wrapper = { ...FIRST_WRAPPER, context_strategy: { token_budget, rules: [...rules, learned] } };
  const cases = [13, 14, 15].map((day): [string, object] => [
    `Aster Farm\nSold ${day}/11/2025\nTotal 4.00`,
    { date: `2025-11-${day}` },
  ]);
  expect(rulesOf(cases, { wrapper })).toMatchObject([{ op: "remove", rule: learned }]);
});
