import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readExpenses } from "../../../src/shared/books/exchange/read.ts";
import { countryOrder } from "../../../src/shared/finance/country.ts";
import { booksOrder, knownOrders, type Witness } from "../../../src/shared/finance/date-order.ts";
import { readLedger } from "../../../src/shared/finance/ledger/read.ts";
import { FIRST_RULES, readFigures } from "../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../src/shared/finance/receipt/verify.ts";
import { readStatement } from "../../../src/shared/finance/statement/read.ts";
import { answering, paper } from "../../support/paper.ts";

test.each([
  ["Austin, TX 78701", "MDY"],
  ["AUSTIN,TX78701-1234", "MDY"],
  ["Austin, Texas 78701", "MDY"],
  ["Tel (512) 867-5309", "MDY"],
  ["CANADA DRY 1.99|Seattle, WA 98101|10:15 AM PST", "MDY"],
  ["14 High Street, Leeds LS1 4AB", "DMY"],
  ["Auckland 1010|New Zealand|Total $4.00", "DMY"],
  ["ABN 12 345 678 901|Total $4.00", "DMY"],
  ["VAT Reg No: 123 4567 89", "DMY"],
  ["IBAN DE02 1203 0000 0000 2020 51", "DMY"],
  ["Tel: +44 (0)20 7946 0000", "DMY"],
  ["Total €4,00", "DMY"],
  ["Rechnung|Betrag 4,00", "DMY"],
  ["Total $4.00", null],
  ["Toronto ON M5H 1A1|(416) 867-5309", null],
  ["Facture|Montant 4,00 $", null],
  ["San Juan, PR 00901|Fecha|Importe", null],
  ["San Jose, CA 95113|Bill to: Leeds LS1 4AB|Total $4.00", null],
  ["Terminal ID 83211", null],
  ["BOLT M8 4HX|Bonus +30 12345678|Made in Germany|Total $4.00", null],
])("the country of %s gives %s", (text, order) => {
  expect(countryOrder(text.replaceAll("|", "\n"))).toBe(order);
});

describe("a receipt, with no order known", () => {
  const options = { date_order: null, currency: "USD", today: "2026-06-01", rules: FIRST_RULES };
  const input = (text: string) => ({ text: `${text}\nTotal 4.00`, source: "text" as const });

  test.each([
    ["03.04.2025", "2025-04-03"],
    ["03.04.2025\nTea $4.00", null],
    ["03/04/2025", null],
    ["04/04/2025", "2025-04-04"],
    ["11/02/2026", "2026-02-11"],
    ["06/03/2026", null],
  ])("dated %j is read as %s", (text, date) => {
    expect(readFigures(input(text), options).date).toBe(date);
  });

  test("passes under neither reading", () => {
    for (const date of ["2025-03-04", "2025-04-03", null]) {
      const checks = verifyFigures(input("03/04/2025"), { date, total_cents: 400, currency: "USD" }, options);
      expect(checks).toContainEqual(expect.objectContaining({ name: "date_order", result: "doubt" }));
    }
  });
});

describe("rows, with no order known", () => {
  const options = { ...answering(), date_order: null };
  const table = (...dates: string[]) =>
    paper(["Date,Description,Amount", ...dates.map((date) => `${date},Elm Cafe,-4.00`)].join("\n"));

  test.each([
    [["02.03.2026", "05.03.2026"], "2026-03-02"],
    [["02/03/2026", "11/03/2026"], "2026-03-02"],
    [["02/03/2026", "02/13/2026"], "2026-02-03"],
  ])("dated %s begin on %s", (dates, date) => {
    expect(readStatement(table(...dates), options)).toMatchObject({
      outcome: "read",
      statement: { rows: [{ date }, {}] },
    });
    const { rows } = readExpenses(table(...dates), { ...options, currency: "USD" });
    expect(rows[0]?.date).toBe(date);
  });

  test("are asked about when either order fits", () => {
    const asked = { outcome: "held", question: "date_order" };
    expect(readStatement(table("02/03/2025"), options)).toMatchObject(asked);
    expect(readLedger(paper("1042 3/4/2025 Acme Plumbing 125.00"), options)).toMatchObject(asked);
  });
});

describe("the books' order", () => {
  const elm = { source: "vendor:elm", currency: "USD" };
  const saw = (source: string, shown: "MDY" | "DMY", answered = false): Witness => ({
    ...elm,
    source,
    shown,
    answered,
  });
  const orderBy = (witnesses: Witness[], more = {}) =>
    booksOrder(elm, { known: knownOrders(witnesses), setting: null, rule: null, ...more });

  test("is the issuer's, then the setting, then that of all the documents, then the rule", () => {
    expect(orderBy([saw(elm.source, "DMY")], { setting: "MDY" })).toBe("DMY");
    expect(orderBy([saw("oak", "DMY")], { setting: "MDY", rule: "DMY" })).toBe("MDY");
    expect(orderBy([saw("oak", "DMY")], { rule: "MDY" })).toBe("DMY");
    expect(orderBy([], { rule: "MDY" })).toBe("MDY");
    expect(orderBy([saw("oak", "DMY")])).toBe("DMY");
  });

  test("is not settled by a majority, by another currency, or by one answer against every document", () => {
    expect(orderBy([saw("oak", "MDY"), saw("ash", "MDY"), saw("fir", "DMY")])).toBeNull();
    expect(orderBy([{ ...saw(elm.source, "DMY"), currency: "GBP" }])).toBeNull();
    expect(orderBy([saw("oak", "MDY"), saw("fir", "DMY", true)])).toBeNull();
  });

  test("is a person's answer where the documents disagree", () => {
    expect(orderBy([saw("oak", "MDY"), saw("ash", "DMY"), saw("fir", "DMY", true)])).toBe("DMY");
  });

  test("does not depend on the sequence of the documents", () => {
    const witness = fc.tuple(fc.constantFrom(elm.source, "oak"), fc.constantFrom("MDY" as const, "DMY" as const));
    const property = fc.property(fc.array(witness, { maxLength: 5 }), (pairs) => {
      const witnesses = pairs.map(([source, shown]) => saw(source, shown));
      expect(knownOrders(witnesses.toReversed())).toEqual(knownOrders(witnesses));
    });
    fc.assert(property, { seed: 14 });
  });
});
