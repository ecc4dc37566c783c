import { type BookTable, NO_GROUP, type Row, spanOf, type TableQuery } from "../../../books/contracts/warehouse.ts";
import { formatCents } from "../../../core/money.ts";
import { clip, oneLine } from "../../../core/wording.ts";

/** Something that a run read, in our own words. A reply can state it only whole: value, label and source together. */
export interface Fact {
  /** What the model writes between double brackets. */
  ref: string;
  /** A quotation and an action's status have a `text`, and a figure has its `cents` or its `count`. */
  text?: string;
  cents?: number;
  currency?: string;
  count?: number;
  /** What it is of, with its period; for a quotation, its source. */
  label: string;
  /** Whose books. */
  entity?: string;
  /** The page that shows what it is made of. */
  link: string;
  /** Only when that snapshot holds this very figure. */
  snapshot_id?: string;
  /** The month, when it is all that a table has for one. */
  month?: string;
  /** `total`: of all that was asked for. `row`: one transaction's. The others are no figures. */
  kind: "total" | "part" | "row" | "quotation" | "status";
}

const isRow = (value: unknown): value is Row => typeof value === "object" && value !== null;

/** A case's look-ups are whatever its author wrote, so no shape is taken for granted. */
export const rowsOf = (value: unknown): Row[] => (Array.isArray(value) ? value.filter(isRow) : []);

export const rowOf = (value: unknown): Row => (isRow(value) ? value : {});

/**
 * FNV-1a of what is cited. So it needs no counter, a replayed run gets the same one, and a mistyped one is unknown
 * where the next in a sequence would be another figure.
 */
export function refOf(content: unknown): string {
  let hash = 0x811c9dc5;
  for (const letter of JSON.stringify(content)) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  return `r${(hash >>> 0).toString(36)}`;
}

export function linkTo(path: string, query: Row): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return `${path}?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]))}`;
}

// What a figure is of, worded from the query that gives it, so that a label cannot differ from its rows.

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
