import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatCents } from "../../../../../src/shared/core/money.ts";
import { extractPdf } from "../../../../../src/shared/documents/extract/pdf/pdf.ts";
import { readPrinted } from "../../../../../src/shared/finance/statement/printed/read.ts";
import { answering, CARD, paper, RUNNING, SECTIONED } from "../../../../support/paper.ts";
import { hasSharedData, sharedData } from "../../../../support/shared-data.ts";

const read = (text: string, answer = {}) => readPrinted(paper(text), answering(answer));
const squeezed = (text: string) => text.replace(/ +/g, " ");

function statementOf(reading: ReturnType<typeof read>) {
  if (reading.outcome !== "read") throw new Error(reading.reason);
  return reading.statement;
}
const rows = (text: string, answer = {}) =>
  statementOf(read(text, answer)).rows.map((row) => `${row.date} ${row.amount_cents} ${row.description}`);

describe.each([
  ["aligned columns", (text: string) => text],
  ["single spaces", squeezed],
])("with %s", (_, spaced) => {
  test("sections give the sign, and a December row belongs to the year before", () => {
    expect(rows(spaced(SECTIONED))).toEqual([
      "2024-12-20 50000 Remote deposit",
      "2024-12-18 -12500 Check 1042",
      "2025-01-09 -10050 Check 1045",
      "2025-01-02 -20000 Check 1043",
      "2024-12-28 -5420 Riverton Water Dept Web ID 99812",
      "2025-01-06 -4199 Total Wine Barn",
      "2025-01-14 -1200 Monthly service fee",
    ]);
    expect(statementOf(read(spaced(SECTIONED)))).toMatchObject({
      account: "7788",
      account_type: "bank",
      period: { from: "2024-12-15", to: "2025-01-14" },
      opening_cents: 200000,
      closing_cents: 196631,
    });
  });

  test("running balances settle the signs", () => {
    const found = statementOf(read(spaced(RUNNING))).rows;
    expect(found.map((row) => row.amount_cents)).toEqual([-4510, 30000, -12500, -6000]);
    expect(found[2]).toMatchObject({ check_number: "1042", line: 6 });
  });

  test("a card's purchases are money out, and a foreign amount under one is no row", () => {
    const statement = statementOf(read(spaced(CARD)));
    expect(statement).toMatchObject({
      account: "9021",
      account_type: "card",
      opening_cents: -31000,
      closing_cents: -13145,
    });
    expect(statement.rows.map((row) => row.amount_cents)).toEqual([31000, 1000, -8820, -5325]);
    expect(statement.rows[2]).toMatchObject({ date: "2024-12-30", posted_date: "2025-01-02" });
  });
});

