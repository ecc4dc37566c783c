import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { extractPdf } from "../../../../../src/shared/documents/extract/pdf/pdf.ts";
import { extractPlain } from "../../../../../src/shared/documents/extract/plain.ts";
import { classify } from "../../../../../src/shared/finance/classify.ts";
import type { StatementAnswer } from "../../../../../src/shared/finance/contracts/statement.ts";
import type { DocumentText } from "../../../../../src/shared/finance/contracts/text.ts";
import { readStatement } from "../../../../../src/shared/finance/statement/read.ts";
import { answering } from "../../../../support/paper.ts";
import { typeset } from "../../../../support/typeset.ts";

const FOLDER = new URL("../../../../support/printed/", import.meta.url);
const layout = (name: string): string => readFileSync(new URL(name, FOLDER), "utf8");

/** Every layout prints the same month of a checking account, or of a card: the day, and the cents. */
const BANK = [
  "02 90000",
  "04 -3587",
  "06 -12000",
  "10 -7550",
  "16 -12985",
  "17 25000",
  "18 -6410",
  "20 -30000",
  "31 -1100",
];
const CARD = ["04 -3587", "10 31000", "14 1000", "16 -12985", "18 -192", "18 -6410", "31 -425"];

function typed(text: string): DocumentText {
  const extraction = extractPlain(new TextEncoder().encode(text));
  if (extraction?.outcome !== "text") throw new Error("It gave no text.");
  return extraction.text;
}

async function printed(text: string): Promise<DocumentText> {
  const extraction = await extractPdf(await typeset(text));
  if (extraction.outcome !== "text") throw new Error("It gave no text.");
  return extraction.text;
}

const read = (text: DocumentText, answer: StatementAnswer = {}) => readStatement(text, answering(answer));

function statementOf(text: DocumentText, answer: StatementAnswer = {}) {
  const reading = read(text, answer);
  if (reading.outcome !== "read") throw new Error(reading.reason);
  return reading.statement;
}

const daysAndCents = (text: DocumentText): string[] =>
  statementOf(text)
    .rows.map(({ date, amount_cents }) => `${date.replace("2026-03-", "")} ${amount_cents}`)
    .sort();
const amounts = (text: string, answer: StatementAnswer = {}): number[] =>
  statementOf(typed(text), answer).rows.map((row) => row.amount_cents);

describe.each(readdirSync(FOLDER))("%s", (name) => {
  test("is a statement, and gives the month's rows as a PDF and as plain text", async () => {
    const [pdf, plain] = [await printed(layout(name)), typed(layout(name))];
    expect([classify(pdf), classify(plain)]).toEqual(["statement", "scanned_statement"]);
    for (const text of [pdf, plain]) expect(daysAndCents(text)).toEqual(name.startsWith("card") ? CARD : BANK);
  });

  if (name === "bank-columns-only.txt") return;
  test("is held when a row's amount is a cent out", () => {
    const lines = layout(name).split("\n");
    const at = lines.findIndex((line) => line.includes("35.87"));
    expect(read(typed(lines.with(at, lines[at]?.replace("35.87", "35.88") ?? "").join("\n"))).outcome).toBe("held");
  });
});

test("a text stored with no cells still tells debits from credits by where its lines end", async () => {
  const { source, lines } = await printed(layout("bank-columns-only.txt"));
  expect(daysAndCents({ source, lines: lines.map(({ cells: _, ...line }) => line) })).toEqual(BANK);
});

test("columns that only position tells apart are asked about once the spacing is lost", () => {
  const squeezed = layout("bank-columns-only.txt").replace(/ +/g, " ");
  expect(read(typed(squeezed))).toMatchObject({ outcome: "held", question: "money_out" });
});

test("an amount before its description keeps the whole description, and any figure in it", async () => {
  const { rows } = statementOf(await printed(layout("bank-amount-first.txt")));
  expect(rows.find(({ amount_cents }) => amount_cents === -6410)?.description).toMatch(/TOTAL WINE BARN.*BACK 20\.00$/);
});

test("a credit union's checking account is checked alone, and named by the member's number", () => {
  expect(statementOf(typed(layout("bank-credit-union.txt")))).toMatchObject({
    account: "4417",
    opening_cents: 500000,
  });
});

const SPENT = "Statement for March 2026\nWITHDRAWALS\n03/04 ELM CAFE 4.50\n03/15 OAK BOOKS 12.00\n";

test.each([
  ["in capitals", "STEWARDSHIP\n03/20 PLATE 90.00"],
  ["with a bare total", "Total 16.50\nMember Giving\n03/20 PLATE 90.00\nTotal 90.00"],
  ["with a count and a sum", "Tithes 1 item totaling $90.00\n03/20 PLATE 90.00"],
  ["over column headings", "LOCKBOX 2026\nThank you for banking with us.\nDate Description Amount\n03/20 PLATE 90.00"],
])("gifts under an unknown heading %s are asked about, unless the balances settle them", (_, gifts) => {
  expect(read(typed(SPENT + gifts))).toMatchObject({ outcome: "held", question: "money_out" });
  expect(amounts(SPENT + gifts, { money_out: "negative" })).toEqual([-450, -1200, 9000]);
  expect(amounts(`Opening balance 100.00\nClosing balance 173.50\n${SPENT}${gifts}`)).toEqual([-450, -1200, 9000]);
});

