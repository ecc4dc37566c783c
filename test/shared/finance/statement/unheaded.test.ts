import { expect, test } from "vitest";
import { extractText } from "../../../../src/shared/documents/extract/index.ts";
import { classify } from "../../../../src/shared/finance/classify.ts";

test.each([
  ["signed amounts", "statement", "3/14/25,1042,Elm Yard,-125.00\n3/18/25,1043,Oak Books,-12.50\n"],
  ["the bank's wording", "statement", "3/14/25,1042,CHECK,125.00,,875.00\n3/18/25,0,POS OAK BOOKS,12.50,,862.50\n"],
  ["a balance", "statement", "1042,3/14/25,Elm Yard,125.00,,875.00\n1043,3/18/25,Oak Books,12.50,,862.50\n"],
  ["payees and bare amounts", "moms_ledger", "3/14/25,1042,Elm Yard,125.00\n3/18/25,1043,Oak Books,12.50\n"],
])("a table with no headings, a check column and %s is a %s", async (_, kind, file) => {
  expect(classify((await extractText(Buffer.from(file))).text)).toBe(kind);
});

test.each([
  [
    "starts its rows with an account's number",
    "Konto;Buchung;Text;Belastung;Gutschrift\n1425 0000;09.05.2026;Elm Yard;3.20;\n",
  ],
  ["has timestamps for dates", "DEBIT,20260114120000[0:GMT],Elm,-8.50\nCREDIT,20260115120000[0:GMT],Oak,2.00\n"],
])("a table that %s is a statement", async (_, file) => {
  expect(classify((await extractText(Buffer.from(file))).text)).toBe("statement");
});
