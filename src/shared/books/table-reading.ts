// One pass over a table's rows, from any source, that filters them, sums them and keeps one page.

import { Refusal } from "../core/refusal.ts";
import { clip } from "../core/wording.ts";
import {
  NO_GROUP,
  type Row,
  spanOf,
  type TableQuery,
  type TableReading,
  type TableResult,
  textOf,
} from "./contracts/warehouse.ts";
import { centsOf, createTally, keyOf } from "./tally.ts";

const DEFAULT_ROWS = 20;
const DEFAULT_GROUPS = 60;
const MAX_ROWS = 200;
const SUMMARY_GROUPS = 12;
const MAX_FIELD_CHARACTERS = 200;
/** With the summaries, a result stays under 20,000. */
const PAGE_CHARACTERS = 10_000;
const SUMMARIES = ["month", "category", "vendor"] as const;

const spaced = (text: string): string =>
  ` ${text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")}`;

/** Each word must start a word of the text, so that "ace" does not find a palace. */
function hasWords(wanted: string, of: (row: Row) => unknown[]): (row: Row) => boolean {
  const words = spaced(wanted).match(/ [^ ]+/g);
  return (row) => {
    const text = spaced(of(row).filter(textOf).join(" "));
    return words?.every((word) => text.includes(word)) ?? false;
  };
}

type Test = { field: string | null; passes(row: Row): boolean };

function testsOf(query: TableQuery): Test[] {
  const { month, from, to, category, vendor, search, currency, min_cents, max_cents } = query;
  const { first, last } = spanOf(query);
  const tests: Test[] = [];
  const add = (field: string | null, passes: Test["passes"]): unknown => tests.push({ field, passes });
  if (month ?? from ?? to) add("date", ({ date }) => typeof date === "string" && date >= first && date <= last);
  if (currency) add("currency", (row) => row.currency === currency.toUpperCase());
  if (min_cents !== undefined) add("amount_cents", (row) => (centsOf(row) ?? Number.NaN) >= min_cents);
  if (max_cents !== undefined) add("amount_cents", (row) => (centsOf(row) ?? Number.NaN) <= max_cents);
  if (category)
    add(
      "category",
      hasWords(category, (row) => [row.category]),
    );
  if (vendor)
    add(
      "vendor",
      hasWords(vendor, (row) => [row.vendor ?? row.description, row.vendor_key]),
    );
  if (search) add(null, hasWords(search, Object.values));
  const { group_by, group } = query;
  if (group && !group_by) throw new Refusal(422, "`group` needs `group_by`.");
  if (group && group_by) add(null, (row) => (keyOf(row, group_by) ?? NO_GROUP) === group);
  return tests;
}

const byDate = (a: Row, b: Row): number => {
  const [left, right] = [textOf(a.date) ?? "", textOf(b.date) ?? ""];
  return Number(left > right) - Number(left < right);
};

const ORDERS = {
  oldest: byDate,
  newest: (a: Row, b: Row): number => byDate(b, a),
  largest: (a: Row, b: Row): number => Math.abs(centsOf(b) ?? 0) - Math.abs(centsOf(a) ?? 0),
};

const clipped = (row: Row): Row =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [
      name,
      typeof value === "string" ? clip(value, MAX_FIELD_CHARACTERS) : value,
    ]),
  );

/** As many as fit, and always the first, or paging would never get past it. */
export function fitting<Item>(items: Item[], characters: number): Item[] {
  let used = 0;
  return items.filter((item, at) => {
    used += JSON.stringify(item).length;
    return at === 0 || used <= characters;
  });
}

export function readingOf(query: TableQuery): TableReading {
  const { order, offset = 0 } = query;
  const group_by = query.group ? undefined : query.group_by;
  const end = offset + Math.min(query.limit ?? (group_by ? DEFAULT_GROUPS : DEFAULT_ROWS), MAX_ROWS);
  const tests = testsOf(query);
  const totals = createTally(null);
  const grouped = group_by && createTally(group_by);
  const summaries = (group_by ? [] : SUMMARIES).map((by) => ({ by, tally: createTally(by) }));
  const compare = ORDERS[order ?? "newest"];
  const grouping = group_by === "month" || group_by === "year" ? "date" : group_by;
  const needed = [...tests.map(({ field }) => field), grouping, group_by && "amount_cents"];
  let fields: string[] | undefined;
  let kept: Row[] = [];
  let matches = 0;
  let unsummed = 0;

  return {
    add(row) {
      if (!fields) {
        const own = Object.keys(row);
        const missing = needed.find((field) => field && !own.includes(field));
        if (missing) throw new Refusal(422, `This table has no ${missing}. It has: ${own.join(", ")}.`);
        fields = own;
      }
      if (!tests.every(({ passes }) => passes(row))) return;
      matches += 1;
      if (row.amount_cents === null) unsummed += 1;
      totals.add(row);
      if (grouped) return grouped.add(row);
      for (const { tally } of summaries) tally.add(row);
      // Only rows that may reach the page stay in memory.
      if (kept.push(row) > 2 * end + 1_000) kept = kept.sort(compare).slice(0, end);
    },
    result(describe = (groups) => groups) {
      const groups = grouped && describe(grouped.groups());
      if (order === "largest") groups?.sort(compare);
      if (order === "oldest" && grouping === "date") groups?.reverse();
      const total_rows = groups?.length ?? matches;
      const rows = fitting((groups ?? kept.sort(compare)).slice(offset, end).map(clipped), PAGE_CHARACTERS);
      const next_offset = offset + rows.length < total_rows ? offset + rows.length : null;
      const left_out = next_offset === null ? [] : ["More rows: repeat with `offset`. The totals count them all."];
      if (unsummed > 0) left_out.push(`Rows with no amount in cents are in no total: ${unsummed}.`);
      const sums: Partial<TableResult> = fields?.includes("amount_cents") === false ? {} : { totals: totals.groups() };
      for (const { by, tally } of summaries) {
        const all = tally.groups();
        if (offset > 0 || !fields?.includes(by === "month" ? "date" : by) || all.length === 0) continue;
        const shown = fitting(all.slice(0, SUMMARY_GROUPS).map(clipped), PAGE_CHARACTERS / 5);
        sums[`by_${by}`] = shown;
        if (shown.length < all.length) left_out.push(`by_${by} is cut short: group_by "${by}" gives all of it.`);
      }
      return { ...sums, total_rows, rows, next_offset, ...(unsummed > 0 && { partial: true }), left_out };
    },
  };
}
