import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { extractText } from "../../../../src/shared/documents/extract/index.ts";
import { verifyStatementTotals } from "../../../../src/shared/finance/statement/arithmetic/totals.ts";
import { readStatement } from "../../../../src/shared/finance/statement/read.ts";
import { hasSharedData, sharedData } from "../../../support/shared-data.ts";

async function read(file, answer = {}, layouts = {}) {
  const { text } = await extractText(typeof file === "string" ? Buffer.from(file) : file);
  return readStatement(text, { date_order: "MDY", today: "2026-06-01", layouts, answer });
}
const amounts = (reading) => reading.statement.rows.map((row) => row.amount_cents);
const HEAD = "Date,Description,Amount\n";
const RUNNING = "Date,Description,Amount,Balance\n";
const ofx = (rows) =>
  `<?xml version="1.0"?><OFX><STMTRS><BANKACCTFROM><ACCTID>001234</BANKACCTFROM>${rows}</STMTRS></OFX>`;
const row = (type, amount) => `<STMTTRN><TRNTYPE>${type}<DTPOSTED>20260131230000[-8:PST]<TRNAMT>${amount}<NAME>A&B`;

test.each([
  [
    "a payment service's charges are money in, net of fees",
    "Created,Type,Amount,Fee,Net\n2026-01-13,charge,50.00,1.75,48.25\n2026-01-14,refund,-10.00,0,-10.00\n",
    [4825, -1000],
  ],
  [
    "a card's payments may stand before its purchases",
    "Date,Name,Payments,Purchases\n1/13/26,Elm,,5.00\n1/14/26,Oak,7.00,\n",
    [-500, 700],
  ],
  ["a type column signs its amounts", "Date,Name,Amount,Type\n1/13/26,Elm,5,DR\n1/14/26,Oak,7,CR\n", [-500, 700]],
  [
    "a balance signs its amounts",
    `${RUNNING}1/12/26,Opening balance,,20\n1/13/26,Elm,5,15\n1/14/26,Oak,7,22\n`,
    [-500, 700],
  ],
  [
    "a card's payment shows that purchases are positive",
    `${HEAD}1/13/26,Elm,5.00\n1/14/26,Payment - thank you,-7.00\n`,
    [-500, 700],
  ],
  [
    "an empty first cell keeps its column",
    "Check\tDate\tPayee\tAmount\n\t1/13/26\tElm\t(5.00)\n12\t1/14/26\tOak\t7.00-\n",
    [-500, -700],
  ],
  ["a stray quote swallows no row", `${HEAD}1/13/26,"Elm,-5.00\n1/14/26,"Oak",-7.00\n`, [-500, -700]],
  [
    "pending and declined rows are not posted",
    "Date,Name,Amount,Status\n1/13/26,Elm,-5,Posted\n1/14/26,Oak,-7,Pending\n1/14/26,Ash,-8,Declined\n",
    [-500],
  ],
  [
    "a fee counts where the balance shows that it was taken",
    "Date,Name,Amount,Fee,Balance\n1/13/26,Elm,-5,0,95\n1/14/26,Oak,-7,1,87\n",
    [-500, -800],
  ],
  [
    "debit and credit need no headings beside a balance",
    "1/13/26,Elm,5.00,,95.00\n1/14/26,Oak,,7.00,102.00\n",
    [-500, 700],
  ],
  [
    "a shop called Total is not a total",
    `${HEAD}1/13/26,Total,-5.00\n1/14/26,Oak,-7.00\n,Total,-12.00\n`,
    [-500, -700],
  ],
  ["OFX without signs takes them from its types", ofx(row("DEBIT", "5,00") + row("CREDIT", "7.0000")), [-500, 700]],
])("%s", async (_, file, expected) => {
  const reading = await read(file);
  expect([reading.outcome, amounts(reading)]).toEqual(["read", expected]);
});

test.each([
  ["no sign", `${HEAD}1/13/26,Elm,5.00\n`, /Every amount is positive/, { money_out: "positive" }, [-500]],
  [
    "a garbled amount",
    `${HEAD}\n1/13/26,Elm,-5.OO\n1/14/26,Oak,-7.00\n`,
    /Line 3 .*-5\.OO/,
    { skip_lines: [3] },
    [-700],
  ],
  ["an unquoted comma", `${HEAD}1/13/26,Elm,-1,205.00\n1/14/26,Oak,-7.00\n`, /Line 2/, { skip_lines: [2] }, [-700]],
  ["half a last row", `${HEAD}1/13/26,Elm,-5.00\n1/14/26,Oak,-7`, /cut off/, { accept: true }, [-500, -700]],
  ["an unclear mark", "Date;Name;Amount\n1/13/26;Elm;-1.250\n", /-1\.250/, { decimal: "," }, [-125000]],
  ["no year", `${HEAD}12/30,Elm,-5.00\n01/02,Oak,-7.00\n`, /no year/, { year: 2026 }, [-500, -700]],
  ["both date orders", `${HEAD}1/13/26,Elm,-5.00\n14/1/26,Oak,-7.00\n`, /line 3/, { date_order: "DMY" }, [-500, -700]],
  [
    "two unnamed numbers",
    "1/13/26,Elm,-5.00,-9.10\n1/14/26,Oak,-7.00,-3.30\n",
    /amount/,
    { columns: { amount: 3 } },
    [-500, -700],
  ],
  [
    "one broken balance",
    `${RUNNING}1/13/26,A,-1,9\n1/14/26,B,-1,8\n1/15/26,C,-2,7\n1/16/26,D,-1,6\n`,
    /line 4/,
    { accept: true },
    [-100, -100, -200, -100],
  ],
  ["no end to its OFX", ofx(row("DEBIT", "-5.00")).replace("</OFX>", ""), /cut off/, { accept: true }, [-500]],
])("a file with %s is held until it is answered", async (_, file, reason, answer, expected) => {
  expect(await read(file)).toMatchObject({
    outcome: "held",
    question: Object.keys(answer)[0],
    reason: expect.stringMatching(reason),
  });
  const answered = await read(file, answer);
  expect([answered.outcome, amounts(answered)]).toEqual(["read", expected]);
});

