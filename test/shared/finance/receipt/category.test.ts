import { expect, test } from "vitest";
import { CATEGORY_TREE } from "../../../../src/shared/finance/categories.ts";
import { guessPayment } from "../../../../src/shared/finance/guess/guess.ts";
import { candidateCategoryRules, FIRST_CATEGORY_RULES } from "../../../../src/shared/finance/receipt/category.ts";
import { readReceipt } from "../../../../src/shared/finance/receipt/reading.ts";

const leaves = CATEGORY_TREE.filter((node) => node.functional_class !== null);
const keyword = (scope, value) => ({ kind: "category_keyword", scope, value });
const read = (text, ...rules) =>
  guessPayment({ source: "receipt", name: null, text }, { vendors: [], categories: leaves }, [
    ...FIRST_CATEGORY_RULES,
    ...rules,
  ]).category;

test("keys are unique, every leaf is in a group, and every first rule names a leaf", () => {
  const groups = CATEGORY_TREE.filter((node) => node.functional_class === null).map(({ key }) => key);
  expect(new Set(CATEGORY_TREE.map(({ key }) => key)).size).toBe(CATEGORY_TREE.length);
  expect(groups).toEqual(expect.arrayContaining(leaves.map(({ parent }) => parent)));
  expect(leaves.map(({ key }) => key)).toEqual(expect.arrayContaining(FIRST_CATEGORY_RULES.map(({ value }) => value)));
});

test("the vendor's own category comes before any keyword", () => {
  const vendor = { vendor_key: "pike", name: "Pike", aliases: [], category: "fundraising_events" };
  const directory = { settings: { date_order: null, currency: "USD" }, vendors: [vendor], categories: leaves };
  expect(readReceipt({ text: "Pike\nCafé 4.00", source: "text" }, directory, FIRST_CATEGORY_RULES).category).toBe(
    "fundraising_events",
  );
});

test("keywords match as whole words, whatever the case, accents and spacing", () => {
  expect(read("PIKE CAFÉ")).toBe("meals");
  expect(read("COPYPAPER 4.00")).toBe("office_supplies");
  expect(read("Taxidermy 4.00")).toBeNull();
});

test("the best supported category wins", () => expect(read("Hotel Road\nToner\nStapler")).toBe("office_supplies"));

test("a later rule takes a keyword from an earlier one, and wins a tie", () => {
  expect(read("Toner", keyword("toner", "printing"))).toBe("printing");
  expect(read("Toner\nYarn", keyword("yarn", "program_supplies"))).toBe("program_supplies");
});

test("a rule for a category that the books lack is ignored", () => {
  expect(read("Toner", keyword("toner", "yachts"))).toBe("office_supplies");
});

test("candidate rules are the document's telling words", () => {
  const text = "Pike Bakery\n12 Mill Street\nSourdough 2kg 4.00\nTOTAL 4.00\nThank you";
  const rules = candidateCategoryRules(text, "meals");
  expect(rules.map(({ scope }) => scope)).toEqual(["bakery", "pike", "sourdough"]);
  expect(read("Finch Bakery", rules[0])).toBe("meals");
});
