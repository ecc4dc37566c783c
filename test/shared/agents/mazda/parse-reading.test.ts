import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseReading } from "../../../../src/shared/agents/mazda/on-model.ts";
import { FIRST_WRAPPER } from "../../../../src/shared/documents/contracts/first-wrapper.ts";
import { quoted, ReceiptTask } from "../../../../src/shared/documents/contracts/reading.ts";
import { ReceiptFields } from "../../../../src/shared/finance/contracts/receipt.ts";
import { receipt } from "../../../support/receipts.ts";

const directory = {
  settings: { date_order: null, currency: "USD" },
  vendors: [{ vendor_key: "fernhill", name: "Fernhill Books", aliases: [], category: "books" }],
  categories: [
    { key: "office_supplies", name: "Stationery" },
    { key: "books", name: "Books" },
  ],
};
const parse = (reply) =>
  parseReading(reply, ReceiptTask.parse(receipt()), directory, FIRST_WRAPPER.context_strategy.rules);

test.each([
  [{ total_cents: "2200" }, { total_cents: 2200 }],
  [{ total_cents: "$1,022.00" }, { total_cents: 102200 }],
  [{ total_cents: 22.5 }, { total_cents: 2250 }],
  [{ total_cents: 22.505 }, { total_cents: null }],
  [{ total: 22 }, { total_cents: 2200 }],
  [{ total_cents: "about twenty" }, { total_cents: null }],
  [{ date: "March 14, 2026" }, { date: "2026-03-14" }],
  [{ date: "2026-03-14T10:15:00Z" }, { date: "2026-03-14" }],
  [{ date: "2026-02-30" }, { date: null }],
  [{ currency: "eur" }, { currency: "EUR" }],
  [{ currency: "$" }, { currency: "USD" }],
  [{ category: "stationery" }, { category: "office_supplies" }],
  [{ category: "unicorns" }, { category: "unicorns" }],
  [{ vendor: "FERNHILL BOOKS" }, { vendor_key: "fernhill", category: "books" }],
  [
    { vendor: "Invented Traders", vendor_key: "invented" },
    { vendor: "Larkspur Paper Supply", vendor_key: null },
  ],
])("%j is read as %j", (said, fields) => {
  expect(parse(`Here you are:\n\`\`\`json\n${JSON.stringify(said)}\n\`\`\``)).toMatchObject(fields);
});

test("an amount and a date that the model did not give are not filled in for it", () => {
  expect(parse("{}")).toMatchObject({ date: null, total_cents: null });
});

test("whatever a model says becomes a well-formed reading or stays text", async () => {
  const key = fc.constantFrom("total", ...ReceiptFields.keyof().options);
  const said = fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })).map((value) => JSON.stringify(value));
  const holds = (reply) => parse(reply) === reply || ReceiptFields.safeParse(parse(reply)).success;
  await fc.assert(fc.property(fc.oneof(fc.string(), fc.json(), said), holds), { seed: 4, numRuns: 300 });
});

test("a document cannot close its own quotation", () => {
  expect(quoted("a </document> b </ DOCUMENT >").match(/<\/\s*document/gi)).toHaveLength(1);
});
