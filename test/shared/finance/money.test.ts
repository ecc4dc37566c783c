import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findAmounts, formatCents, parseAmount } from "../../../src/shared/core/money.ts";

test.each([
  ["1,234.56", 123456],
  ["1.234,56", 123456],
  ["1 234,56 €", 123456],
  ["CHF 1'234.56", 123456],
  ["1,23,456.00", 12345600],
  ["12,50", 1250],
  ["12.5", 1250],
  [".70", 70],
  ["(12.00)", -1200],
  ["($12.00)", -1200],
  ["12.00-", -1200],
  ["-$12.00", -1200],
  ["$-12.00", -1200],
  ["12.00 CR", -1200],
  ["+12.00", 1200],
  ["$45", 4500],
  ["1,200", 120000],
  ["-0.00", 0],
])("the field %s is %i cents", (field, cents) => {
  expect(parseAmount(field)).toBe(cents);
});

test.each(["", "n/a", "12.34.56", "1,23,4", "12.00 or so", "0.125", "99999999999999.00"])(
  "%j is no amount",
  (field) => {
    expect(parseAmount(field)).toBeNull();
  },
);

test("rates, dates, phone numbers and unit prices in a line are not amounts", () => {
  const line = "Tax 6.25% on 11.02.18 tel 555.010.2030 at $3.459 ------4.20 and $45";
  expect(findAmounts(line).map(({ cents }) => cents)).toEqual([420, 4500]);
});

test("any amount survives printing, plainly or in a locale's way", async () => {
  const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "en-IN");
  await fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), locales, (cents, locale) => {
      const printed = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      expect(parseAmount(formatCents(cents))).toBe(cents);
      expect(parseAmount(printed)).toBe(cents);
      expect(findAmounts(`Total ${printed} paid`).map((amount) => amount.cents)).toEqual([cents]);
    }),
    { seed: 1 },
  );
});

test.each([
  // The field, and its cents when printed, typed, and in a file whose decimal mark is "." or ",".
  ["1,250", 125000, 125000, 125000, 125],
  ["1.250", 125000, null, 125, 125000],
  ["12.505", 1250500, null, null, 1250500],
  ["1.250.000", 125000000, 125000000, null, 125000000],
  ["1.250,00", 125000, 125000, null, 125000],
  ["1,234,56", 123456, null, null, null],
  ["12.5000", null, 1250, 1250, null],
  ["1234,500", null, null, null, 123450],
  ["-0.28999999999999998", null, -29, -29, null],
  ["Rs.120", 12000, 12000, 12000, 12000],
  ["1 2", null, null, null, null],
])("%s is read by what is known of its marks", (field, ...cents) => {
  expect((["printed", "typed", ".", ","] as const).map((notation) => parseAmount(field, notation))).toEqual(cents);
});

test("a number is read by its digits, and rounded only on request", () => {
  const numbers = [19.99, 0.1 + 0.2, 0.1 + 0.2 - 0.3, 1.005, -1.005, 1e21, Number.NaN];
  expect(numbers.map((number) => parseAmount(number))).toEqual([1999, 30, 0, null, null, null, null]);
  expect([1.004, 1.005, -1.005].map((number) => parseAmount(number, ".", { round: true }))).toEqual([100, 101, -101]);
});

test("every notation reads an amount with its cents alike, and so does a number", async () => {
  const styles = fc.constantFrom(["en-US", "."], ["de-CH", "."], ["en-IN", "."], ["de-DE", ","], ["fr-FR", ","]);
  await fc.assert(
    fc.property(fc.integer({ min: -1e12, max: 1e12 }), styles, fc.boolean(), (cents, [locale, mark], useGrouping) => {
      const written = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2, useGrouping });
      for (const notation of ["printed", "typed", mark]) expect(parseAmount(written, notation)).toBe(cents);
      expect(parseAmount(written, mark === "." ? "," : ".")).toBeNull();
      expect(parseAmount(cents / 100)).toBe(cents);
    }),
    { seed: 2, numRuns: 1_000 },
  );
});

test("whatever is typed is refused, or is the whole cents that it would be on paper", async () => {
  const typing = fc.string({ unit: fc.constantFrom(..."00112599.,- $"), maxLength: 9 });
  await fc.assert(
    fc.property(typing, (text) => {
      const typed = parseAmount(text, "typed");
      if (typed === null) return;
      expect(Number.isSafeInteger(typed)).toBe(true);
      expect(parseAmount(text) ?? typed).toBe(typed);
    }),
    { seed: 3, numRuns: 5_000 },
  );
});
