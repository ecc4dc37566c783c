import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { FIRST_RULES, readFigures } from "../../../../src/shared/finance/receipt/rules.ts";
import { verifyFigures } from "../../../../src/shared/finance/receipt/verify.ts";
import { hasSharedData, readJsonLines } from "../../../support/shared-data.ts";

function judge(text, { date_order = "MDY", currency = "USD", claim = {} } = {}) {
  const input = { text, source: "text" };
  const read = readFigures(input, { date_order, currency, rules: FIRST_RULES });
  const checks = verifyFigures(input, { ...read, ...claim }, { date_order, currency, today: "2025-06-30" });
  return { ...read, posted: checks.every(({ result }) => result === "pass") };
}

const sales = fc.record({
  prices: fc.array(fc.integer({ min: 100, max: 90_000 }), { minLength: 1, maxLength: 8 }),
  rate: fc.constantFrom(0, 6, 8.25, 20),
  discount: fc.constantFrom(0, 50),
  label: fc.constantFrom("TOTAL", "Grand Total:", "Amount Due", "Net total"),
  payment: fc.constantFrom("cash", "card", "none"),
  style: fc.constantFrom("plain", "dollar", "comma"),
  subtotalled: fc.boolean(),
});

/** `error` is added to the printed total, and to the card line that repeats it. */
function print({ prices, rate, discount, label, payment, style, subtotalled }, error = 0) {
  const subtotal = prices.reduce((all, price) => all + price);
  const tax = Math.round(((subtotal - discount) * rate) / 100);
  const total = subtotal - discount + tax;
  const cash = Math.ceil((total + 1) / 2000) * 2000;
  const line = (name, cents) =>
    `${name} ${style === "dollar" ? "$" : ""}${formatCents(cents).replace(".", style === "comma" ? "," : ".")}`;
  const lines = [
    "Corner Supply",
    "03/21/2025 10:15",
    ...prices.map((price) => line("Widget", price)),
    subtotalled && line("Subtotal", subtotal),
    discount && line("Discount", discount),
    tax && line(`Tax ${rate}%`, tax),
    line(label, total + error),
    payment === "card" && line("Visa", total + error),
    payment === "cash" && `${line("Cash", cash)}\n${line("Change", cash - total)}`,
  ];
  return { text: lines.filter(Boolean).join("\n"), total };
}

const runs = { seed: 1, numRuns: 500 };

test("a generated receipt is read right and passes", async () => {
  await fc.assert(
    fc.property(sales, (sale) => {
      const { text, total } = print(sale);
      expect(judge(text), text).toEqual({ date: "2025-03-21", total_cents: total, currency: "USD", posted: true });
    }),
    runs,
  );
});

test("a receipt whose printed total was altered never passes, whichever amount is claimed", async () => {
  const errors = fc.oneof(fc.integer({ min: -40, max: 40 }), fc.integer({ min: 51, max: 100_000 }));
  await fc.assert(
    fc.property(sales, errors.filter(Boolean), (sale, error) => {
      const { text, total } = print(sale, error);
      for (const claim of [{}, { total_cents: total }, { total_cents: total + error }]) {
        expect(judge(text, { claim }).posted, text).toBe(false);
      }
    }),
    runs,
  );
});

test("two receipts in one text never pass", async () => {
  await fc.assert(
    fc.property(sales, sales, (one, other) => {
      const [first, second] = [print(one), print(other)];
      fc.pre(first.total !== second.total);
      const text = `${first.text}\n${second.text}`;
      expect(judge(text).posted, text).toBe(false);
    }),
    runs,
  );
});

test("a receipt of ten thousand items is still added up", () => {
  const text = `03/21/2025\n${"Paper clip box 1.25\n".repeat(9_990)}Total 12,487.50`;
  expect(judge(text)).toMatchObject({ total_cents: 1_248_750, posted: true });
});

test.skipIf(!hasSharedData).each([
  ["sroie", { date_order: "DMY", currency: "MYR" }, { right: 0.97, posted: 0.85, wrong: 0.01 }],
  ["wildreceipt-us", { date_order: "MDY", currency: "USD" }, { right: 0.88, posted: 0.6, wrong: 0.03 }],
])("the %s receipts meet their floors", (name, options, floors) => {
  const results = readJsonLines(`receipts/${name}.jsonl`).map(({ text, total_cents, date_iso }) => {
    const read = judge(text, options);
    return { posted: read.posted, right: read.total_cents === total_cents && (!date_iso || read.date === date_iso) };
  });
  const posted = results.filter((result) => result.posted);
  expect(results.filter(({ right }) => right).length / results.length).toBeGreaterThanOrEqual(floors.right);
  expect(posted.length / results.length).toBeGreaterThanOrEqual(floors.posted);
  expect(posted.filter(({ right }) => !right).length / posted.length).toBeLessThanOrEqual(floors.wrong);
});

test("JSON pasted among other text is held, since an item would pass for its total", () => {
  const json = JSON.stringify(
    { date: "2025-05-14", items: [{ amount: 27.5 }, { amount: 9.25 }], total: 36.7 },
    null,
    2,
  );
  expect(judge(`Here is the receipt:\n${json}`).posted).toBe(false);
});
