import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { linesFromJson } from "../../../../src/shared/finance/receipt/json.ts";

const read = (value: unknown) => linesFromJson(JSON.stringify(value));
const SHORT = { source: "json", lines: ["Elm Cafe", "Date: 2026-03-31", "Total 12.50"] };

test("a full receipt becomes the lines of a printed one", () => {
  const items = [
    { name: "Soup", quantity: 2, unit_price: 4.5 },
    { description: "Bread", amount: "3.00" },
    { name: "Fuel", qty: 10, price: 1.459 },
  ];
  const totals = { subtotal: 26.59, discount: 1, taxes: [{ amount: 1 }, { amount: 0.5 }], tip: 2, total: 29.09 };
  expect(
    read({ vendor: "Elm Cafe", receipt_no: 81, date: "2026-03-31", items, totals, currency: "eur" }).lines,
  ).toEqual([
    "Elm Cafe",
    "Receipt No: 81",
    "Date: 2026-03-31",
    "Soup  2 x 4.50  9.00",
    "Bread  3.00",
    "Fuel  14.59",
    "Subtotal 26.59",
    "Discount -1.00",
    "Tax 1.50",
    "Tip 2.00",
    "Total 29.09",
    "Currency: EUR",
  ]);
});

test.for([
  { Merchant: { Name: "Elm Cafe" }, TransactionDate: "2026-03-31T23:30:00-08:00", "Grand Total": "12,50" },
  { receipt: { party: { merchant_name: "Elm Cafe" }, expense_date: "2026-03-31", totals: { total_cents: 1250 } } },
  [{ payee: "Elm Cafe", due_date: "2026-04-30", invoice_date: "2026-03-31", amount: 12.5 }],
  { receipts: [{ store: "Elm Cafe", date: { value: "2026-03-31" }, total: { amount: "12.5" } }] },
  { customer: { company: "Our Club" }, seller: "Elm\nCafe", date: "2026-03-31", total: 12.5, payment: { amount: 20 } },
  { vendor: "Elm Cafe", date: "2026-03-31", amount: 12.5, pagination: { total: 1 }, meta: { total: 3 } },
])("%j is the same receipt", (value) => {
  expect(read(value)).toEqual(SHORT);
});

test("an item's or the tax's amount is never taken for a missing total", () => {
  const { lines } = read({ vendor: "Elm Cafe", items: [{ name: "Tea", total: 2 }], tax: { amount: 0.2 } });
  expect(lines).toEqual(["Elm Cafe", "Tea  2.00", "Tax 0.20"]);
});

test("a total that is not a clear amount is not replaced by a lesser key", () => {
  expect(read({ vendor: "Elm Cafe", total: "12.500", amount_paid: 20 }).reason).toMatch(/"12.500"/);
});

test("a refund keeps its sign, and a total its currency sign", () => {
  expect(read({ total: -4 }).lines).toEqual(["Total -4.00"]);
  expect(read({ total: "€4" }).lines).toEqual(["Total €4.00"]);
});

test("raw text inside JSON is plain text", () => {
  expect(read({ text: "Elm Cafe\r\nTotal 4.00" })).toEqual({ source: "text", lines: ["Elm Cafe", "Total 4.00"] });
});

const one = { vendor: "Elm Cafe", total: 1 };
test.for([
  ['{"name":"settings","debug":true}', /no receipt/],
  ["[]", /no receipt/],
  [JSON.stringify([one, one]), /2 entries/],
  [JSON.stringify({ total: 2, items: [one, one].map((item) => ({ ...item, date: "2026-03-31" })) }), /2 entries/],
  [JSON.stringify({ total: 2, receipts: [one, one] }), /2 entries/],
  [JSON.stringify({ march: one, april: one }), /2 entries/],
  ['{"vendor":"Elm Cafe","total":1', /cut off/],
  [`${"[".repeat(40)}${"]".repeat(40)}`, /nested/],
])("%s is refused with the reason", ([json, reason]) => {
  expect(linesFromJson(json).reason).toMatch(reason);
});

test("any total keeps its cents, as a number, a string or cents", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), (cents) => {
      for (const value of [{ total: cents / 100 }, { total: formatCents(cents) }, { total_cents: cents }]) {
        expect(read(value).lines).toEqual([`Total ${formatCents(cents)}`]);
      }
    }),
    { seed: 1 },
  );
});

test("any JSON gives lines or a reason", async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), fc.constantFrom("total", "items", "vendor", "date"), (value, key) => {
      const result = read({ [key]: value });
      expect(result.lines?.length ?? result.reason.length).toBeGreaterThan(0);
    }),
    { seed: 1 },
  );
});
