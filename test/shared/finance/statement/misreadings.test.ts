import { describe, expect, test } from "vitest";
import { extractText } from "../../../../src/shared/documents/extract/index.ts";
import { classify } from "../../../../src/shared/finance/classify.ts";
import { readExport, SIGNED, summary, table } from "../../../support/exports.ts";

const amounts = async (file) => {
  const { question = "read", statement } = await readExport(file);
  return question === "read" ? statement.rows.map((row) => row.amount_cents) : question;
};
const PAIRED = "Date,Description,Debit,Credit";
const GIFTS = ["Ann Lee,50.00", "Bo Diaz,20.00", "Refund to Dee,-10.00"];

describe("a charity's bank account is not taken for a card", () => {
  test("for one refund among gifts", async () => {
    expect(await amounts(table(SIGNED, ...GIFTS))).toBe("money_out");
    expect(await amounts(table(`${SIGNED},Value date`, ...GIFTS.map((row) => `${row},`)))).toEqual([5000, 2000, -1000]);
  });

  test("for the fees that it takes in", async () => {
    const fees = Array.from({ length: 10 }, (_, at) => `Course fee,5.00,${105 + at * 5}.00`);
    const file = table(`${SIGNED},Balance`, ...fees, "Elm,-50.00,100.00");
    expect(await amounts(file)).toEqual([...Array(10).fill(500), -5000]);
  });

  test("for the payment of its card", async () => {
    const rows = ["Ann Lee,500.00", "Elm,-20.00", "Oak,-30.00", "VISA PAYMENT THANK YOU,-100.00"];
    expect(await amounts(table(SIGNED, ...rows))).toBe("money_out");
  });
});

test.each([
  [
    "gifts charged to a card are spending",
    table(SIGNED, "Elm payroll,4.00", "Oak donation,2.00", "Grant Books,3.00", "PAYMENT THANK YOU,-9.00"),
    [-400, -200, -300, 900],
  ],
  [
    "a card's debt does not turn its negative purchases round",
    table(`${SIGNED},Balance`, "Elm,-9.00,9.00", "Oak,-4.00,13.00", "Elm,3.00,10.00"),
    [-900, -400, 300],
  ],
  [
    "a balance that may be a card's debt does not settle the sign",
    table(`${SIGNED},Balance`, "Elm,9.00,9.00", "Oak,4.00,13.00", "AUTOPAY,-3.00,10.00"),
    "money_out",
  ],
  ["a bare majority settles nothing", table(SIGNED, "Elm,9", "Fir,8", "Oak,-3", "Ash,-2", "Yew,-1"), "money_out"],
  ["a lone negative debit is asked about", table(PAIRED, "Elm,9.00,", "Oak,3.00,", "Ash,-1.00,"), "money_out"],
  ["it is a reversal of its payee's debit", table(PAIRED, "Elm,9.00,", "Elm,-1.00,"), [-900, 100]],
  [
    "a balance that follows another column holds the file",
    table(`${SIGNED},Local,Balance`, "Elm,-10.00,-11.00,89.00", "Oak,-20.00,-22.00,67.00", "Ash,-5.00,-5.50,61.50"),
    "accept",
  ],
  [
    "a filtered download is held where its balance shows a wrong sign",
    table(
      `${SIGNED},Balance`,
      "Elm,-1.00,90.00",
      "Oak,-2.00,70.00",
      "Ash,-3.00,73.00",
      "Fir,-4.00,9.00",
      "Yew,-1.00,2.00",
    ),
    "accept",
  ],
])("%s", async (_, file, expected) => {
  expect(await amounts(file)).toEqual(expected);
});

describe("a year of two digits", () => {
  const dated = (...days) => readExport(`${SIGNED}\n${days.map((day) => `${day},Elm,-1.00\n`).join("")}`);

  test.each([
    [
      ["26-03-04", "26-03-19"],
      ["2026-03-04", "2026-03-19"],
    ],
    [
      ["25/12/30", "26/01/02"],
      ["2025-12-30", "2026-01-02"],
    ],
    [
      ["25/12/25", "25/01/26"],
      ["2025-12-25", "2026-01-25"],
    ],
  ])("in %s is where the rows lie close together", async (written, days) => {
    const { outcome, statement } = await dated(...written);
    expect([outcome, statement.rows.map(({ date }) => date)]).toEqual(["read", days]);
  });

  test("may come first in a QIF file too", async () => {
    const file = "!Type:Bank\nD26/03/04\nT-1.00\nPElm\n^\nD26/03/09\nT-2.00\nPOak\n^\n";
    expect(summary(await readExport(file))).toEqual(["read", "2026-03-04 -100 Elm", "2026-03-09 -200 Oak"]);
  });

  test("that could be at either end is asked about", async () => {
    expect((await dated("25/03/23", "25/03/25")).reason).toMatch(/year last, but it may come first/);
  });
});

describe("a web page of one table", () => {
  const page = (title, ...rows) =>
    `<html><p>${title}</p><table>${rows.map((row) => `<tr><td>${row.replaceAll("|", "</td><td>")}</td></tr>`).join("")}</table></html>`;

  test("keeps its empty cells", async () => {
    const rows = ["Date|Description|Debit|Credit", "01/13/2026|Elm, Inc|9.00|", "01/14/2026|Ann|&nbsp;|1,003.00"];
    expect(summary(await readExport(page("Account 12345678", ...rows)))).toEqual([
      "read",
      "2026-01-13 -900 Elm, Inc",
      "2026-01-14 100300 Ann",
    ]);
  });

  test("may still be a bill", async () => {
    const rows = ["Date|Description|Amount", "01/13/2026|Mowing|9.00", "01/14/2026|Raking|3.00", "|Total|12.00"];
    const { text } = await extractText(Buffer.from(page("Elm Gardens<br>INVOICE", ...rows)));
    expect(classify(text)).toMatch(/^(?:invoice|receipt)$/);
  });
});
