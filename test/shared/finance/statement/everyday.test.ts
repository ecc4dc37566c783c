import { expect, test } from "vitest";
import { extractText } from "../../../../src/shared/documents/extract/index.ts";
import { classify } from "../../../../src/shared/finance/classify.ts";
import { readLedger } from "../../../../src/shared/finance/ledger/read.ts";
import { readStatement } from "../../../../src/shared/finance/statement/read.ts";
import { answering } from "../../../support/paper.ts";
import { useServer } from "../../../support/server.ts";

const server = useServer();
const textOf = async (file) => (await extractText(Buffer.from(file))).text;
const read = async (file, answer = {}) => readStatement(await textOf(file), answering(answer));
const ledger = async (file, answer = {}) => readLedger(await textOf(file), answering(answer));
const rowsOf = (reading) => reading.statement.rows.map((row) => `${row.date} ${row.amount_cents}`);

const CSV = "Date,Description,Amount\n";
const PAPER = "Alder Creek Bank\nStatement period: 03/01/2025 - 03/31/2025\n";
const OUT = ["2025-03-14 -4510", "2025-03-18 -12500"];
const MIXED = ["2025-03-14 -4510", "2025-03-15 120000", "2025-03-18 -12500"];

test.each([
  ["a shop called New Balance is a row", `${CSV}3/14/25,ELM,-45.10\n3/18/25,NEW BALANCE,-125.00`, OUT],
  ["on paper too", `${PAPER}Withdrawals\n03/14 ELM 45.10\n03/18 NEW BALANCE 125.00`, OUT],
  [
    "a title gives a table its year",
    "Statement for March 2025\n| Date | Payee | Amount |\n|---|---|---|\n| 03/14 | Elm | -45.10 |\n| 03/18 | Oak | -125.00 |",
    OUT,
  ],
  [
    "December under a January title is the year before",
    `January 2025 statement\n${CSV}12/30,Elm,-45.10\n12/31,Oak,-125.00`,
    ["2024-12-30 -4510", "2024-12-31 -12500"],
  ],
  ["a title may give the year alone", "Bank statement 2025\nWithdrawals\n03/14 ELM 45.10\n03/18 OAK 125.00", OUT],
  [
    "titles sign the rows of a table",
    `${PAPER}Withdrawals\n3/14/25\tELM\t45.10\nDeposits\n3/15/25\tASH\t1,200.00\nChecks\n3/18/25\tOAK\t125.00`,
    MIXED,
  ],
  [
    "commas in names and amounts make no table",
    `${PAPER}Withdrawals\n03/14/2025 ELM, INC 1,045.10\n03/18/2025 OAK, LLC 1,125.00`,
    ["2025-03-14 -104510", "2025-03-18 -112500"],
  ],
  ["an indented line is no heading", `${PAPER}Withdrawals\n03/14 ELM 45.10\n    Cedar Rapids\n03/18 OAK 125.00`, OUT],
  [
    "a total shows that a line was no heading",
    `${PAPER}Withdrawals\n03/14 ELM 45.10\nCedar Rapids\n03/18 OAK 125.00\nTotal withdrawals 170.10`,
    OUT,
  ],
  ["blank lines change nothing", `${PAPER}\nWithdrawals\n\n03/14 ELM\n\nYARD 45.10\n\n\f03/18 OAK 125.00\n`, OUT],
  [
    "unheaded columns may come in any order",
    "954.90,,45.10,ELM,3/14/25\n2154.90,1200,,ASH,3/15/25\n2029.90,,125.00,OAK,3/18/25",
    MIXED,
  ],
  [
    "of two unheaded dates the earlier is the purchase's",
    "3/16/25,ELM,3/14/25,-45.10\n3/18/25,OAK,3/18/25,-125.00",
    OUT,
  ],
  ["dates may be counts of days", "45730,ELM,-45.10\n45731,ASH,1200.00\n45734,OAK,-125.00", MIXED],
  [
    "an amount with a decimal comma is no check number",
    "3/14/25;-45,10;*;ELM\n3/15/25;1200,00;*;ASH 1,00\n3/18/25;-125,00;*;OAK",
    MIXED,
  ],
  ["one signed row is a statement", "03/18/2025 CHECK 1042 -125.00", ["2025-03-18 -12500"]],
])("%s", async (_, file, rows) => {
  const reading = await read(file);
  expect(reading).toMatchObject({ outcome: "read" });
  expect(rowsOf(reading)).toEqual(rows);
  expect(classify(await textOf(file))).toMatch(/statement/);
});

