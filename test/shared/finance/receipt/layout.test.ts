import { describe, expect, test } from "vitest";
import { teachLayouts } from "../../../../src/shared/finance/receipt/layout/teach.ts";
import { FIRST_RULES, readFigures } from "../../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../../src/shared/finance/receipt/verify.ts";

const BOOKS = { date_order: "MDY", currency: "USD", today: "2025-06-30" } as const;
const HEAD = "Tamarack Supply|Receipt|Date 03/14/2025|";

/** One vendor's documents. A bar stands for a line break. */
function vendor({ source = "text", head = HEAD, rules = [] } = {}) {
  const options = { ...BOOKS, rules: [...FIRST_RULES, ...rules], layouts: [] };
  const input = (text: string) => ({ text: (head + text).replaceAll("|", "\n"), source });
  function reads(text: string, claim = {}) {
    const read = { ...readFigures(input(text), options), ...claim };
    return verifyFigures(input(text), read, options).every(({ result }) => result === "pass") ? read : null;
  }
  return {
    correct(text: string, labels: object) {
      const { learn, forget } = teachLayouts(input(text), labels, options);
      options.layouts = [...options.layouts.filter((each) => !forget.includes(each)), ...learn];
      return learn.map(({ label }) => label);
    },
    total: (text: string, claim = {}) => reads(text, claim)?.total_cents ?? "held",
    date: (text: string) => reads(text)?.date ?? "held",
  };
}

describe.each(["text", "ocr"])("one correction of a total, from %s,", (source) => {
  test.each([
    [
      "before it",
      "Pens 10.00|Ink 20.00|Levied 30.00|Credit line 500.00",
      3000,
      "Tape 4.00|Glue 3.00|Levied 7.00|Credit line 500.00",
      700,
    ],
    [
      "above it",
      "Pens 10.00|Ink 20.00|Levied|30.00|Ceiling 500.00",
      3000,
      "Tape 4.00|Glue 3.00|Levied|7.00|Ceiling 500.00",
      700,
    ],
    [
      "after it",
      "Pens 10.00|Ink 20.00|30.00 levied|Ceiling 500.00",
      3000,
      "Tape 4.00|Glue 3.00|7.00 levied|Ceiling 500.00",
      700,
    ],
    ["over its column", "Goods  Tax  Levied|40.00  3.20  43.20", 4320, "Goods  Tax  Levied|10.00  0.80  10.80", 1080],
    [
      "under another total",
      "Exam 90.00|Total 90.00|Grant 50.00|Your share 40.00",
      4000,
      "Exam 70.00|Total 70.00|Grant 45.00|Your share 25.00",
      2500,
    ],
    [
      "apart from the sums",
      "Hall 90.00|Total 90.00|Our share 30.00|Visa 30.00",
      3000,
      "Room 60.00|Total 60.00|Our share 20.00|Visa 20.00",
      2000,
    ],
    [
      "with a month in its label",
      "Oil 80.00|Drawn for March 80.00|Account total 320.00",
      8000,
      "Oil 70.00|Drawn for April 70.00|Account total 390.00",
      7000,
    ],
  ])("posts the next with the label %s", (_, first, cents, next, expected) => {
    const shop = vendor({ source });
    expect(shop.total(first)).not.toBe(cents);
    expect(shop.correct(first, { total_cents: cents })).toHaveLength(1);
    expect(shop.total(next)).toBe(expected);
  });
});