test.each(["16.50", "Two items 16.50", "Card 3321 subtotal 16.50"])("the subtotal %j is never a row", (line) => {
  expect(amounts(SPENT + line)).toEqual([-450, -1200]);
});

test("an undated row that happens to equal those above it is kept when the balances need it", () => {
  const text = `Opening balance 100.00\nClosing balance 67.00\n${SPENT}ASH PAINT 16.50`;
  expect(amounts(text)).toEqual([-450, -1200, -1650]);
});

test.each([
  ["a tie", "Statement March 2026\n03/04 Elm Cafe -4.50\n03/15 Oak Books 12.00"],
  ["a majority", "Credit card statement March 2026\n03/04 Elm Cafe -4.50\n03/15 Oak Books 12.00\n03/16 Ash Paint 3.00"],
  ["a bare total", "Statement March 2026\n03/04 Elm Cafe 4.50\n03/15 Oak Books 12.00\nTotal 16.50"],
])("%s does not settle the sign", (_, text) => {
  expect(read(typed(text))).toMatchObject({ outcome: "held", question: "money_out" });
});

test.each([
  ["Currency: CAD\nDate Description Amount", "4.50", "CAD"],
  ["All amounts are in EUR\nDate Description Amount", "4.50", "EUR"],
  ["Date Description Amount (SGD)", "4.50", "SGD"],
  ["Date  Description  Foreign amount (EUR)  Amount", "4.50", null],
  ["Date Description Amount", "£4.50", "GBP"],
  ["Date Description Amount", "4.50 CHF", "CHF"],
  ["Date Description Amount", "$4.50", null],
])("under %j, %s is in %s whatever a description names", (head, amount, currency) => {
  const text = `Statement March 2026\n${head}\n15 Mar Cafe EUR 3.90 Paris -${amount}`;
  expect(statementOf(typed(text))).toMatchObject({ currency, rows: [{ amount_cents: -450 }] });
});

test("amounts in two currencies are asked about", () => {
  const text = "Statement March 2026\n15 Mar Elm Cafe -£4.50\n16 Mar Oak Books -€9.00";
  expect(read(typed(text))).toMatchObject({ outcome: "held", question: "currency" });
});

test("a check that is returned and paid again is two payments and a credit", () => {
  const text = `Bank statement March 2026
Checks
Number  Date  Amount   Number  Date  Amount
1041  03/06  100.00   1041  03/16  100.00
Deposits
03/07  Returned check 1041  100.00`;
  expect(amounts(text)).toEqual([-10000, -10000, 10000]);
});

test("amounts that stand between two headings take the sign of neither, until the other column has one", () => {
  const text = `Checking statement March 2026
Date      Description            Debit           Credit
03/14     Elm Cafe                        35.87`;
  expect(read(typed(text))).toMatchObject({ outcome: "held", question: "money_out" });
  expect(amounts(`${text}\n03/15     Plate                                           90.00`)).toEqual([-3587, 9000]);
});

test("a description that goes on in a bank's words does not turn the rows under it", () => {
  const text = `Checking statement March 2026
Deposits
03/04    Reversal of               10.00
         Service Charges
03/15    Plate                     20.00`;
  expect(read(typed(text))).toMatchObject({ outcome: "held", question: "money_out" });
  expect(amounts(`${text}\nTotal deposits   30.00`)).toEqual([1000, 2000]);
});

test("a card's row above the first column headings is a row", () => {
  const text =
    "Visa card statement 03/31/2026\nPrevious balance 0.00\n03/14 Elm Cafe 4.50\nDate Description Amount\n03/15 Oak Books 12.00";
  expect(amounts(text)).toEqual([-450, -1200]);
});

const part = (title: string, opening: string, row: string, closing: string): string =>
  `${title}\nBeginning balance ${opening}\n${row}\nEnding balance ${closing}\n`;

test("two months in one file are one account, over both periods", () => {
  const text =
    part("Period 02/01/2026 - 02/28/2026", "100.00", "02/14 Elm Cafe 4.50", "95.50") +
    part("Period 03/01/2026 - 03/31/2026", "95.50", "03/24 Oak Books 12.00", "83.50");
  expect(statementOf(typed(text))).toMatchObject({
    period: { from: "2026-02-01", to: "2026-03-31" },
    opening_cents: 10000,
    closing_cents: 8350,
  });
});

