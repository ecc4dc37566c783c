// What a figure is of, worded from the query that gives it, so that a label cannot differ from its rows.
import { type BookTable, NO_GROUP, type TableQuery } from "../../../books/contracts/warehouse.ts";
import { spanOf } from "../../../books/table-reading.ts";
import { formatCents } from "../../../core/money.ts";
import { clip, oneLine } from "../../../core/wording.ts";

const NOUNS: Record<BookTable, string> = {
  expenses: "expenses",
  vendors: "expenses",
  categories: "expenses",
  months: "expenses",
  uncategorised: "uncategorised expenses",
  unreconciled: "unreconciled expenses",
  missing_receipt: "expenses missing a receipt",
  deposits: "deposits",
  transfers: "transfers",
  unsorted: "unsorted bank rows",
  statements: "statements",
  review_notes: "open review notes",
};

export const spaced = (key: string): string => key.replaceAll("_", " ");

export const nounOf = (table: string): string =>
  Object.hasOwn(NOUNS, table) ? NOUNS[table as BookTable] : spaced(table).replace("quickbooks", "QuickBooks");

/** Somebody else's words, which cannot end their own quotation or begin a line of the reply. */
export const quoted = (text: string, most = 80): string => `“${clip(oneLine(text), most).replace(/[“”]/g, '"')}”`;

const dateOf = (period: string): string =>
  /^\d{4}-(0[1-9]|1[0-2])$/.test(period)
    ? new Date(`${period}-01`).toLocaleDateString("en-US", { month: "long", year: "numeric", timeZone: "UTC" })
    : period;

function periodOf(query: TableQuery): string {
  const span = spanOf(query);
  const [first, last] = [dateOf(span.first), dateOf(span.last.slice(0, -1))];
  if (first === last) return first || "all dates";
  return [first && `from ${first}`, last && `up to the end of ${last}`].filter(Boolean).join(" ");
}

function groupOf({ group_by, group }: TableQuery): string | undefined {
  if (!group_by || !group) return undefined;
  if (group === NO_GROUP) return `with no ${spaced(group_by)}`;
  return group_by === "month" || group_by === "year"
    ? `in ${dateOf(group)}`
    : `of ${spaced(group_by)} ${quoted(group)}`;
}

/** Such as: expenses of category “rent”, March 2026. */
export function describeRows(table: string, query: TableQuery): string {
  const { category, vendor, search, min_cents, max_cents } = query;
  const limits = [
    groupOf(query),
    category && `of category ${quoted(category)}`,
    vendor && `of vendors matching ${quoted(vendor)}`,
    search && `matching ${quoted(search)}`,
    min_cents !== undefined && `of at least ${formatCents(min_cents)}`,
    max_cents !== undefined && `of at most ${formatCents(max_cents)}`,
  ];
  return `${[nounOf(table), ...limits].filter(Boolean).join(" ")}, ${periodOf(query)}`;
}

export function moneyOf(cents: number, currency = ""): string {
  const style = /^[A-Z]{3}$/.test(currency) ? { style: "currency" as const, currency } : {};
  return (cents / 100).toLocaleString("en-US", { ...style, minimumFractionDigits: 2, maximumFractionDigits: 2 });
}