test.each([
  ["all negative", "Statement March 2025\n03/04 Elm Cafe -4.50\n03/09 Oak Books -12.00", [-450, -1200]],
  [
    "one heading",
    "Bank statement 03/31/2025\nWithdrawals\n03/04 Elm Cafe 4.50\n03/09 Oak Books 12.00\nTotal 16.50",
    [-450, -1200],
  ],
  [
    "a heading with its column names",
    "Date: 03/31/2025\nDate Description Withdrawals\n03/04 Elm Cafe 4.50\n03/09 Oak Books 12.00",
    [-450, -1200],
  ],
  [
    "a heading with a colon and a remark",
    "March 2025\nWithdrawals (money leaving your account):\n03/04 Elm Cafe 4.50",
    [-450],
  ],
  [
    "only a total that names the side",
    "March 2025\n03/04 Elm Cafe 4.50\n03/09 Oak Books 12.00\nTotal withdrawals: $16.50",
    [-450, -1200],
  ],
  [
    "signed amounts",
    "First Bank\n2025-03-04 Elm Cafe -4.50\n2025-03-05 Deposit 100.00\n2025-03-09 Oak Books (12.00)",
    [-450, 10000, -1200],
  ],
  [
    "a signed gift",
    "Checking statement\n03/04/2025 Elm Cafe -4.50\n03/05/2025 Gift A 10.00\n03/06/2025 Gift B 20.00",
    [-450, 1000, 2000],
  ],
  ["trailing minus", "March 2025\n3/4 Elm Cafe 4.50-\n3/5 Gift 100.00", [-450, 10000]],
  ["CR and DR", "4 Mar 2025 Elm Cafe 4.50 DR\n5 Mar 2025 Gift 100.00 CR", [-450, 10000]],
  ["a card with CR", "Credit card statement March 2025\n03/04 Elm Cafe 4.50\n03/05 Oak Books 2.00 CR", [-450, 200]],
  [
    "newest first",
    "03/09/2025 Oak Books 12.00 83.50\n03/05/2025 Gift 50.00 95.50\n03/04/2025 Elm Cafe 4.50 45.50\nOpening balance 50.00",
    [-1200, 5000, -450],
  ],
  [
    "zeros in empty columns",
    "Date Details Debit Credit\n03/04/2025 Elm Cafe 4.50 0.00\n03/05/2025 Gift 0.00 9.00",
    [-450, 900],
  ],
  [
    "columns and no balance",
    "Date        Details      Debit     Credit\n03/04/2025  Elm Cafe      4.50\n03/05/2025  Gift                     9.00",
    [-450, 900],
  ],
  [
    "balances alone",
    "March 2025\nOpening balance 100.00\n03/04 Elm Cafe 4.50\n03/05 Gift 20.00\nClosing balance 115.50",
    [-450, 2000],
  ],
  [
    "a summary across",
    "March 2025\nBeginning Balance  Deposits  Withdrawals  Ending Balance\n100.00  0.00  4.50  95.50\n03/04 Elm Cafe 4.50",
    [-450],
  ],
  [
    "an amount on the second line",
    "March 2025\nWithdrawals\n03/04 Purchase authorized on 03/02\nElm Cafe Card 1234 4.50\n03/05 Oak Books 1.00",
    [-450, -100],
  ],
  ["pending rows", "March 2025\nWithdrawals\n03/04 Elm Cafe 4.50\nPending transactions\n03/31 Oak Books 1.00", [-450]],
  [
    "an overdraft",
    "March 2025\nOpening balance 10.00\n03/04 Elm Cafe 14.50 -4.50\n03/05 Gift 20.00 15.50",
    [-1450, 2000],
  ],
  ["a check listed twice", "March 2025\nWithdrawals\n03/04 Check 1042 4.50\nChecks paid\n1042 03/04 4.50", [-450]],
  [
    "a row that says fees",
    "March 2025\nWithdrawals\n03/04 Elm Cafe 4.50\n03/05 Service charges 1.00\n03/06 Minimum balance fee 2.00",
    [-450, -100, -200],
  ],
  ["a row that names a year", "March 2025\nWithdrawals\n03/04 Dues for 2025 4.50\n03/05 Oak Books 1.00", [-450, -100]],
])("signs are read from %s", (_, text, amounts) => {
  expect(statementOf(read(text)).rows.map((row) => row.amount_cents)).toEqual(amounts);
});

test("a date printed once serves the rows under it, across a page", () => {
  const text = `Statement 1 March 2025 to 31 March 2025
Date  Details  Paid out  Paid in  Balance
01 Mar  Balance brought forward  £100.00
14 Mar  Elm Cafe  4.50
Oak Books  12.00  83.50
Balance carried forward  83.50
Page 2
Balance brought forward  83.50
Gift  20.00  103.50`;
  expect(rows(text)).toEqual(["2025-03-14 -450 Elm Cafe", "2025-03-14 -1200 Oak Books", "2025-03-14 2000 Gift"]);
});

