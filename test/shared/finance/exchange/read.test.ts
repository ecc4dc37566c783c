import * as fc from "fast-check";
import { expect, test } from "vitest";
import { EXPENSES_HEADER, expensesCsv } from "../../../../src/shared/books/exchange/csv.ts";
import { locator } from "../../../../src/shared/books/exchange/locate.ts";
import { readExpenses } from "../../../../src/shared/books/exchange/read.ts";

const read = (csv: string, date_order: "MDY" | "DMY" | null = null) =>
  readExpenses(
    { source: "text", lines: csv.split(/\r?\n/).map((text) => ({ text, page: 1 })) },
    { date_order, currency: "USD" },
  ).rows;

test("a title, semicolons, decimal commas, NULL and a total line are read as the clean table", () => {
  const rows = read(
    "Our year\nExpense Date;AMOUNT;Payee;Receipt URL\n25.03.2025;1.234,50;Elm Hall;NULL\nTotal;1.234,50;;",
  );
  expect(rows).toMatchObject([{ line: 3, date: "2025-03-25", amount_cents: 123450, vendor: "Elm Hall" }]);
  expect(rows[0].references).toEqual({});
});

test("the file's own dates outrank the option, and with neither the table is refused", () => {
  const csv = "date,amount,vendor\n03/04/2025,1.00,Elm Hall";
  expect(() => read(csv)).toThrow(/Line 2.*two ways/);
  expect(read(csv, "MDY")[0].date).toBe("2025-03-04");
  expect(read(`${csv}\n25/04/2025,2.00,Elm Hall`, "MDY")[0].date).toBe("2025-04-03");
});

test("every bad row is named", () => {
  expect(() => read("date,vendor,amount\n2025-02-30,A,1.00\n2025-01-01,B,1,200.00\n2025-01-01,C,1.234")).toThrow(
    /Line 2.*not a date.*Line 3.*more cells.*Line 4.*two ways/,
  );
});

test("line items count once, and must add up to their parent", () => {
  const csv = "id,parent_id,date,amount\n2,1,2025-01-01,4.00\n1,,2025-01-01,10.00\n3,1,2025-01-01,";
  expect(read(`${csv}6.00`)).toMatchObject([
    { amount_cents: 1000, lines: [{ amount_cents: 400 }, { amount_cents: 600 }] },
  ]);
  expect(() => read(`${csv}6.01`)).toThrow(/Line 3.*10.01, not 10.00/);
});

test("an exported row reads back the same, and never starts a formula", async () => {
  const descriptions = fc.constantFrom("=1+1", "@SUM(A1)", "-5 off", '+a "b", c', "Café; two\nlines");
  await fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), descriptions, (amount_cents, description) => {
      const line = { id: "exp_1", date: "2025-01-02", currency: "EUR", amount_cents, description };
      const csv = EXPENSES_HEADER.slice(1) + expensesCsv([line as Parameters<typeof expensesCsv>[0][0]], String);
      expect(csv).not.toMatch(/EUR,"?[-+=@]/);
      expect(csv).toMatch(/2025-01-02,-?\d+\.\d\d,/);
      expect(read(csv)).toMatchObject([line]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a moved file is found by the tail of its path, and a name that two files share is not settled", () => {
  const find = locator(["2024/march/a.pdf", "2025/april/a.pdf", "2025/my scan.pdf"]);
  expect(find("C:\\Scans\\March\\A.PDF")).toEqual(["2024/march/a.pdf"]);
  expect(find("file:///old/my%20scan.pdf")).toEqual(["2025/my scan.pdf"]);
  expect(find("a.pdf")).toHaveLength(2);
  expect(find("../elsewhere.pdf")).toEqual([]);
});
