import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { classify } from "../../../../src/shared/finance/classify.ts";
import { paper } from "../../../support/paper.ts";
import { judge } from "./judge.ts";

// Every bill here is invented. Two spaces part the columns.
const NIGHTS = "5/4/2025  Room  100.00|5/4/2025  Tax  13.00|5/5/2025  Room  100.00|5/5/2025  Tax  13.00";
const FOLIO = `Arrival 5/4/2025  Room 12|Departure 5/6/2025|Rate: $110.00|${NIGHTS}|5/6/2025  VS *1002  (226.00)|Balance 0.00`;
const shipment = (net, tax, total) => `Lamp ${net}|Subtotal ${net}|Tax ${tax}|Total for this shipment ${total}`;
const SHIPMENTS = `${shipment("30.00", "1.80", "31.80")}|${shipment("10.00", "0.60", "10.60")}`;

describe("the expense is this period's charges", () => {
  test.each([
    ["under an unpaid balance", "Previous balance 70.00|Water 45.00|Total due 115.00"],
    ["under a credit", "Opening balance 70.00 CR|Water 45.00|Amount due 25.00 CR"],
    ["after a part payment", "Last bill 70.00|Payment 30.00 CR|Past due 40.00|New charges 45.00|Total due 85.00"],
    ["with a late fee", "Previous balance 70.00|Late payment fee 5.00|Current charges 40.00|Total due 115.00"],
    ["above the arrears", "Subtotal 40.00|Tax 5.00|Total 45.00|Previous unpaid balance 70.00|Amount due 115.00"],
    ["beside what is outstanding", "Outstanding invoices 70.00|Water 45.00|Total due 115.00"],
    ["under the amount due", "Total due 115.00|Previous balance 70.00|Current charges 45.00"],
    ["in a row under headings", "Previous Balance  Payments  Current Charges  Total Due|70.00  0.00  45.00  115.00"],
    [
      "beside a running balance",
      "Balance forward  70.00|6/2/2025  Payment  -50.00  20.00|6/9/2025  Mowing  45.00  65.00|Amount due 65.00",
    ],
    [
      "whatever the later pages break down",
      "Previous balance 70.00|Payment -70.00|Phone 30.00|Internet 15.00|Total due 45.00|Plan 28.00|Tax 2.00|Total for phone 30.00",
    ],
  ])("%s", (_, text) => {
    const { read, total } = judge(text);
    expect([read.total_cents, total.result], total.detail).toEqual([4500, "pass"]);
  });

  test("for any balance, payment and charges, and an amount due that is out never passes", async () => {
    const cents = fc.integer({ min: 100, max: 90_000 });
    await fc.assert(
      fc.property(cents, cents, cents, cents, fc.integer({ min: 1, max: 99 }), (before, paid, gas, power, error) => {
        const bill = (due) =>
          Object.entries({ "Previous balance": before, Payment: -paid, Gas: gas, Power: power, "Amount due": due })
            .map(([label, amount]) => `${label} ${formatCents(amount)}`)
            .join("|");
        const due = before - paid + gas + power;
        expect(judge(bill(due))).toMatchObject({ read: { total_cents: gas + power }, total: { result: "pass" } });
        expect(judge(bill(due + error)).total.result).not.toBe("pass");
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe("a bill's total is read and confirmed", () => {
  test.each([
    ["on a folio that prints none", FOLIO, 22600],
    [
      "on a folio that totals its credits",
      `${NIGHTS}|Amex -226.00|Total charges 226.00|Total credits -226.00|Balance due 0.00`,
      22600,
    ],
    ["of several shipments", `${SHIPMENTS}|Order total 42.40`, 4240],
    [
      "of shipments that are summed again",
      `Order total 42.40|${SHIPMENTS}|Subtotal 40.00|Tax 2.40|Grand total 42.40`,
      4240,
    ],
    [
      "after a gift card",
      "Order total 19.40|Lamp 40.00|Subtotal 40.00|Tax 2.40|Gift card -23.00|Grand total 19.40",
      1940,
    ],
    ["after points", "Subtotal 40.00|Tax 2.40|Reward points -1.00|Total 41.40|Visa 41.40", 4140],
    ["when a gift card leaves nothing", "Lamp 40.00|Subtotal 40.00|Gift card -40.00|Grand total 0.00", 0],
    ["above the items", "Subtotal:|$40.00|Tax:|$2.40|Grand total:|$42.40|Lamp|$40.00", 4240],
    ["beside an address", "Lamp 40.00|Ship to:  Subtotal:  40.00|Card Lane, Dayton  Shipping:  2.40|Total 42.40", 4240],
    ["in a row under headings", "Lamp 40.00|Subtotal  Sales Tax  Amount Due|40.00  2.40  42.40", 4240],
    [
      "at the head of its summary",
      "Total due 23.00|Charges 27.00|Credits -5.00|Tax 1.00|Total 23.00|Storage 9.00",
      2300,
    ],
    ["with what is left to pay at the top", "Balance due 12.40|Lamp 42.40|Total 42.40|Amount paid 30.00", 4240],
    ["under rows of VAT", "Subtotal 300.00|7%  100.00  7.00|19%  200.00  38.00|VAT total 45.00|Total 345.00", 34500],
    ["under a bare tax rate", "Subtotal 200.00|Sales tax 3%|Total 206.00", 20600],
    [
      "across two pages",
      "Wood 500.00|Balance carried forward 500.00|Balance brought forward 500.00|Paint 100.00|Total 600.00",
      60000,
    ],
    [
      "above an early-payment offer",
      "Subtotal 100.00|Tax 19.00|Total 119.00|If paid within 10 days, amount due 116.62",
      11900,
    ],
    ["beside a conversion", "Subtotal $20.00|VAT $4.00 (€3.68)|Total $24.00", 2400],
    [
      "beside a fee in the small print",
      "A late fee of $12.00 will be added after the due day|Dues 60.00|Total due 60.00",
      6000,
    ],
    ["beside an item's return value", "Gauze 6.00|RETURN VALUE 6.00|Subtotal 6.00|Tax 0.45|Total 6.45", 645],
    ["in German", "Papier 100,00|Nettosumme 100,00|MwSt 19% 19,00|Bruttosumme 119,00|Zahlbetrag 119,00", 11900],
    ["in Italian", "Carta 50,00|Imponibile 50,00|IVA 22% 11,00|Totale documento 61,00", 6100],
    ["in Japanese", "弁当 ¥1,000|商品の小計 ¥1,000|消費税 ¥80|合計 ¥1,080|お預り ¥2,000|お釣り ¥920", 108000],
    ["on a French credit note", "Avoir n° AV-12|Total HT 50,00|TVA 10,00|Total TTC 60,00", -6000],
  ])("%s", (_, text, cents) => {
    const { read, total } = judge(text);
    expect([read.total_cents, total.result], total.detail).toEqual([cents, "pass"]);
  });
});

describe("a bill's total does not pass", () => {
  test.each([
    ["when it is only the earlier balance", "Previous balance 70.00|Total amount due 70.00"],
    ["when an earlier balance cannot be taken out", "Previous balance 70.00|Total amount due 115.00"],
    ["beside a second bill", "Previous balance 70.00|Water 45.00|Total due 115.00|Lamp 9.00|Total 9.00"],
    ["when a folio's payment misses its charges", FOLIO.replace("226.00", "236.00")],
    ["when the shipments miss it", `${SHIPMENTS}|Order total 52.40`],
    ["when the order was refunded since", "Subtotal 40.00|Grand total 40.00|Refund total 40.00"],
  ])("%s", (_, text) => {
    const { total } = judge(text);
    expect(total.result, total.detail).not.toBe("pass");
  });

  test("as a refund where a purchase lowers a prepaid balance", () => {
    const { read } = judge("Coffee 21.20|Total 21.20|Previous balance 50.00|Redeemed -21.20|New balance 28.80");
    expect(read.total_cents).toBe(2120);
  });
});

describe("a bill's date", () => {
  test.each([
    ["follows its title and number", "Rechnung Nr. 22 vom 06.05.2025|Leistungsdatum: 26.04.2025"],
    ["is not the order's", "Invoice|Order date: May 1, 2025|Date: May 6, 2025"],
    ["is not an item's", "Lawn Co|May 6, 2025|Date  Description  Amount|4/21/2025  Mowing  45.00"],
    ["is not the due date under a heading", "Date  Invoice #|5/6/2025  31|Terms  Due Date|Net 15  5/21/2025"],
    ["is told from an amount due in the headings", "Bill Date  Due Date  Amount Due|5/6/2025  5/26/2025  $9.00"],
    ["is not that of the invoice that a credit note undoes", "Credit memo|Date: May 6, 2025|Invoice date: May 1, 2025"],
    ["is found among no-break spaces", "Due Date\tInvoice Date|5/26/2025\t5/6/2025".replaceAll(" ", "\u00a0")],
    ["is the order's in German", "Bestellung aufgegeben am: 6. Mai 2025|versandt am 7. Mai 2025"],
    ["is the invoice's in Dutch", "Factuurdatum 6 mei 2025|Vervaldatum 5 juni 2025"],
    ["is a folio's last day", FOLIO],
    ["is the day that a car came back", "Car rental|Pickup 5/3/2025 9:10 AM|Return 5/6/2025 8:55 AM"],
  ])("%s", (_, text) => {
    const { read, date } = judge(text);
    expect([read.date, date.result], date.detail).toEqual(["2025-05-06", "pass"]);
  });
});

describe("the currency, in books kept in dollars,", () => {
  test.each([
    ["Währung: EUR|Total 4,00", "EUR", "pass"],
    ["Total $4.00|All amounts are in Australian dollars.", "AUD", "pass"],
    ["Total 4.00|Please pay in GBP to account 4410", "GBP", "pass"],
    ["Total 4,00|Net à payer 4,00 euros", "EUR", "pass"],
    ["달빛 식당|김밥 4,500|Total 4,500", "KRW", "pass"],
    ["합계 4,500원", "KRW", "pass"],
    ["Toner $100.00|HST 13% $13.00|Total $113.00", "CAD", "pass"],
    ["CAD drawings 4.00|Total 4.00", "USD", "pass"],
    ["Seller, Leeds LS1 4AB|Buyer, Dayton, OH 45402|Total $4.00", "USD", "pass"],
    ["14 High Street, Leeds LS1 4AB|Total 4.00", "GBP", "doubt"],
    ["Toronto, ON M5H 1K4|Total $4.00", "CAD", "doubt"],
  ])("of %s is %s: %s", (text, currency, result) => {
    const checked = judge(text);
    expect([checked.read.currency, checked.currency.result]).toEqual([currency, result]);
  });
});

test("a hotel's folio is not taken for a statement", () => {
  expect(classify(paper(`Larkspur Inn|${FOLIO}`.replaceAll("|", "\n"), "pdf"))).toMatch(/^(?:receipt|invoice)$/);
});
