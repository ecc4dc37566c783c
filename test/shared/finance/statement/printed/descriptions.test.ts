import { expect, test } from "vitest";
import { classifyRow } from "../../../../../src/shared/finance/descriptor/classify.ts";
import { reduceDescriptor } from "../../../../../src/shared/finance/descriptor/reduce.ts";

test.each([
  ["Business to Business ACH Debit - Norvel Cable 260316", "Norvel Cable"],
  ["CCD DEBIT, NORVEL CABLE 4471932", "NORVEL CABLE"],
  ["DEBIT CARD PURCHASE, *****30012343321, AUT 030326 VISA DDA PUR BRAMBLE MARKET #226", "BRAMBLE MARKET"],
])("the bank's own words in %j are not the merchant", (description, merchant) => {
  expect(reduceDescriptor(description)).toBe(merchant);
});

test("a card payment whose words run together is no refund", () => {
  const blank = { posted_date: null, currency: null, bank_id: null, check_number: null, account: null, line: null };
  const row = {
    ...blank,
    type: null,
    date: "2026-03-10",
    amount_cents: 31000,
    description: "ONLINE PYMTAuthDate 10-Mar",
  };
  expect(classifyRow(row, "card")).toBe("transfer");
});
