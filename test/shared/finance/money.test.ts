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