test("savings and checking under one number keep that number, so that their rows pair with a download's", () => {
  const savings = part("Regular Savings", "25.00", "03/31 Dividend 0.02", "25.02");
  const text = `March 2026\nAccount 12344417\n${savings}${part("Free Checking", "100.00", "03/14 Elm Cafe 4.50", "95.50")}`;
  const { account, rows } = statementOf(typed(text));
  expect([account, ...rows.map((row) => row.account)]).toEqual(["4417", null, null]);
});

test("a loan's own table is left out beside the account that pays it", async () => {
  const text = `Lakes Credit Union
Statement period 03/01/26 to 03/31/26
BUSINESS CHECKING
Date    Description                    Amount      Balance
03/01   Beginning Balance                         1,000.00
03/15   Van payment                   -400.00       600.00
03/31   Ending Balance                              600.00
VAN LOAN
Date    Description          Amount    Principal   Interest     Balance
03/01   Beginning Balance                                      9,000.00
03/15   Payment              400.00     -360.00      40.00     8,640.00
03/31   Ending Balance                                         8,640.00`;
  const { rows, left_out } = statementOf(await printed(text));
  expect(rows.map((row) => row.amount_cents)).toEqual([-40000]);
  expect(left_out).toEqual([{ line: 10, why: "in a loan's account" }]);
});

test.each([
  ["Deposits", "Deposits returned", "1,088.00", [10000, -1200]],
  ["Withdrawals", "Withdrawals reversed", "912.00", [-10000, 1200]],
  ["Withdrawals", "Fees refunded", "912.00", [-10000, 1200]],
])("after %s, rows under %j take their sign from the balances, or are asked about", (first, second, closing, cents) => {
  const head = "Granite Bank\nChecking statement 03/01/2026 - 03/31/2026\n";
  const rows = `${first}\n03/04  Bramble  100.00\n${second}\n03/09  Item 22  12.00\n`;
  expect(readStatement(typed(head + rows), answering({}))).toMatchObject({ outcome: "held", question: "money_out" });
  const balanced = typed(`${head}Beginning balance 1,000.00\nEnding balance ${closing}\n${rows}`);
  expect(statementOf(balanced).rows.map((row) => row.amount_cents)).toEqual(cents);
});

test("a supplier's statement of account is a bill", () => {
  const text = `Oak Office Supply
STATEMENT
Statement date 03/31/2026    Credit limit 2,000.00
Date        Description       Charges   Credits   Balance
03/01/2026  Balance forward                        100.00
03/04/2026  Inv 1001            50.00              150.00
03/14/2026  Payment                      100.00     50.00
Amount due 50.00
Please remit to PO Box 1`;
  expect(classify(typed(text))).toBe("invoice");
});

test("accepting a difference does not also settle the sign under an unknown heading", () => {
  const text = `Opening balance 100.00\nClosing balance 173.51\n${SPENT}STEWARDSHIP\n03/20 PLATE 90.00`;
  expect(read(typed(text), { accept: true })).toMatchObject({ outcome: "held", question: "money_out" });
  expect(amounts(text, { accept: true, money_out: "negative" })).toEqual([-450, -1200, 9000]);
});

test("a row that may start on either of two dated lines is held, though the balances agree", () => {
  const squeezed = layout("card-one-date.txt").replace(/ +/g, " ");
  expect(read(typed(squeezed))).toMatchObject({ outcome: "held", question: "skip_lines" });
});

test("a third column after deposits and withdrawals is the balance, whatever it is headed", () => {
  const text = `Bank statement March 2026
Date     Description        Deposits    Withdrawals      Amount
03/01    Opening balance                                 100.00
03/14    Plate                 20.00                     120.00
03/15    Elm Cafe                              4.50      115.50`;
  expect(amounts(text)).toEqual([2000, -450]);
});

test.each([
  "Account statement\nOpening balance 500.00\nClosing balance 620.00\nBalanced fund 620.00",
  "Account statement\nStatement period: March 2026\n03/04 Fund -$50\n03/14 Fund +$20\n03/15 Dividend +$1",
])("a statement whose rows cannot be read is still no receipt: %j", (text) => {
  expect(classify(typed(text))).toBe("scanned_statement");
});

test("pounds on the rows put the day first, whatever the books' setting", () => {
  expect(statementOf(typed("Bank statement\n02/03/2026 Elm Cafe -£4.50")).rows[0]?.date).toBe("2026-03-02");
});

test.each([
  ["bank-date-between-lines.txt", 90000, /^Check Deposit \(Mobile\) Credit$/],
  ["bank-date-between-lines.txt", -3587, /^Debit Card Purchase - BRAMBLE .*EASTPORT MI$/],
  ["card-one-date.txt", 1000, /^PAPER MILL SUPPLY(?!.*PAYMENTS)/],
])("in %s the row of %i takes no words from its neighbours", (name, cents, description) => {
  const { rows } = statementOf(typed(layout(name)));
  expect(rows.find(({ amount_cents }) => amount_cents === cents)?.description).toMatch(description);
});
