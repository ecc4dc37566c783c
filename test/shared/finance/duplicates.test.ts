import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { comparePurchases } from "../../../src/shared/finance/duplicates.ts";
import { readMarks } from "../../../src/shared/finance/receipt/identity.ts";
import { readVendor } from "../../../src/shared/finance/receipt/vendor/vendor-name.ts";
import { indexVendors } from "../../../src/shared/finance/vendors.ts";
import { hasSharedData, readJsonLines, sharedData } from "../../support/shared-data.ts";

const purchase = (text, changes = {}) => ({
  vendor: "Harlow Hardware",
  vendor_key: null,
  date: "2025-03-04",
  total_cents: 400,
  currency: "USD",
  marks: readMarks(text),
  ...changes,
});
const nextDay = { date: "2025-03-05" };
const nextMonth = { date: "2025-04-04" };

test.each([
  ["one number", "exact", "Receipt 7731", "Receipt 7731", {}],
  ["one time", "exact", "10:15:09", "10:15 AM", {}],
  ["a reprint", "exact", "Receipt 557731 10:15", "Receipt 557731 16:40", {}],
  ["a letter read for a digit", "exact", "Receipt 7701", "Receipt 77O1", {}],
  ["a misread number at the same time", "exact", "Receipt 557731 10:15", "Receipt 557781 10:15", {}],
  ["a misread time with the same number", "exact", "Receipt 7731 10:15", "Receipt 7731 10:16", {}],
  ["an invoice and its later receipt", "exact", "Invoice 1042", "Receipt 88\nInvoice 1042", nextMonth],
  ["a misread logo", "exact", "Receipt 7731 10:15", "Receipt 7731 10:15", { vendor: "Wnl" }],
  ["no marks", "fuzzy", "", "", {}],
  ["no marks, a day apart", "fuzzy", "", "", nextDay],
  ["marks on only one", "fuzzy", "Receipt 7731 10:15", "", {}],
  ["numbers of two series", "fuzzy", "Invoice 1042", "Receipt 7731", {}],
  ["a closing time in common", "fuzzy", "10:15\nKitchen 21:00", "14:40\nKitchen 21:00", {}],
  ["a reference in common at two times", "fuzzy", "Ref 8812345 10:15", "Ref 8812345 14:40", {}],
  ["an unread vendor", "fuzzy", "", "", { vendor: null }],
  ["another total", "different", "Receipt 7731", "Receipt 7731", { total_cents: 401 }],
  ["a refund", "different", "Receipt 7731", "Receipt 7731", { total_cents: -400 }],
  ["another currency", "different", "", "", { currency: "CAD" }],
  ["another vendor", "different", "Receipt 1001", "Receipt 1001", { vendor: "Pike Books" }],
  ["consecutive numbers in one minute", "different", "Receipt 557731 10:15", "Receipt 557732 10:15", {}],
  ["another time", "different", "10:15", "10:16", {}],
  ["no marks, a month apart", "different", "", "", nextMonth],
  ["two invoices on one order", "different", "Order 55120\nInvoice 1042", "Order 55120\nInvoice 1077", nextMonth],
  ["two instalments of one invoice", "different", "Invoice 1042\nReceipt 7", "Invoice 1042\nReceipt 9", nextMonth],
  ["a daily order number", "different", "Order 12 10:15", "Order 12 14:40", nextDay],
  ["a standing reference", "different", "Ref 8812345", "Ref 8812345", nextMonth],
])("%s: %s", (_, likeness, first, second, changes) => {
  expect(comparePurchases(purchase(first), purchase(second, changes))).toBe(likeness);
});

test("the order of arrival makes no difference", async () => {
  const any = fc
    .record({
      vendor: fc.constantFrom("Harlow Hardware", "HARLOW", "Pike Books", null),
      vendor_key: fc.constantFrom("harlow_hardware", "pike", null),
      date: fc.constantFrom("2025-03-04", "2025-03-05", "2025-04-04"),
      marks: fc.record({
        numbers: fc.subarray(
          ["invoice:557731", "invoice:557781", "receipt:557731", "receipt:12", "order:12", "557731"],
          { maxLength: 3 },
        ),
        times: fc.subarray(["10:15", "10:15:09", "10:16", "14:40"], { maxLength: 2 }),
      }),
    })
    .map((changes) => purchase("", changes));
  await fc.assert(
    fc.property(any, any, (a, b) => comparePurchases(a, b) === comparePurchases(b, a)),
    { seed: 3, numRuns: 2000 },
  );
});

test.skipIf(!hasSharedData)("of all pairs of SROIE receipts, only the listed ones are one purchase", () => {
  const purchases = readJsonLines("receipts/sroie.jsonl").map(({ id, text, date_iso, total_cents }) =>
    purchase(text, { id, date: date_iso, total_cents, vendor: readVendor(text, indexVendors([]), []).vendor }),
  );
  const alike = purchases
    .flatMap((a, at) => purchases.slice(at + 1).map((b) => [a.id, b.id, comparePurchases(a, b)]))
    .filter((pair) => pair[2] !== "different");
  const { same_purchase } = JSON.parse(readFileSync(`${sharedData}receipts/sroie-same-purchase.json`, "utf8"));
  expect(alike).toEqual(same_purchase.map((pair) => [...pair, "exact"]));
});
