import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Row, TableQuery } from "../../../src/shared/books/contracts/warehouse.ts";
import { readingOf } from "../../../src/shared/books/table-reading.ts";

function read(rows: Row[], query: TableQuery = {}) {
  const reading = readingOf(query);
  for (const row of rows) reading.add(row);
  return reading.result();
}

const row = fc.record({
  date: fc.constantFrom("2024-12-31", "2025-01-01", "2025-01-31", "2025-02-01"),
  amount_cents: fc.integer({ min: -100_000, max: 10_000_000 }),
  currency: fc.constantFrom("USD", "EUR"),
  vendor: fc.constantFrom("Larkspur", "Quarry", null),
});

test("any grouping adds up to each currency's own total", async () => {
  const grouping = fc.constantFrom("month" as const, "year" as const, "vendor" as const);
  const property = fc.property(fc.array(row), grouping, fc.constantFrom("USD", "EUR"), (rows, group_by, currency) => {
    const sum = (all: Row[] = []) =>
      all.filter((each) => each.currency === currency).reduce((cents, each) => cents + Number(each.amount_cents), 0);
    const result = read(rows, { group_by, from: "2025", to: "2025-01" });
    const january = sum(rows.filter(({ date }) => date.startsWith("2025-01")));
    expect([sum(result.totals), sum(result.rows)]).toEqual([january, january]);
  });
  await fc.assert(property, { seed: 8 });
});

test("paging reaches every row once, and no page is long whatever its rows hold", () => {
  const long = (n: number) => `${n % 40}${'"'.repeat(n % 10 === 0 ? 500 : 0)}`;
  const rows = Array.from({ length: 1_300 }, (_, id) => ({
    ...{ id, date: `2025-0${1 + (id % 9)}-01`, amount_cents: 1, currency: "USD" },
    ...{ vendor: long(id), category: long(id) },
  }));
  const seen = [];
  for (let offset: number | null = 0; offset !== null; ) {
    const page = read(rows, { offset, limit: 1_000 });
    expect(JSON.stringify(page).length).toBeLessThan(20_000);
    expect(page.totals).toEqual([{ currency: "USD", count: 1_300, amount_cents: 1_300 }]);
    seen.push(...page.rows.map(({ id }) => id));
    offset = page.next_offset;
  }
  expect([seen.length, new Set(seen).size]).toEqual([1_300, 1_300]);
  expect(read(rows).left_out.join()).toMatch(/More rows.*by_vendor is cut short/);
});

test("a vendor is found by the starts of its words, without accents or apostrophes", () => {
  const rows = ["Ace Tools", "Palace Hotel", "Zoë’s Café"].map((vendor) => ({ vendor }));
  expect(read(rows, { vendor: "ace" }).rows).toEqual([rows[0]]);
  expect(read(rows, { vendor: "zoes cafe" }).rows).toEqual([rows[2]]);
});

test("a filter that the table cannot apply is refused, and not answered with nothing", () => {
  expect(() => read([{ name: "Checking" }], { month: "2025-01" })).toThrow("no date. It has: name");
  expect(() => read([], { from: "2025-03", to: "2025-01" })).toThrow("No day");
});
