import * as fc from "fast-check";
import { expect, test } from "vitest";
import { amountInWords } from "../../../../src/shared/finance/check/faces.ts";
import { describeSetAside, readChecks } from "../../../../src/shared/finance/check/read.ts";
import { classify } from "../../../../src/shared/finance/classify.ts";
import { checkEntries } from "../../../../src/shared/finance/ledger/picture.ts";
import { ocrText } from "../../../support/ocr-text.ts";

const US = "Birch Lane Chapel";
const OPTIONS = { date_order: null, today: "2026-12-31", layouts: {}, answer: {} };
const PARTS = {
  drawer: "BIRCH LANE CHAPEL",
  number: "2051",
  date: "4/17/26",
  payee: "Ida Brandt",
  figures: "$ 215.40",
  words: "Two hundred fifteen and 40/100",
  micr: ":123456780: 5550001234 2051",
};

function personal(changes: Partial<typeof PARTS> = {}): string {
  const { drawer, number, date, payee, figures, words, micr } = { ...PARTS, ...changes };
  return `${drawer.padEnd(31)}12-34/567  ${number}
${"".padEnd(28)}Date ${date}
Pay to the
Order of  ${payee.padEnd(26)}${figures}
${words.padEnd(40)}Dollars
For organ tuning              J Miller
${micr}`;
}

const entries = (typed: string) => checkEntries(readChecks(ocrText(typed), US), ocrText(typed), OPTIONS);
const kindOf = (typed: string) => classify(ocrText(typed), US);
const IDA = { check_number: "2051", date: "2026-04-17", payee: "Ida Brandt", amounts: [21_540] };

test("a personal check gives its number, date, payee, amount and memo, and is a ledger", () => {
  expect(entries(personal())).toMatchObject([{ ...IDA, memo: "organ tuning", status: "agreed" }]);
  expect(kindOf(personal())).toBe("moms_ledger");
});

test("a business check has its payee below the words, and its stub is no second check", () => {
  const check = `BIRCH LANE CHAPEL      FIRST BANK                   No. 3310
                                                    11/23/2026
PAY  ONE THOUSAND TWELVE DOLLARS AND 34 CENTS       AMOUNT
                                                    $***1,012.34
TO THE    VALLEY ELECTRIC
ORDER     52 MILL ROAD                  VOID AFTER 90 DAYS
OF
          "003310" :123456780: 5550001234"
Invoice   Date        Amount
88213     10/2/2026   1,000.00
88290     10/9/2026   12.34
Total                 1,012.34`;
  expect(entries(check)).toMatchObject([
    { check_number: "3310", date: "2026-11-23", payee: "VALLEY ELECTRIC", amounts: [101_234], status: "agreed" },
  ]);
});

test.each(["$ 215 40", "$ 215  40", "$21540", "$ 215.4O", "$**215.40", "$[215.40"])(
  "the words settle the figures %s",
  (figures) => expect(entries(personal({ figures }))).toMatchObject([{ amounts: [21_540], status: "agreed" }]),
);

test.each(["ORDEEOF", "FAY TO THE", "Pyt or", "TH", "PAY TO TH"])(
  "the blurred label %s is no part of the payee",
  (label) => {
    const blurred = personal().replace("Pay to the\nOrder of ", label);
    expect(entries(blurred)).toMatchObject([IDA]);
  },
);

test("where the words and the figures differ, both wait for the bank", () => {
  expect(entries(personal({ figures: "$ 275.40" }))).toMatchObject([
    { amounts: [21_540, 27_540], status: "unconfirmed" },
  ]);
});

test("illegible words leave the figures to the bank", () => {
  expect(entries(personal({ words: "Tvv lnnd fflm 4%" }))).toMatchObject([{ ...IDA, status: "unconfirmed" }]);
});

test("a number that the MICR line does not bear out waits for the bank", () => {
  expect(entries(personal({ number: "2057" }))).toMatchObject([{ check_number: "2057", status: "unconfirmed" }]);
  expect(entries(personal({ number: "" }))).toMatchObject([{ check_number: "2051", status: "unconfirmed" }]);
});

test("routing and account numbers are in nothing that is read", () => {
  const checks = readChecks(
    ocrText(personal({ number: "", micr: ":123456780: 5550001234", payee: US, drawer: "A" })),
    US,
  );
  expect(checks).toMatchObject([{ check_number: null }]);
  expect(JSON.stringify([checks, describeSetAside(checks)])).not.toMatch(/123456780|1234/);
});