test("a layout's answer serves its next file, and no other layout", async () => {
  const { layout } = await read(`${HEAD}1/13/26,Elm,5.00\n`);
  const layouts = { [layout]: { money_out: "positive" } };
  expect(amounts(await read(`${HEAD}2/3/26,Oak,7.00\n`, {}, layouts))).toEqual([-700]);
  expect((await read("Date,Payee,Amount\n2/3/26,Oak,7.00\n", {}, layouts)).outcome).toBe("held");
});

test("totals give their difference, and an error when there is nothing to check", () => {
  const query = { amounts_cents: [-500, 200], opening_cents: 1000 };
  expect(verifyStatementTotals({ ...query, closing_cents: 697 })).toMatchObject({
    adds_up: false,
    difference_cents: 3,
  });
  expect(verifyStatementTotals(query)).toHaveProperty("error");
});

test("a statement in any dialect reads back exactly or is held", async () => {
  const entry = fc.record({
    day: fc.integer({ min: 13, max: 28 }),
    cents: fc.integer({ min: -900_000, max: 900_000 }).filter(Boolean),
    name: fc.constantFrom("Elm, Oak & Co", 'The "Ash"; Ltd', "Fir\nYard", "Yew 24"),
  });
  const dialect = fc.record({
    separator: fc.constantFrom(",", ";", "\t", "|"),
    locale: fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH"),
    minus: fc.constantFrom("-#", "#-", "(#)"),
    date: fc.constantFrom("2026-03-#", "3/#/26", "#.03.2026", "# Mar 2026"),
    paired: fc.boolean(),
    balance: fc.boolean(),
    headed: fc.boolean(),
    reversed: fc.boolean(),
  });
  let readBack = 0;
  const property = fc.asyncProperty(fc.array(entry, { minLength: 2, maxLength: 12 }), dialect, async (entries, how) => {
    const size = (cents) => (Math.abs(cents) / 100).toLocaleString(how.locale, { minimumFractionDigits: 2 });
    const money = (cents) => (cents < 0 ? how.minus.replace("#", size(cents)) : size(cents));
    let balance = 500_000;
    const rows = entries
      .sort((left, right) => left.day - right.day)
      .map(({ day, cents, name }) => {
        balance += cents;
        const cells = how.paired ? [cents < 0 ? size(cents) : "", cents > 0 ? size(cents) : ""] : [money(cents)];
        return [how.date.replace("#", day), name, ...cells, ...(how.balance ? [money(balance)] : [])];
      });
    if (how.reversed) for (const list of [rows, entries]) list.reverse();
    if (how.headed)
      rows.unshift([
        "Date",
        "Details",
        ...(how.paired ? ["Paid out", "Paid in"] : ["Amount"]),
        ...(how.balance ? ["Balance"] : []),
      ]);
    const reading = await read(
      rows.map((cells) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(how.separator)}\r\n`).join(""),
    );
    if (reading.outcome === "held") return;
    readBack++;
    expect(reading.statement.rows.map((found) => [found.date, found.amount_cents, found.description])).toEqual(
      entries.map(({ day, cents, name }) => [`2026-03-${day}`, cents, name.replace("\n", " ")]),
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
  expect(readBack).toBeGreaterThan(350);
});

describe.skipIf(!hasSharedData)("public bank exports", () => {
  test("each gives its expected rows, and only the one that misses its totals is held", async () => {
    const expected = JSON.parse(readFileSync(`${sharedData}statements/expected.json`, "utf8"));
    const held = [];
    for (const [name, { transactions }] of Object.entries(expected).filter(([file]) => !file.endsWith(".pdf"))) {
      const reading = await read(readFileSync(`${sharedData}statements/${name}`));
      if (reading.outcome !== "read") held.push(reading.reason);
      expect(reading.statement.rows, name).toMatchObject(transactions.map(({ memo: _, ...fields }) => fields));
    }
    expect(held).toEqual([expect.stringContaining("0.03 (3 cents)")]);
  });
});