test.each([
  [
    "a row with neither date nor amount",
    `${CSV}3/14/25,ELM,-45.10\nsoon,ASH,lots\n3/18/25,OAK,-125.00`,
    /^Line 3 /,
    { skip_lines: [3] },
    OUT,
  ],
  [
    "a bad line below blank ones",
    `${PAPER}\nWithdrawals\n\n03/14 ELM 45.10\n03/16 ASH 4#.1?\n03/18 OAK 125.00`,
    /^Line 7 /,
    { skip_lines: [7] },
    OUT,
  ],
  [
    "an unknown heading and no totals",
    `${PAPER}Withdrawals\n03/14 ELM 45.10\nGifts And Grants\n03/15 ASH 1,200.00\nChecks\n03/18 OAK 125.00`,
    /under "Gifts And Grants"/,
    { money_out: "negative" },
    MIXED,
  ],
])("%s holds a statement until it is answered", async (_, file, reason, answer, rows) => {
  expect(await read(file)).toMatchObject({ outcome: "held", reason: expect.stringMatching(reason) });
  const answered = await read(file, answer);
  expect([answered.outcome, rowsOf(answered)]).toEqual(["read", rows]);
});

test("headings with no rows are refused", async () => {
  expect(await read(CSV)).toMatchObject({ outcome: "unreadable", reason: expect.stringMatching(/no transactions/) });
});

test("a row takes the currency beside its amount, and the payee before the bank's word for it", async () => {
  const { statement } = await read("14 Mar 25,-£45.10,EFTPOS DEBIT,ELM\n18 Mar 25,-£125.00,DIRECT DEBIT,OAK");
  expect(statement).toMatchObject({ currency: "GBP", rows: [{ description: "ELM" }, { description: "OAK" }] });
});

test.each([
  ["dates as counts of days", "Check,Date,Payee,Amount\n1042,45718,Elm Yard,125\n1043,45725,Oak Books,12.5"],
  ["the same with no headings", "1042,45718,Elm Yard,125\n1043,45725,Oak Books,12.5"],
  [
    "a line for each part",
    "Check: 1042\nDate: 3/2/25\nPayee: Elm Yard\nAmount: $125\n\nCheck: 1043\nDate: 3/9/25\nPayee: Oak Books\nAmount: $12.50",
  ],
])("a ledger may have %s", async (_, file) => {
  expect(classify(await textOf(file))).toBe("moms_ledger");
  expect(await ledger(file)).toMatchObject({
    outcome: "read",
    entries: [
      { check_number: "1042", date: "2025-03-02", payee: "Elm Yard", amount_cents: 12500 },
      { check_number: "1043", date: "2025-03-09", payee: "Oak Books", amount_cents: 1250 },
    ],
  });
});

test("a ledger that misses its total is held until it is accepted", async () => {
  const file = "Check ledger\n\n1042 3/2/25 Elm $125.00\n1043 3/9/25 Oak $12.50\nTotal $147.50";
  expect(await ledger(file)).toMatchObject({
    outcome: "held",
    reason: expect.stringMatching(/^Line 5 .* 10\.00 away/),
  });
  expect((await ledger(file, { accept: true })).outcome).toBe("read");
});

test.each([
  [
    "Date,Name,Amount,Status\n1/13/26,Elm,-5,Posted\n1/14/26,Oak,-7,Pending\n1/14/26,Ash,-8,Declined\n",
    "line 3 (pending), line 4 (declined)",
  ],
  [
    `${PAPER}Withdrawals\n03/04 ELM 4.50\n\nPending transactions\n03/31 OAK 1.00`,
    'line 7 (under "pending transactions")',
  ],
])("a posted statement names the rows that it left out", async (file, lines) => {
  const document = await server.ingest(file);
  expect(document).toMatchObject({ status: "posted", reason: `Left out of the books: ${lines}.` });
  expect(document.transactions).toHaveLength(1);
});