describe("with a lesson, the judge still holds", () => {
  const shop = vendor();
  shop.correct("Exam 90.00|Total 90.00|Grant 50.00|Your share 40.00", { total_cents: 4000 });

  test.each([
    ["a figure that the lines above do not lead to", "Exam 90.00|Total 90.00|Grant 50.00|Your share 45.00"],
    ["a figure that follows from a false total", "Exam 60.00|Drops 10.00|Total 90.00|Grant 50.00|Your share 40.00"],
    ["a figure that the subtotal and tax deny", "Subtotal 40.00|Tax 3.20|Your share 48.20"],
    ["a figure that the items deny", "Exam 60.00|Drops 10.00|Your share 75.00"],
    ["a document without the label", "Exam 90.00|Total 90.00|Visa 90.00"],
    ["a label beside two amounts", "Total 90.00|Grant 50.00|Your share 40.00|Your share 20.00"],
    ["a figure that may hold an earlier balance", "Previous balance 25.00|Your share 65.00"],
    ["a void document", "VOID|Exam 90.00|Total 90.00|Grant 50.00|Your share 40.00"],
  ])("%s", (_, text) => expect(shop.total(text)).toBe("held"));

  test("a reader that gives another line", () => {
    expect(shop.total("Exam 90.00|Total 90.00|Grant 50.00|Your share 40.00", { total_cents: 9000 })).toBe("held");
  });

  test("every figure but the one that the sums give", () => {
    for (let seed = 1; seed <= 200; seed++) {
      const [total, grant, slip] = [5000 + ((seed * 7919) % 9000), 100 + ((seed * 613) % 2000), (seed % 4) * 37];
      const [a, b, c] = [total, grant, total - grant + slip].map((cents) => (cents / 100).toFixed(2));
      expect(shop.total(`Exam ${a}|Total ${a}|Grant ${b}|Your share ${c}`)).toBe(slip ? "held" : total - grant);
    }
  });

  test("digits that were read once from a picture", () => {
    const scanned = vendor({ source: "ocr" });
    expect(scanned.correct("Total 90.00|Our share 30.00", { total_cents: 3000 })).toEqual(["our share"]);
    expect(scanned.total("Total 60.00|Our share 20.00")).toBe("held");
  });
});

describe.each([
  ["a lesson", () => vendor()],
  ["a rule", () => vendor({ rules: [{ kind: "total_label", value: "your share" }] })],
])("%s does not post", (by, make) => {
  const shop = make();
  if (by === "a lesson") shop.correct("Exam 90.00|Total 90.00|Grant 50.00|Your share 40.00", { total_cents: 4000 });

  test.each([
    ["arrears under the total", "Exam 30.00|Total 30.00|Unpaid invoice 1041 25.00|Your share 55.00"],
    ["arrears in unknown words", "Exam 30.00|Total 30.00|Still open from May 25.00|Your share 55.00"],
    ["arrears among the items", "Exam 30.00|Outstanding 25.00|Your share 55.00"],
    ["what an earlier credit leaves", "Previous balance -15.00|Exam 30.00|Total 30.00|Your share 15.00"],
    ["what her own payment leaves", "Exam 30.00|Total 30.00|Visa 10.00|Your share 20.00"],
    ["what a grant and her deposit leave", "Exam 90.00|Total 90.00|Grant 50.00|Deposit paid 10.00|Your share 30.00"],
  ])("%s", (_, text) => expect(shop.total(text)).toBe("held"));

  test("a return as a purchase, or an exchange as a refund", () => {
    expect(shop.total("Ink -20.00|Subtotal -20.00|Your share 20.00")).not.toBe(2000);
    expect(shop.total("Return|Ink -20.00|Toner 50.00|Your share 30.00")).not.toBe(-3000);
  });
});

test.each([
  ["a deposit", "Total #.00|Deposit paid 50.00|Balance due @.00", -50],
  ["an unknown addition", "Total #.00|Diocesan levy 50.00|Our part @.00", 50],
])("%s that she took into the total once is taken into the next", (_, form, step) => {
  const bill = (total: number) => `Hall ${total}.00|${form.replace("#", `${total}`).replace("@", `${total + step}`)}`;
  const shop = vendor();
  shop.correct(bill(90), { total_cents: (90 + step) * 100 });
  expect(shop.total(bill(70))).toBe((70 + step) * 100);
});

test("a share is held where the card paid the whole, unless it did on the corrected document too", () => {
  const shop = vendor();
  shop.correct("Hall 90.00|Total 90.00|Our share 30.00|Visa 30.00", { total_cents: 3000 });
  expect(shop.total("Hall 60.00|Total 60.00|Our share 20.00|Visa 60.00")).toBe("held");
  shop.correct("Hall 60.00|Total 60.00|Our share 20.00|Visa 60.00", { total_cents: 2000 });
  expect(shop.total("Hall 75.00|Total 75.00|Our share 25.00|Visa 75.00")).toBe(2500);
});

