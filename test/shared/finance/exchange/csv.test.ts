import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { EXPENSES_HEADER, expensesCsv, reportCsv } from "../../../../src/shared/books/exchange/csv.ts";
import { readExpenses } from "../../../../src/shared/books/exchange/read.ts";
import { guardCell, unguardCell } from "../../../../src/shared/finance/cell-guard.ts";

const texts = fc.array(fc.constantFrom(..."a1=+-@'\" ,;|:\t\n"), { maxLength: 12 }).map((marks) => marks.join(""));
const exported = (text: string, amount_cents = 500) => {
  const line = { id: "exp_1", date: "2025-01-02", currency: "EUR", amount_cents, description: text, vendor: text };
  return EXPENSES_HEADER.slice(1) + expensesCsv([line as never], String);
};
const cellsOf = (csv: string, delimiter: string) => [
  ...Papa.parse<string[]>(csv, { delimiter }).data.flat(),
  // As a spreadsheet does that takes no quote for one unless it begins a cell.
  ...csv.split(/\r?\n/).flatMap((line) => line.split(delimiter).map((cell) => cell.replace(/^"+/, ""))),
];

test.for([",", ";", "\t", "|"])("no text starts a formula when the file is split at %j", async (delimiter) => {
  const isSafe = (text: string) => {
    const report = reportCsv([
      { month: "2025-01", currency: "EUR", category: text, count: 1, amount_cents: 5 } as never,
    ]);
    expect(cellsOf(exported(text) + report, delimiter).filter((cell) => /^\s*[-+=@]/.test(cell))).toEqual([]);
  };
  await fc.assert(fc.property(texts, isSafe), {
    seed: 1,
    numRuns: 500,
    examples: [[`a${delimiter}=1+1${delimiter}b`]],
  });
});

test("a guard comes off exactly", async () => {
  const isExact = (text: string) => unguardCell(guardCell(text)) === text;
  await fc.assert(fc.property(texts, isExact), { seed: 1, numRuns: 5_000 });
});

test("any text is imported as it was exported", async () => {
  const comesBack = (text: string) => {
    const lines = exported(text)
      .split(/\r?\n/)
      .map((line) => ({ text: line }));
    const options = { date_order: null, currency: "USD", today: "2026-01-01" };
    const { rows } = readExpenses({ source: "text", lines } as never, options);
    expect(rows).toMatchObject([{ description: text, vendor: text, amount_cents: 500 }]);
  };
  const chosen = ["a;=1+1;b", "=it's", "'=kept", "a\t@b|+c, -d", "x =1+1", "one\n=2", "0012", "'90s night", "-5.00"];
  // An import trims each cell.
  const trimmed = texts.map((text) => text.trim()).filter(Boolean);
  await fc.assert(fc.property(trimmed, comesBack), { seed: 1, numRuns: 500, examples: chosen.map((text) => [text]) });
});

test("amounts and dates stay figures, digits in a name stay text, and ordinary words are left alone", () => {
  expect(exported("0012", -500)).toContain("2025-01-02,-5.00,,EUR,'0012,'0012,");
  expect(exported("Rent - March @ Elm's")).toContain(",Rent - March @ Elm's,");
});
