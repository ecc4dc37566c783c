import { expect, test } from "vitest";
import { FIRST_RULES, readFigures } from "../../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../../src/shared/finance/receipt/verify.ts";

const options = { date_order: "MDY", currency: "USD", rules: FIRST_RULES, today: "2026-12-31" } as const;
const SUMS = ["Subtotal  40.00", "Tax  3.20", "Total  43.20"];

function read(lines: string[], unsure?: string[]) {
  const input = { text: ["Alder Street Deli", ...lines].join("\n"), source: "ocr", unsure } as const;
  const { date, total_cents, currency } = readFigures(input, options);
  const checks = verifyFigures(input, { date, total_cents, currency }, options);
  return { date, total_cents, held: checks.filter(({ result }) => result !== "pass").map(({ detail }) => detail) };
}

test.for([
  ["Ju11925 12:36PM", "2025-07-19"],
  ["APR11:26 4:03PM", "2026-04-11"],
  ["2026-02-12144838", "2026-02-12"],
  ["Date 03:14/2026", "2026-03-14"],
  ["Date: 25 Mar 2026 9:27PM", "2026-03-25"],
])("the time stamp %s is of %s", ([stamp, date]) => {
  expect(read([stamp, ...SUMS])).toEqual({ date, total_cents: 4320, held: [] });
});

test("a year that lost a digit is no year", () => {
  expect(read(["03/22/20'4", ...SUMS]).date).toBeNull();
});

test.for([
  ["faded points", ["Subtotal  40 00", "Tax  $3 20", "Total  $43-20"]],
  ["dollar signs with no bar", ["Subtotal  S40.00", "Tax  S3.20", "Total  S43.20"]],
  ["broken letters and noughts", ["Sibtotal  40.C0", "Tax  3.20", "Jotal  43.20"]],
])("sums with %s are read", ([, sums]) => {
  expect(read(["03/14/2026", ...sums])).toEqual({ date: "2026-03-14", total_cents: 4320, held: [] });
});

test("a far-off date with no words or time of its own is no rival", () => {
  expect(read(["03/14/2026 10:32", ...SUMS, "136  11/30/2028"]).held).toEqual([]);
  expect(read(["03/14/2026 10:32", ...SUMS, "136  08/14/2026"]).held).toEqual([expect.stringContaining("two dates")]);
});

test("a pump's volume and price confirm a total that is printed once", () => {
  const slip = (total: string) => ["DATE 03/14/26", "PRICE/GAL  $3.199", "GALLONS  9.505", `FUEL TOTAL  $${total}`];
  expect(read(slip("30.41"))).toEqual({ date: "2026-03-14", total_cents: 3041, held: [] });
  expect(read(slip("80.41")).held).toHaveLength(1);
});

test("a line that OCR could not confirm holds the receipt only if the date or the total is on it", () => {
  const lines = ["03/14/2026", ...SUMS, "Return by 04/13/2026"];
  expect(read(lines, ["03/14/2026"]).held).toEqual([expect.stringContaining("date is hard to make out")]);
  expect(read(lines, ["Total  43.20"]).held).toEqual([expect.stringContaining("total is hard to make out")]);
  expect(read(lines, ["Return by 04/13/2026"]).held).toEqual([]);
});

test("a total that is half gone lets no other figure post in its place", () => {
  expect(
    read(["03/14/2026", "Soup  25.00", "SubTotal  25.00", "Net Total  25. J", "C  50.00", "C. GE  25.00"]).held,
  ).toHaveLength(1);
  expect(read(["03/14/2026", "Total  $10.7", "Tax  0 p", "Visa  $10", "Sale  $10"]).held).toEqual([
    expect.stringContaining("partly illegible"),
  ]);
});

test("a bill that was closed after midnight is of the evening before", () => {
  expect(read(["Date: 03/14/2026 23:03", ...SUMS, "Closed: 03/15/2026 00:32"])).toMatchObject({
    date: "2026-03-14",
    held: [],
  });
  expect(read(["Date: 03/14/2026 13:03", ...SUMS, "Closed: 03/15/2026 13:32"]).held).toHaveLength(1);
});
