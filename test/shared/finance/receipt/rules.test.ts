import { expect, test } from "vitest";
import { candidateRules, FIRST_RULES, readFigures, ruledOrder } from "../../../../src/shared/finance/receipt/rules.ts";

const input = (text) => ({ text: text.replaceAll("|", "\n"), source: "text" });
const read = (text, added = [], first = FIRST_RULES) =>
  readFigures(input(text), { date_order: null, currency: "USD", rules: [...first, ...added] });
const order = (value) => ({ kind: "date_order", value });

test("the setting comes before the last rule, and with neither the date is left unread", () => {
  expect(ruledOrder(FIRST_RULES)).toBeNull();
  expect(ruledOrder([order("MDY"), order("DMY"), order("sideways")])).toBe("DMY");
  const dateWith = (date_order, rules) =>
    readFigures(input("Date 03/04/2025"), { date_order, currency: "USD", rules }).date;
  expect([dateWith("MDY", [order("DMY")]), dateWith(null, [order("DMY")]), dateWith(null, [])]).toEqual([
    "2025-03-04",
    "2025-04-03",
    null,
  ]);
});

test.each([
  ["date_order", "Date 03/04/2025", { date: "2025-04-03" }],
  ["date_label", "Date 03/14/2025|Collected 03/18/2025", { date: "2025-03-18" }],
  ["not_date_label", "Joined 03/14/2025|03/18/2025", { date: "2025-03-18" }],
  ["total_label", "Ref A77 Our share 40.00|Total 90.00", { total_cents: 4000 }],
  ["total_label", "Our share|40.00|Total 90.00", { total_cents: 4000 }],
  ["not_total_label", "Total 40.00|Grand total pledged 90.00|Visa 90.00", { total_cents: 4000 }],
])("a %s rule derived from %s corrects its reading", (kind, text, expected) => {
  expect(read(text)).not.toMatchObject(expected);
  const rules = candidateRules(input(text), expected);
  expect(rules.filter((rule) => rule.kind === kind).map((rule) => read(text, [rule]))).toContainEqual(
    expect.objectContaining(expected),
  );
  expect(rules.map(({ value }) => value).join()).not.toMatch(/\d/);
});

test("no rule is offered for a value that is not on the document", () => {
  expect(candidateRules(input("Date 03/14/2025|Total 9.00"), { date: "2020-01-01", total_cents: 5 })).toEqual([]);
});

test("the reader knows the total's labels only from its rules", () => {
  const text = "Amount due 40.00|Late charge after thirty days 45.00";
  expect([read(text).total_cents, read(text, [], []).total_cents]).toEqual([4000, 4500]);
});

test("a label is words, never a pattern, and other kinds of rule are ignored", () => {
  const text = "Our share 40.00|Total 90.00";
  expect(read(text, [{ kind: "total_label", value: "OUR-SHARE:" }]).total_cents).toBe(4000);
  expect(read(text, [{ kind: "total_label", value: "o.*e" }]).total_cents).toBe(9000);
  expect(read(text, [{ kind: "vendor_alias", value: "our share" }]).total_cents).toBe(9000);
});
