import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toPurchase } from "../../../../src/shared/documents/reading/purchase.ts";
import { readPayment } from "../../../../src/shared/finance/receipt/payment.ts";
import { judge } from "./judge.ts";

const inputOf = (text) => ({ text: text.replaceAll("|", "\n"), source: "text" });
const termsOf = (text, total = judge(text).read.total_cents) => readPayment(inputOf(text), total);

const SALE = "Larkspur|03/14/2025|Twine 25.00|Tape 15.00|Total 40.00";
const BILL = "Oak Water|Bill date 03/03/2025";
const POLICY = "Oak Mutual|Invoice date 03/01/2025|Property 900.00|Liability 300.00|Total annual premium 1,200.00";

test.each([
  [
    "a card printed twice",
    "VISA 40.00|Card ****1234|Amount 40.00|VISA CREDIT 40.00",
    { charges: [4000], card: "1234" },
  ],
  ["two equal charges", "VISA 20.00|MASTERCARD 20.00", { charges: [2000, 2000] }],
  [
    "an order charged in parts",
    "Visa 40.00|Visa ending in 4410: March 15, 2025: $25.00|Visa ending in 4410: March 17, 2025: $15.00",
    { charges: [2500, 1500], card: "4410" },
  ],
  ["cash less change", "CASH 50.00|CHANGE 10.00|Extra card ****8812", { cash_cents: 4000 }],
  ["cash in words", "Payment method: Cash", { cash_cents: 4000 }],
  ["cash and a card", "Cash 10.00|Debit 30.00", { charges: [3000], cash_cents: 1000 }],
  ["a gift card and a card", "Gift card 15.00|VISA 9082 25.00", { charges: [2500], credit_cents: 1500, card: "9082" }],
  ["store credit", "Store credit 40.00", { credit_cents: 4000 }],
  ["points", "Points redeemed 5.00|Amex 35.00", { charges: [3500], credit_cents: 500 }],
  ["cash back", "DEBIT 60.00|Cash back 20.00", { charges: [6000], cash_back_cents: 2000 }],
  ["cash back as change", "DEBIT 60.00|Change 20.00", { charges: [6000], cash_back_cents: 2000 }],
  [
    "cash back beside the card's line",
    "DEBIT TEND 40.00|CASH BACK 20.00|CHANGE DUE 20.00",
    { charges: [6000], cash_back_cents: 2000 },
  ],
  ["a deposit", "Deposit paid 10.00|Balance due 30.00", { charges: [1000], due_cents: 3000 }],
  ["a deposit of half", "Deposit paid 20.00|Balance due 20.00", { charges: [2000], due_cents: 2000 }],
])("%s is read from under the total", (_, foot, terms) => expect(termsOf(`${SALE}|${foot}`)).toEqual(terms));

test.each([
  ["no payment", SALE],
  ["a card that misses the total", `${SALE}|VISA 35.00`],
  ["cash that misses the total", `${SALE}|CASH 50.00|CHANGE 5.00`],
  ["a cash price", `${SALE}|Cash price 40.00|Change 0.00`],
  ["cash beside a card's approval", `${SALE}|CASH 40.00|Auth code: 88121`],
  ["a tender that may be cash", `${SALE}|Tendered 50.00|Change 10.00`],
  ["points that were earned", `${SALE}|Points earned 40.00`],
  ["a gift card that was bought", "Larkspur|03/14/2025|Gift card 25.00|Total 25.00"],
  ["last period's payment", `${BILL}|Previous balance 50.00|Payment received -50.00|Water 50.00|Amount due 50.00`],
  ["a payment with no earlier balance", `${BILL}|Water 50.00|Amount due 50.00|Payment received 02/10 50.00`],
  ["a deposit taken off before the total", `${BILL}|Pump 100.00|Subtotal 100.00|Deposit -50.00|Balance due 50.00`],
])("%s gives no terms", (_, text) => expect(termsOf(text)).toBeUndefined());

test("a bill with arrears gives the amount due, and the amount if that is late", () => {
  const text = `${BILL}|Previous balance 100.00|Payment received -40.00|Water 70.00|Sewer 45.00|Amount due 175.00|Amount due after 03/25/2025 185.00`;
  expect(termsOf(text)).toEqual({ due_cents: 17500, late_cents: 18500 });
});

test.each(["Minimum due", "Minimum payment due", "Monthly installment", "Instalment amount"])(
  "a premium with %j passes whole, with its instalment",
  (label) => {
    const text = `${POLICY}|${label} 100.00`;
    expect(judge(text)).toMatchObject({ read: { total_cents: 120000 }, total: { result: "pass" } });
    expect(termsOf(text)).toEqual({ instalment_cents: 10000 });
  },
);

test("a folio's payments are its charges", () => {
  const text =
    "Pine Lodge|03/01/2025 Deposit Visa -100.00|03/14/2025 Room 150.00|03/14/2025 Room tax 15.00|03/15/2025 Visa -65.00|Balance due 0.00";
  expect(termsOf(text)).toEqual({ charges: [10000, 6500] });
});

test.each([
  "Payment plan: 12 monthly installments of $100.00",
  "Or 12 monthly payments of $100.00",
  "Drafted in 12 equal payments of $100.00",
])("%s is an instalment, and no payment that misses the total", (plan) => {
  const { read, total } = judge(`${POLICY}|${plan}`);
  expect([read.total_cents, termsOf(`${POLICY}|${plan}`)]).toEqual([120_000, { instalment_cents: 10_000 }]);
  expect(total.result).toBe("pass");
});

test("a purchase carries the terms only while they agree with its total", () => {
  const task = { ...inputOf(`${SALE}|CASH 40.00`), kind: "receipt" };
  const paymentAt = (total_cents) =>
    toPurchase("d", task, { date: "2025-03-14", currency: "USD", total_cents }).marks.payment;
  expect([paymentAt(4000), paymentAt(4500)]).toEqual([{ cash_cents: 4000 }, undefined]);
});

test("whatever is given adds up to the total", () => {
  const label = fc.constantFrom("VISA", "CASH", "Gift card", "Change", "Cash back", "Paid", "Balance due");
  const line = fc.tuple(label, fc.integer({ min: 1, max: 6 })).map(([words, tens]) => `${words} ${tens}0.00`);
  const addsUp = (foot) => {
    const terms = termsOf([SALE, ...foot].join("|"), 4000);
    if (!terms) return;
    const { charges = [], cash_cents = 0, credit_cents = 0, due_cents = 0, cash_back_cents = 0 } = terms;
    expect(charges.reduce((all, cents) => all + cents, cash_cents + credit_cents + due_cents)).toBe(
      4000 + cash_back_cents,
    );
  };
  fc.assert(fc.property(fc.array(line, { maxLength: 5 }), addsUp), { seed: 15, numRuns: 300 });
});
