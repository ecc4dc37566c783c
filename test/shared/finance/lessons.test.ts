import { expect, test } from "vitest";
import { chargeWording, flowWording } from "../../../src/shared/finance/lessons/scope.ts";

test.each([
  [
    "Online Transfer to SAV ...7731 transaction#: 2211873 01/05",
    "Online Transfer to SAV ...7731 transaction#: 99120 02/07",
    true,
  ],
  [
    "Online Transfer to SAV ...7731 transaction#: 2211873 01/05",
    "Online Transfer to SAV ...5522 transaction#: 99120 02/07",
    false,
  ],
  ["VESK RESERVE SWEEP JAN 2025 REF #IB0K2X9", "Vesk Reserve Sweep Feb 2025 ref #IB0ZZ71", true],
  ['Zelle payment to Orla Tenney for "cups" Conf# k2x9', 'Zelle payment to Orla Tenney for "float" Conf# abcd', true],
  ["Zelle payment to Orla Tenney JPM99a1", "Zelle payment to Imre Dask JPM99a1", false],
  ["VENMO *ORLA TENNEY 8558124430 NY", "VENMO *IMRE DASK 8558124430 NY", false],
])("a lesson on the row %j holds for %j: %j", (taught, later, holds) => {
  expect(flowWording(taught, "out")).not.toBeNull();
  expect(flowWording(taught, "out") === flowWording(later, "out")).toBe(holds);
});

test.each([
  "CHECK 1042",
  "VENMO PAYMENT 1023398812",
  "VENMO DES:PAYMENT ID:1023398812 INDN:HARBOR READERS CO ID:3264681992 WEB",
  "VENMO PAYMENT 250105 1023398812 HARBOR READERS",
  "PAYPAL INST XFER 250105",
  "ZELLE TRANSFER 88120",
  "WIRE TRANSFER OUT 2231",
  "ACH DEBIT 00912",
  "POS PURCHASE 0105",
])("%j names nobody, and so teaches nothing about other rows", (text) => {
  expect(flowWording(text, "out")).toBeNull();
});

test("a wallet's payout can be taught, and a bare deposit cannot", () => {
  expect([flowWording("VENMO CASHOUT 1023", "in"), flowWording("MOBILE DEPOSIT 88", "in")]).toEqual([
    "venmo cashout",
    null,
  ]);
});

test.each([
  ["VESKPAY DES:NET 011025 ID:6semjk1 CCD", "VESKPAY DES:TAX 011025 ID:6semjk2 CCD", false],
  ["VESKPAY DES:NET 011025 ID:6semjk1 CCD", "VESKPAY DES:NET 021025 ID:7aqq1 CCD", true],
  ["BULKWAY WHSE #12 PORTLAND OR", "POS DEBIT BULKWAY WHSE #55 SALEM OR", true],
  ["BULKWAY WHSE #12 PORTLAND OR", "BULKWAY GAS #12 PORTLAND OR", false],
  ["AMZN Mktp US*2K4AB1", "Amazon.com*RT4YU8", true],
])("the charges %j and %j are of one kind: %j", (one, other, same) => {
  expect(chargeWording(one) === chargeWording(other)).toBe(same);
});

test.each([
  ["VESK POINT FUND ACH 1123", "ACH DEBIT VESK POINT FUND 9981", true],
  ["VESK POINT FUND PPD ID: 1123", "Electronic Withdrawal VESK POINT FUND", true],
  ["ACH DEBIT BULKWAY 1123", "BULKWAY 00123", false],
  ["ACH DEBIT VESK POINT FUND", "ACH DEBIT VESK POINT FUND FEE", false],
])("an ACH entry %j and the row %j are alike: %j", (taught, later, holds) => {
  expect(flowWording(taught, "out") === flowWording(later, "out")).toBe(holds);
});