test("a budget plan's payment is posted in a month when it is more than was used", () => {
  const bill = (used: string) => `Usage ${used}|Total ${used}|Budget billing amount 70.00`;
  const shop = vendor();
  shop.correct(bill("83.10"), { total_cents: 7000 });
  expect(shop.total(bill("51.10"))).toBe(7000);
});

test("a lesson on a purchase's date does not date a credit note by its order", () => {
  const shop = vendor({ head: "Tamarack Supply|" });
  const paper = (title: string, month: string) =>
    `${title}|Date ${month}/14/2025|Collected 03/18/2025|Ink 8.00|Tax 1.00|Total 9.00`;
  shop.correct(paper("Invoice", "03"), { date: "2025-03-18" });
  expect(shop.date(paper("Credit note", "05"))).toBe("2025-05-14");
  const credit = (day: string) => `Credit note|Date 05/14/2025|Settled 05/${day}/2025|Ink 8.00|Tax 1.00|Total 9.00`;
  shop.correct(credit("20"), { date: "2025-05-20" });
  expect([shop.date(credit("21")), shop.date(paper("Invoice", "04"))]).toEqual(["2025-05-21", "2025-03-18"]);
});

const TILL = "Pens 10.00|Ink 20.00|Subtotal 30.00|Tax 2.40|Total 32.40";

test.each([
  ["an item", `${TILL}|Visa 32.40`, 2000],
  ["the subtotal", `${TILL}|Visa 32.40`, 3000],
  ["the tax", `${TILL}|Visa 32.40`, 240],
  ["the cash handed over", `${TILL}|Cash 40.00|Change 7.60`, 4000],
  ["the change", `${TILL}|Cash 40.00|Change 7.60`, 760],
  ["one of two payments", `${TILL}|Gift card 12.40|Visa 20.00`, 1240],
  ["a suggested tip", `${TILL}|Suggested tip|20% Tip 6.00 Total 38.40`, 3840],
  ["a saving", `${TILL}|You saved 5.00`, 500],
  ["the total before a tip", "Lunch 30.00|Amount due 30.00|Tip 6.00|Total 36.00", 3000],
  ["an item where no total is labelled", "Pens 10.00|Ink 20.00|Levied 30.00", 2000],
  ["an item under the total", "Order total 30.00|Pens 10.00|Ink 20.00", 2000],
  ["an item among misread ones", "Pens 18.00|Ink 20.00|Tape 4.00|Total 34.00", 2000],
  ["a total that its sums deny", "Subtotal 30.00|Tax 2.40|Total 35.40", 3540],
  ["nowhere on the paper", `${TILL}|Visa 32.40`, 3800],
])("a correction to %s teaches nothing", (_, text, total_cents) => {
  expect(vendor().correct(text, { total_cents })).toEqual([]);
});

test("one exception holds the next document, and her next answer decides", () => {
  const bill = (total: number) => `Exam ${total}.00|Total ${total}.00|Grant 50.00|Your share ${total - 50}.00`;
  const shop = vendor();
  shop.correct(bill(90), { total_cents: 4000 });
  shop.correct(bill(80), { total_cents: 8000 });
  expect(shop.total(bill(70))).toBe("held");
  shop.correct(bill(70), { total_cents: 2000 });
  expect(shop.total(bill(60))).toBe(1000);
});

test("an amount in a sentence is no item, whatever the next sentence mentions", () => {
  const shop = vendor({ head: "Brightline Hosting|03/14/2025|" });
  const mail = (sum: string) =>
    `We have drawn $${sum} from your account for May.|Your plan allows up to $500.00 of usage.`;
  shop.correct(mail("64.00"), { total_cents: 6400 });
  expect(shop.total(mail("71.50"))).toBe(7150);
});

