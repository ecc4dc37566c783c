import { expect, test } from "vitest";
import { linesFromJson } from "../../../../src/shared/finance/receipt/json.ts";
import { FIRST_RULES, readFigures } from "../../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../../src/shared/finance/receipt/verify.ts";

// Every document here is invented. A bar stands for a line break.
function judge(text, source = "text") {
  const input = { text: text.replaceAll("|", "\n"), source };
  const options = { date_order: "MDY", currency: "USD" };
  const { date, total_cents, currency } = readFigures(input, { ...options, rules: FIRST_RULES });
  const checks = verifyFigures(input, { date, total_cents, currency }, { ...options, today: "2025-06-30" });
  const open = checks.filter(({ result }) => result !== "pass");
  return { date, total_cents, held: open.map(({ detail }) => detail).join(" ") };
}
const passing = (total_cents) => ({ date: "2025-03-14", total_cents, held: "" });
const fromJson = (fields) =>
  judge(
    linesFromJson(JSON.stringify({ vendor: "Corner Supply", date: "2025-03-14", total: 21.6, ...fields })).lines.join(
      "|",
    ),
    "json",
  );

const HEAD = "Corner Supply|03/14/2025 10:15";
const FOOT = "Subtotal 20.00|Tax 1.60|Total 21.60";
const SALE = `Paper 12.00|Pens 8.00|${FOOT}`;
const STAY =
  "Hotel|Arrive 03/12/25 Depart 03/14/25|03/12/25 Room 120.00|03/12/25 Tax 14.40|03/13/25 Room 120.00|03/13/25 Tax 14.40";

test.each([
  ["a quote", `${HEAD}|QUOTE|${SALE}`, "a quote"],
  ["a numbered estimate", `Oak Builders  Estimate #88|Date: 03/14/2025|${SALE}`, "an estimate"],
  ["a pro-forma", `Proforma Invoice PF-12|Invoice date: 03/14/2025|${SALE}`, "a pro-forma"],
  ["a slip headed void", `${HEAD}|V O I D|${SALE}`, "marked void"],
  ["a sale voided below", `${HEAD}|${SALE}|*** TRANSACTION VOIDED ***`, "marked void"],
  ["a declined card", `${HEAD}|${SALE}|Visa 21.60|DECLINED - insufficient funds`, "declined"],
  ["minutes of a meeting", "March 14, 2025|The treasurer reported a balance of $4,210.55.", "in a sentence"],
  ["a folio with only a zero balance", `${STAY}|Balance 0.00`, "0.00"],
  ["items that miss a paid subtotal", `${HEAD}|Paper 2.00|Pens 8.00|${FOOT}|Cash 30.00|Change 8.40`, "items add up"],
])("%s is held, saying why", (_, text, reason) => {
  expect(judge(text).held).toContain(reason);
});

test.each([
  [
    "small print",
    `${HEAD}|${SALE}|Void if altered|Void after 90 days|Please quote this number|Insurance declined`,
    2160,
  ],
  ["a voided item", `${HEAD}|Paper 12.00|Tape 3.00|VOID|Tape -3.00|Pens 8.00|${FOOT}`, 2160],
  ["an invoice that cites its quote", `Invoice|Date: 03/14/2025|Quote #: 17|${SALE}`, 2160],
  ["cash after a declined card", `${HEAD}|${SALE}|Visa 21.60|DECLINED|Cash 30.00|Change 8.40`, 2160],
  ["cash back printed as change", `${HEAD}|${SALE}|Debit 21.60|Cash back 40.00|Total debit 61.60|Change 40.00`, 2160],
  ["what is left on a gift card", `${HEAD}|${SALE}|Gift card ending 1234 remaining: $103.00`, 2160],
  ["a last day to return", `Last day to return: 04/13/2025|03/14/2025|${SALE}`, 2160],
  ["a credit note's original date", `Credit Note|Date: 03/14/2025|Original invoice date: 02/02/2025|${SALE}`, -2160],
  ["a hotel's dated nights", `${STAY}|03/14/25 Visa payment (268.80)|Balance due 0.00`, 26880],
  ["a hotel's total charges", `${STAY}|Total charges 268.80|Visa -268.80|Balance 0.00`, 26880],
  ["fuel by the gallon", `${HEAD}|Gallons: 12.00|Price/Gal: $3.49|Total: $41.88`, 4188],
  ["a late amount", `${HEAD}|Water 30.00|Sewer 24.00|Total due 54.00|Amount due after 04/01/2025 59.40`, 5400],
  ["the last bill, paid", `${HEAD}|Last bill 88.10|Payment received 88.10|Power 92.15|Amount due 92.15`, 9215],
  ["a tip in whole dollars", `${HEAD}|Amount $43.20|Tip 8|Total 51.20`, 5120],
  ["a total in whole dollars", `${HEAD}|Nails 12.50|Glue 7.50|Total 20`, 2000],
  ["a total without its last zero", `${HEAD}|Total: $12.5`, 1250],
])("a good document passes with %s", (_, text, cents) => {
  expect(judge(text)).toEqual(passing(cents));
});

test("a JSON receipt's type and status are heeded", () => {
  expect(fromJson({ type: "refund" })).toEqual(passing(-2160));
  expect(fromJson({ type: "sale", status: "paid" })).toEqual(passing(2160));
  expect(fromJson({ status: "voided" }).held).toContain("marked void");
  expect(fromJson({ document_type: "quote" }).held).toContain("a quote");
});

test("on an image, a lesser date that differs in several digits is a rival", () => {
  expect(judge(`${HEAD}|${SALE}|05/19/2025`, "ocr").held).toContain("two dates");
});

test("on an image, a subtotal under a misread label confirms a total that was paid", () => {
  const text = `${HEAD}|Paper 17.00|Pens 8.00|Sxbiol 20.00|Tax 1.60|Total 21.60|Cash 21.60`;
  expect(judge(text, "ocr")).toEqual(passing(2160));
  expect(judge(text).held).toContain("items add up");
});
