import { expect, test } from "vitest";
import { totalLine } from "../../../../src/shared/finance/receipt/total/total-line.ts";

test.each([
  ["the total, not an equal subtotal or tender", ["SUB TOTAL 22.00", "TOTAL 22.00", "VISA 22.00"], 2200, 1],
  ["the amount due", ["Repairs 1,250.00", "Amount due $1,250.00"], 125_000, 1],
  ["the only line with the amount", ["Twine 3.00", "Paid 22.00"], 2200, 1],
  ["a refund's total, printed without its sign", ["Twine 3.00", "TOTAL 3.00"], -300, 1],
  ["none of two unlabelled lines", ["Twine 22.00", "VISA 22.00"], 2200, null],
  ["none where the amount is only part of another", ["TOTAL 122.00"], 2200, null],
])("the line to box is %s", (_, texts, cents, line) => {
  const lines = texts.map((text) => ({ text }));
  expect(totalLine(lines, cents)).toBe(line);
});