test("a confirmation lifts the same doubt, and no other", () => {
  const shop = vendor();
  const first = "Pens 10.00|Ink 20.00|Total 30.00|Amount due 75.00";
  expect(shop.total("Levied 30.00")).toBe("held");
  shop.correct("Levied 30.00", { total_cents: 3000 });
  expect([shop.total("Levied 12.00"), shop.total("Pens 10.00|Ink 5.00|Levied 12.00")]).toEqual([1200, "held"]);
  expect([shop.total(`${TILL}|Visa 32.40`), shop.total(first)]).toEqual([3240, "held"]);
});

test("a confirmation tells that a paper with no title is a purchase, but not that a quote is", () => {
  const shop = vendor({ head: "Tamarack Supply|Collected 03/14/2025|" });
  expect(shop.total("Total 9.00")).toBe("held");
  shop.correct("Total 9.00", { total_cents: 900 });
  expect([shop.total("Total 7.00"), shop.total("Quote|Total 7.00")]).toEqual([700, "held"]);
});

describe("one correction of a date", () => {
  const head = "Tamarack Supply|Receipt|Total 9.00|";

  test.each([
    ["before", "Date 03/14/2025|Collected 03/18/2025", "Date 04/14/2025|Collected 04/19/2025"],
    ["above", "Date 03/14/2025|Collected|03/18/2025", "Date 04/14/2025|Collected|04/19/2025"],
    ["after", "Date 03/14/2025|03/18/2025 collected", "Date 04/14/2025|04/19/2025 collected"],
    ["over", "Date  Collected|03/14/2025  03/18/2025", "Date  Collected|04/14/2025  04/19/2025"],
  ])("dates the next by the label %s it", (_, first, next) => {
    const shop = vendor({ head });
    expect(shop.correct(first, { date: "2025-03-18" })).toEqual(["collected"]);
    expect(shop.date(next)).toBe("2025-04-19");
    for (const text of ["Date 04/14/2025", "Collected 04/19/2025|Collected 04/20/2025", "Collected 09/19/2025"])
      expect(shop.date(text)).toBe("held");
  });

  test("to a deadline, or to the other order of day and month, teaches no label", () => {
    expect(vendor({ head }).correct("Date 03/14/2025|Due 04/14/2025", { date: "2025-04-14" })).toEqual([]);
    expect(vendor({ head }).correct("Date 03/04/2025", { date: "2025-04-03" })).toEqual([]);
  });
});

describe("an approved rule", () => {
  const under = (kind: string, value: string, head = HEAD) => vendor({ head, rules: [{ kind, value }] });

  test.each([
    ["total_label", "levied", "Levied 30.00", 3000],
    ["total_label", "levied", "Pens 10.00|Ink 20.00|Levied|30.00", 3000],
    ["total_label", "your share", "Exam 90.00|Total 90.00|Grant 50.00|Your share 40.00", 4000],
    ["total_label", "our share", "Total 90.00|Our share 40.00", 4000],
    ["total_label", "our share", "Our share 40.00|Total 90.00", 4000],
    ["not_total_label", "season", "Turf 40.00|Total 40.00|Grand total for season 90.00", 4000],
    ["total_label", "levied", "Subtotal 30.00|Tax 2.40|Levied 35.40", "held"],
    ["total_label", "levied", `${TILL}|Levied 23.40`, "held"],
    ["total_label", "levied", "Levied 30.00|Levied 20.00", "held"],
    ["total_label", "subtotal", TILL, "held"],
    ["total_label", "ink", TILL, "held"],
    ["total_label", "cash", `${TILL}|Cash 40.00|Change 7.60`, "held"],
    ["not_total_label", "subtotal", "Subtotal 30.00|Tax 2.40|Total 35.40", "held"],
  ])("%s %s reads %s as %s", (kind, value, text, expected) => expect(under(kind, value).total(text)).toBe(expected));

  test("names the date", () => {
    const shop = under("date_label", "collected", "Tamarack Supply|Receipt|Total 9.00|");
    expect(shop.date("Date 03/14/2025|Collected 03/18/2025")).toBe("2025-03-18");
    expect(shop.date("Date 03/14/2025|Collected 09/18/2025")).toBe("held");
  });
});
