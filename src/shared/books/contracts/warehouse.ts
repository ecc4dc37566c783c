import { z } from "zod";
import { Refusal } from "../../core/refusal.ts";
import type { Lapse } from "../../work/contracts/retention.ts";
import { Unsorted } from "./exchange.ts";

const Amount = z.object({ currency: z.string(), count: z.int(), amount_cents: z.int() });
export type Amount = z.infer<typeof Amount>;

const Flagged = z.object({
  count: z.int(),
  totals: z.array(Amount),
  newest: z.array(
    z.object({
      id: z.string(),
      date: z.string(),
      amount_cents: z.int(),
      currency: z.string(),
      description: z.string(),
    }),
  ),
});
export type Flagged = z.infer<typeof Flagged>;

export const Snapshot = z
  .object({
    snapshot_id: z.string(),
    entity: z.string(),
    taken_at: z.iso.datetime(),
    spent: z.array(Amount).describe("All expenses, less refunds"),
    spent_by_year: z.array(Amount.extend({ year: z.string() })).describe("Newest first"),
    spent_by_month: z.array(Amount.extend({ month: z.string() })).describe("Newest first, up to 24"),
    spent_by_category: z.array(Amount.extend({ category: z.string().nullable() })).describe("The 24 largest"),
    unsorted: z.array(Unsorted).describe("Bank rows that are in no total until a person sorts them"),
    deposits: z.array(Amount),
    balances: z
      .array(z.object({ account: z.string(), on: z.string(), currency: z.string(), closing_cents: z.int() }))
      .describe("Each account's latest printed closing balance"),
    exceptions: z.object({
      uncategorised: Flagged,
      unreconciled: Flagged.describe("No bank row shows the payment, and it is not marked as paid in cash"),
      missing_receipt: Flagged,
      statement_breaks: z.object({ count: z.int(), newest: z.array(z.string()) }),
      open_review_notes: z.int(),
      held_documents: z.int().describe("They are in no total until a person decides"),
    }),
  })
  .meta({ id: "Snapshot" });
export type Snapshot = z.infer<typeof Snapshot>;

export const EXCEPTIONS = ["uncategorised", "unreconciled", "missing_receipt"] as const;

export const BOOK_TABLES = [
  ...(["expenses", "vendors", "categories", "months", "deposits", "transfers", "unsorted"] as const),
  ...(["statements", "review_notes"] as const),
  ...EXCEPTIONS,
] as const;
export type BookTable = (typeof BOOK_TABLES)[number];

export const Grouping = z.enum(["month", "year", "category", "vendor", "account", "functional_class"]);
export type Grouping = z.infer<typeof Grouping>;

/** A model often sends null or nothing for an argument that it means to leave out. */
export const optional = <Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> =>
  z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional()).optional();

const Period = z
  .string()
  .regex(/^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/, "expected YYYY, YYYY-MM or YYYY-MM-DD");
const Words = z.string().trim().max(200);
/** "100.00" would otherwise be taken for a hundred cents. */
const Cents = z
  .union([z.int(), z.string().regex(/^-?\d{1,15}$/)], "expected whole cents, such as 1250 for 12.50")
  .transform(Number);

/** The `group` of the rows that have no category, or no vendor. */
export const NO_GROUP = "(none)";

/** Strict, because a filter that was dropped in silence would pass the whole books off as a part of them. */
export const TableQuery = z.strictObject({
  month: optional(Period).describe("YYYY-MM"),
  from: optional(Period).describe("First year, month or day"),
  to: optional(Period).describe("Last year, month or day"),
  category: optional(Words),
  vendor: optional(Words),
  search: optional(Words).describe("Words of the description, or an id"),
  currency: optional(Words),
  min_cents: optional(Cents).describe("In cents: 1250 is 12.50"),
  max_cents: optional(Cents).describe("In cents"),
  group_by: optional(Grouping),
  group: optional(z.string().max(500)).describe("With group_by: the rows of exactly this group"),
  order: optional(z.enum(["newest", "oldest", "largest"])),
  limit: optional(z.coerce.number().int().min(1)),
  offset: optional(z.coerce.number().int().min(0).max(1_000_000)).describe("An earlier result's next_offset"),
});
export type TableQuery = z.infer<typeof TableQuery>;

export type Row = Record<string, unknown>;

export interface TableResult {
  /** Of every row that matches, shown or not. One for each currency. */
  totals?: Amount[];
  by_month?: Row[];
  by_category?: Row[];
  by_vendor?: Row[];
  total_rows: number;
  rows: Row[];
  next_offset: number | null;
  /** Some rows have no amount, and so are in no total. */
  partial?: true;
  left_out: string[];
}

export interface BookWarehouse {
  /** The latest, or a new one if the books or the count of held documents have changed since, or if it is `renew`ed. */
  snapshot(held_documents: number, options?: { renew: boolean }): Promise<Snapshot>;
  /** Refuses an unknown id. */
  storedSnapshot(id: string): Promise<Snapshot>;
  /** Some of those that are old and no longer current. True when none is left. */
  dropSnapshots(lapse: Lapse): Promise<boolean>;
  /** With the id of the snapshot of the very books that it read. */
  readTable(
    table: BookTable,
    query: TableQuery,
    held_documents: number,
  ): Promise<TableResult & { snapshot_id?: string }>;
}

export const textOf = (value: unknown): string | null => (typeof value === "string" && value !== "" ? value : null);

/** The first and last day as bounds for comparing text, so "2026-03" takes in all of March. */
export function spanOf({ month, from, to }: TableQuery): { first: string; last: string } {
  const first = [from ?? "", month ?? ""].sort()[1] ?? "";
  const last = [`${to ?? ""}~`, `${month ?? ""}~`].sort()[0] ?? "~";
  if (first > last) throw new Refusal(422, "No day is within `month`, `from` and `to` together.");
  return { first, last };
}

export interface TableReading {
  add(row: Row): void;
  /** `describe` may add to the groups, and add groups, before they are paged. */
  result(describe?: (groups: Row[]) => Row[]): TableResult;
}