test("a date that reads two ways is left empty until an order is known", () => {
  const text = ocrText(personal({ date: "4/7/26" }));
  const dateUnder = (date_order: "DMY" | null) =>
    checkEntries(readChecks(text), text, { ...OPTIONS, date_order })[0]?.date;
  expect([dateUnder(null), dateUnder("DMY")]).toEqual([null, "2026-07-04"]);
});

test("checks above and beside each other are each read, and a bank's captions are none", () => {
  const other = { number: "2052", micr: ":123456780: 5550001234 2052", payee: "Oak Books", date: "4/19/26" };
  const second = personal({ ...other, figures: "$ 60.00", words: "Sixty and no/100" });
  const oak = { check_number: "2052", date: "2026-04-19", payee: "Oak Books", amounts: [6_000] };
  expect(entries(`${personal()}\nCheck 2051  Paid 4/28/2026  $215.40\n${second}`)).toMatchObject([IDA, oak]);
  const beside = personal()
    .split("\n")
    .map((line, at) => line.padEnd(52) + second.split("\n")[at]);
  expect(entries(beside.join("\n"))).toMatchObject([IDA, oak]);
});

test("a check made out to the organisation is filed, unless the organisation wrote it", () => {
  const gift = personal({ drawer: "WALTER KEMP", payee: "Birch Lane Chapl" });
  expect([kindOf(gift), entries(gift)]).toEqual(["other", []]);
  expect(kindOf(personal({ payee: US }))).toBe("moms_ledger");
});

test.each([{ payee: "VOID" }, { payee: "", figures: "$", words: "V O I D" }])(
  "a void check is nothing: %o",
  (parts) => {
    expect([kindOf(personal(parts)), entries(personal(parts))]).toEqual(["other", []]);
  },
);

test.each([
  ["receipt", "ELM DINER\nGUEST CHECK  No. 48213\n4/17/2026\nSoup  6.00\nTotal  6.00"],
  ["receipt", "RENT RECEIPT  No. 204\nReceived from Birch Lane Chapel  $ 200.00\nTwo hundred and 00/100  Dollars"],
  [
    "invoice",
    "Oak Roofing\nINVOICE 77\nAmount due  $200.00\nTwo hundred dollars only\nPay to the order of Oak Roofing",
  ],
  ["invoice", `Oak Roofing\nINVOICE 77\nRepairs  215.40\nAmount due  $215.40\f${personal()}`],
])("a paper that only looks like a check, or comes with one, stays a %s", (kind, typed) => {
  expect(kindOf(typed)).toBe(kind);
});

test("a statement with pictures of its checks stays a statement", () => {
  const head =
    "First Bank statement\nBeginning balance  500.00\n04/28/2026  Check 2051  215.40\nEnding balance  284.60";
  expect(kindOf(`${head}\n${personal()}`)).toBe("scanned_statement");
});

test.each([
  ["Twelve hundred fifty & xx/100", 125_000],
  ["Thhee hunded thinty-fouk and 09/100", 33_409],
  ["ONEHUNDREDSIXTY AND 5/100****", 16_005],
  ["Nine Hundred and Ninety Nine", 99_900],
  ["Ten dollars and fifty cents", 1_050],
  ["Forty pounds 25p", 4_025],
  ["Two hundred sixty-four and 82/1CC", 26_482],
  ["five two and 00/100", null],
  ["Two hundred qzxv and 00/100", null],
])("the words %s are %s cents", (words, cents) => expect(amountInWords(words)).toEqual({ cents }));

test("any amount that is spelled out is read back", () => {
  const small =
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
      " ",
    );
  const tens = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
  const spell = (n: number): string => {
    if (n >= 1_000) return `${spell(Math.floor(n / 1_000))} thousand ${spell(n % 1_000)}`;
    if (n >= 100) return `${spell(Math.floor(n / 100))} hundred ${spell(n % 100)}`;
    return n >= 20 ? `${tens[Math.floor(n / 10) - 2]}-${spell(n % 10)}` : (small[n - 1] ?? "");
  };
  const readsBack = (cents: number) =>
    amountInWords(`${spell(Math.floor(cents / 100))} and ${cents % 100}/100`)?.cents === cents;
  fc.assert(fc.property(fc.integer({ min: 100, max: 99_999_999 }), readsBack), { seed: 1 });
});
