import { z } from "zod";
import { Cents, Currency } from "../../core/cents.ts";
import { PageQuery } from "../../core/page.ts";
import { EnteredDate } from "../../core/time.ts";
import { FunctionalClass } from "../../finance/contracts/directory.ts";
import type { Expense } from "./expenses.ts";
import { Learned, Remembering } from "./lessons.ts";

export const MAX_LINE_ITEMS = 500;
export const MAX_BULK_IDS = 10_000;

export const Name = z.string().trim().min(1).max(200);
export const Reason = z.string().trim().min(1).max(1_000);
const CategoryLabel = z.string().trim().min(1).max(100);
const Description = z.string().trim().min(1).max(1_000);

export const Changed = z.object({
  change_id: z.string().nullable().describe("Its entry in the history; null when nothing had to change"),
});
export type Changed = z.infer<typeof Changed>;
export type Edited<Result> = Promise<Result & Changed>;

export const VendorEdit = z
  .strictObject({
    name: Name.describe("The key stays, and the old name becomes an alias"),
    add_aliases: z.array(Name).max(1_000),
    remove_aliases: z.array(Name).max(1_000),
    category: CategoryLabel.nullable().describe("The default; null takes it away"),
    needs_receipt: z.boolean().describe("`false` keeps its expenses off the lists of missing receipts"),
    earlier: Remembering.shape.earlier.unwrap(),
  })
  .partial()
  .meta({ id: "VendorEdit" });
export type VendorEdit = z.infer<typeof VendorEdit>;

export const TreeNode = z
  .object({
    key: z.string(),
    name: z.string(),
    parent: z.string().nullable(),
    functional_class: FunctionalClass.nullable().describe("Null for a group; every leaf has one"),
  })
  .meta({ id: "CategoryNode" });
export type TreeNode = z.infer<typeof TreeNode>;

export const NewCategory = z
  .strictObject({
    name: CategoryLabel,
    parent: CategoryLabel.nullish(),
    group: z.boolean().optional().describe("A heading for other categories, which no expense can have"),
    functional_class: FunctionalClass.optional().describe("A leaf needs one, unless it is under a group of that name"),
  })
  .meta({ id: "NewCategory" });
export type NewCategory = z.infer<typeof NewCategory>;

export const CategoryEdit = z
  .strictObject({ name: CategoryLabel, parent: CategoryLabel.nullable(), functional_class: FunctionalClass })
  .partial()
  .meta({ id: "CategoryEdit" });
export type CategoryEdit = z.infer<typeof CategoryEdit>;

export const NewExpense = z
  .strictObject({
    date: EnteredDate,
    amount_cents: Cents.refine(
      (cents) => cents !== 0,
      "an expense cannot be 0.00; to take one out of the books, void it",
    ).describe("Money spent is positive; a refund is negative"),
    vendor: Name.describe("A name or a key; an unknown one is added to the vendors"),
    currency: Currency.optional(),
    category: CategoryLabel.optional(),
    description: Description.optional(),
    fund: Name.nullish().describe("The key or the name of a fund or a program; `null` takes it away"),
    ...Remembering.shape,
  })
  .meta({ id: "NewExpense" });
export type NewExpense = z.infer<typeof NewExpense>;

export const ExpenseEdit = NewExpense.omit({ currency: true }).partial().meta({ id: "ExpenseEdit" });
export type ExpenseEdit = z.infer<typeof ExpenseEdit>;

export const Categorising = z
  .strictObject({
    category: CategoryLabel,
    expense_ids: z.array(z.string().max(100)).min(1).max(MAX_BULK_IDS).optional(),
    vendor: Name.optional().describe("Every expense of this vendor, other than line items and those in closed months"),
    ...Remembering.shape,
  })
  .refine(({ expense_ids, vendor }) => !expense_ids !== !vendor, "Give either expense_ids or vendor.")
  .meta({ id: "Categorising" });
export type Categorising = z.infer<typeof Categorising>;

export const Categorised = Learned.extend({ changed: z.int(), left_in_closed_months: z.int() });
export type Categorised = z.infer<typeof Categorised>;

export const NewLineItem = z
  .strictObject({
    amount_cents: Cents,
    category: CategoryLabel,
    description: Description.optional(),
    fund: Name.optional().describe("Its expense's, unless given"),
  })
  .meta({ id: "NewLineItem" });
export type NewLineItem = z.infer<typeof NewLineItem>;

export type Itemised = { expense: Expense; line_items: Expense[] };

export const HistoryEntry = z
  .object({
    id: z.string(),
    at: z.iso.datetime(),
    actor: z.string(),
    action: z.string(),
    summary: z.string(),
    undone_by: z.string().nullable(),
    row_count: z.int(),
    rows: z
      .array(z.object({ table: z.string(), id: z.string(), before: z.unknown(), after: z.unknown() }))
      .describe("The first of the rows that it changed, or all those of the expense asked for"),
  })
  .meta({ id: "HistoryEntry" });
export type HistoryEntry = z.infer<typeof HistoryEntry>;

export const HistoryQuery = PageQuery.extend({ expense_id: z.string().max(100).optional() });
export type HistoryQuery = z.infer<typeof HistoryQuery>;