test("each of several accounts is checked alone and names its rows", () => {
  const account = (name: string, row: string, end: string) =>
    `${name}\nBeginning balance 100.00\n${row}\nEnding balance ${end}\n`;
  const text = `March 2025\n${account("Checking account 11112222", "03/04 Elm Cafe 4.50", "95.50")}${account("Savings account 33334444", "03/31 Interest 0.10", "100.10")}`;
  expect(statementOf(read(text)).rows).toMatchObject([
    { account: "2222", amount_cents: -450 },
    { account: "4444", amount_cents: 10 },
  ]);
});

test("a month with no activity has no rows", () => {
  expect(rows("Statement March 2025\nBeginning balance 10.00\nEnding balance 10.00")).toEqual([]);
});

test("rows that miss a printed figure are held with the difference, until accepted", () => {
  const text = SECTIONED.replace("41.99", "41.96");
  expect(read(text)).toMatchObject({ outcome: "held", question: "accept", reason: expect.stringContaining("3 cents") });
  expect(rows(text, { accept: true })).toHaveLength(7);
});

test.each([
  "03/05 Oak Books 1Z.00",
  "03/45 Oak Books 12.00",
  "O3/O5 Oak Books 12.00",
  "03/05 Oak Books",
  "03/05 Oak Books 12",
])("the line %s holds the statement until it is skipped", (line) => {
  const text = `March 2025\nWithdrawals\n03/04 Elm Cafe 4.50\n${line}\n03/06 Ash Paint 3.00`;
  expect(read(text)).toMatchObject({
    outcome: "held",
    question: "skip_lines",
    reason: expect.stringContaining("Line 4"),
  });
  expect(rows(text, { skip_lines: [4] })).toHaveLength(2);
});

test.each(["03/04 Elm Cafe ####", "03/04 Elm Cafe [smudged]", "??/04 Elm Cafe 4.50"])(
  "a first row %s is not dropped",
  (line) => {
    expect(read(`March 2025\nWithdrawals\n${line}\n03/06 Ash Paint 3.00`)).toMatchObject({
      outcome: "held",
      question: "skip_lines",
    });
  },
);

test("with no year anywhere, the year of the last row is asked for", () => {
  const text = "Withdrawals\n12/30 Elm Cafe 4.50\n01/02 Oak Books 1.00";
  expect(read(text)).toMatchObject({ outcome: "held", question: "year" });
  expect(rows(text, { year: 2025 })).toEqual(["2024-12-30 -450 Elm Cafe", "2025-01-02 -100 Oak Books"]);
});

test("a sign that nothing settles is asked for, and its layout's answer serves next month", () => {
  const text = "Alder Creek\nDate Description Amount\n03/04/2025 Elm Cafe 4.50";
  const held = read(text);
  if (held.outcome !== "held") throw new Error("It was not held.");
  expect(held.question).toBe("money_out");
  const next = readPrinted(
    paper(text.replace("03/04", "04/07")),
    answering({}, { [String(held.layout)]: { money_out: "positive" } }),
  );
  expect(statementOf(next).rows[0]?.amount_cents).toBe(-450);
  expect(rows(text, { money_out: "negative", date_order: "DMY" })).toEqual(["2025-04-03 450 Elm Cafe"]);
});

test("OCR is trusted only as far as printed figures confirm it", () => {
  const bare = paper("March 2025\nWithdrawals\n03/04 Elm Cafe 4.50", "ocr");
  expect(readPrinted(bare, answering())).toMatchObject({ outcome: "held", question: "accept" });
  expect(readPrinted(bare, answering({ accept: true })).outcome).toBe("read");
  expect(readPrinted(paper(SECTIONED, "ocr"), answering()).outcome).toBe("read");
});

test("a date that OCR misread is caught by the period or the daily balances", () => {
  for (const text of [SECTIONED.replace("12/28   Riv", "12/23   Riv"), RUNNING.replace("03/07", "02/07")]) {
    expect(readPrinted(paper(text, "ocr"), answering())).toMatchObject({ outcome: "held", question: "accept" });
  }
});

test.skipIf(!hasSharedData)("a real card statement gives its expected rows", async () => {
  const pdf = await extractPdf(readFileSync(`${sharedData}statements/mercury-card.pdf`));
  if (pdf.outcome !== "text") throw new Error(pdf.outcome);
  const expected = JSON.parse(readFileSync(`${sharedData}statements/expected.json`, "utf8"))["mercury-card.pdf"];
  expect(statementOf(readPrinted(pdf.text, answering())).rows).toMatchObject(expected.transactions);
});

test("a generated statement reads back exactly, and never with one digit of a row changed", async () => {
  const row = fc.record({
    day: fc.integer({ min: 10, max: 28 }),
    size: fc.integer({ min: 1, max: 300_000 }),
    out: fc.boolean(),
  });
  const style = fc.constantFrom("signed", "running", "sections", "card");
  await fc.assert(
    fc.property(
      fc.array(row, { minLength: 1, maxLength: 15 }),
      style,
      fc.nat(),
      fc.integer({ min: 1, max: 9 }),
      (drawn, layout, pick, step) => {
        const truth = drawn.toSorted((a, b) => (layout === "sections" ? Number(a.out) - Number(b.out) : a.day - b.day));
        const print = (wrong: number) => {
          let balance = 5_000_000;
          const body = truth.flatMap(({ day, size, out }, at) => {
            balance += out === (layout === "card") ? size : -size;
            const figure = formatCents(size).replace(/\d(?=\.)/, (digit) =>
              at === wrong ? `${(Number(digit) + step) % 10}` : digit,
            );
            const minus = layout === "signed" ? out : layout === "card" && !out;
            const heading =
              layout === "sections" && truth[at - 1]?.out !== out ? [out ? "Withdrawals" : "Deposits"] : [];
            return [
              ...heading,
              `03/${day} Shop ${at} ${minus ? "-" : ""}${figure} ${layout === "running" ? formatCents(balance) : ""}`,
            ];
          });
          const title = layout === "card" ? "Minimum payment due 25.00" : "Checking";
          return [
            title,
            "March 1 - March 31, 2025",
            "Previous balance 50,000.00",
            ...body,
            `New balance ${formatCents(balance)}`,
          ].join("\n");
        };
        expect(rows(print(-1))).toEqual(
          truth.map(({ day, size, out }, at) => `2025-03-${day} ${out ? -size : size} Shop ${at}`),
        );
        expect(read(print(pick % truth.length)).outcome).toBe("held");
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test("a misread cell in a table of checks is named, and one among the daily balances is no row", () => {
  expect(read(SECTIONED.replace("01/09   100", "01/69   100"))).toMatchObject({
    outcome: "held",
    question: "skip_lines",
  });
  expect(rows(SECTIONED.replace("01/06   2,078", "01/66   2,078"))).toHaveLength(7);
});

test("a long heading ends the section before it, a date may follow its description, and a notice is no description", () => {
  const text = `March 2025
Deposits
03/02 Gift 9.00
Debit Card Purchases & Withdrawals for Garden Club
Elm Cafe 03/04 4.50
We are open on Saturdays`;
  expect(rows(text)).toEqual(["2025-03-02 900 Gift", "2025-03-04 -450 Elm Cafe"]);
});

test.each([
  ["Check 1042", "bank"],
  ["Service fee", "savings"],
])("at a bank named Savings, an account with the row %s is of the kind %s", (text, kind) => {
  const printed = read(`FERNBANK SAVINGS
Account number: XXXXXX4417
Statement period: 1 June 2025 to 30 June 2025
Opening balance                 400.00
Withdrawals
09 Jun   Willow Nursery          86.25
27 Jun   ${text.padEnd(24)}13.75
Closing balance                 300.00`);
  expect(statementOf(printed).account_type).toBe(kind);
});
