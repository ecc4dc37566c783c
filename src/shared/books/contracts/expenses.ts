import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { PageQuery } from "../../core/page.ts";
import { CalendarDate } from "../../core/time.ts";
import { GuessReason } from "../../finance/contracts/guess.ts";
import { DocumentKind } from "../../finance/contracts/kinds.ts";
import { Flow } from "../../finance/contracts/statement.ts";

/** There is no status for doubt: doubt is a review note. */
export const ExpenseStatus = z.enum([
  "NONE",
  "NEEDS_VENDOR_KEY",
  "WAITING_FOR_PAYMENT_COUNTERPART",
  "COUNTERPART_DOCUMENT_LINKED",
]);
export type ExpenseStatus = z.infer<typeof ExpenseStatus>;

export const ExpenseRole = z.enum(["STANDALONE", "PARENT", "LINE_ITEM"]);
export type ExpenseRole = z.infer<typeof ExpenseRole>;

export const ReferenceField = z.enum(["receipt_url", "document_url", "scanned_statement_url", "moms_ledger"]);
export type ReferenceField = z.infer<typeof ReferenceField>;

export const SupportingDocument = z
  .object({
    document_id: z.string(),
    kind: DocumentKind,
    url: z.string(),
    line: z.int().nullable().describe("Where a statement's or a ledger's row starts among its lines, from 0"),
  })
  .meta({ id: "SupportingDocument" });
export type SupportingDocument = z.infer<typeof SupportingDocument>;

export const Payment = z
  .object({
    row_id: z.string(),
    date: CalendarDate,
    account: z.string().nullable(),
    amount_cents: Cents.describe("What this row paid of the expense, signed like the expense"),
  })
  .meta({ id: "Payment" });
export type Payment = z.infer<typeof Payment>;

/** What a person may write on an expense. Each is kept on its evidence, and so lasts through matching and undo. */
export const TEXT_FIELDS = ["description", "fund"] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

export const CategoryBy = z.enum(["person", "lesson", "guess"]);
export type CategoryBy = z.infer<typeof CategoryBy>;

export const CategorySource = z
  .object({
    by: CategoryBy,
    lesson_id: z.string().nullable(),
    reason: GuessReason.nullable().describe("For a guess; null where a document's reader gave none"),
    why: z.string().describe("The same in a sentence"),
  })
  .meta({ id: "CategorySource" });
export type CategorySource = z.infer<typeof CategorySource>;

export const Expense = z
  .object({
    id: z.string(),
    id_light: z.string().nullable().describe("A handle for people, not a unique key; null until the vendor is known"),
    date: CalendarDate,
    amount_cents: Cents.describe("Money spent is positive; a refund is negative"),
    currency: z.string(),
    owed_cents: Cents.describe("What no row, cash or gift card has paid yet. A line item has 0: its parent owes"),
    payments: z.array(Payment),
    description: z.string(),
    vendor: z.string().nullable(),
    vendor_key: z.string().nullable(),
    category: z.string().nullable(),
    category_source: CategorySource.nullable().describe("Null while it has no category"),
    fund: z.string().nullable().describe("The key of its fund or program"),
    status: ExpenseStatus,
    role: ExpenseRole,
    parent_id: z.string().nullable().describe("The expense that a line item is part of"),
    voided: z.boolean(),
    receipt_url: z.string().nullable(),
    document_url: z.string().nullable(),
    scanned_statement_url: z.string().nullable(),
    moms_ledger: z.string().nullable(),
    documents: z.array(SupportingDocument).describe("Every linked document, whether or not it holds a reference field"),
  })
  .meta({ id: "Expense" });
export type Expense = z.infer<typeof Expense>;

export const MonthFilter = z.string().regex(/^\d{4}-(?:0[1-9]|1[0-2])$/, "expected a month as YYYY-MM");

export const Lack = z.enum(["receipt", "payment", "category"]);
export type Lack = z.infer<typeof Lack>;

export const ExpenseQuery = PageQuery.extend({
  lacks: Lack.optional().describe("Those that a month's review counts as having none"),
  status: ExpenseStatus.optional(),
  month: MonthFilter.optional(),
  order: z.enum(["newest"]).optional().describe("By date, latest first; otherwise in the order of entry"),
  q: z
    .string()
    .max(200)
    .optional()
    .describe("Words, or their starts, in the description, the vendor's name or a line; or an amount"),
  vendor_key: z.string().max(200).optional(),
  category: z.string().max(200).optional(),
  fund: z.string().max(200).optional(),
  category_by: CategoryBy.optional().describe("`guess` lists those whose category nobody has confirmed"),
  voided: z.enum(["true", "false"]).optional().describe("`true` lists the voided expenses instead"),
});
export type ExpenseQuery = z.infer<typeof ExpenseQuery>;

export const PartKind = z.enum(["expense", "income", "transfer", "unsorted"]);
export type PartKind = z.infer<typeof PartKind>;

export const PART_OF_FLOW: Record<Flow, PartKind> = {
  purchase: "expense",
  refund: "expense",
  deposit: "income",
  transfer: "transfer",
  unsorted: "unsorted",
};

export const RowPart = z
  .object({ kind: PartKind, amount_cents: Cents.describe("Signed like its row"), expense_id: z.string().nullable() })
  .meta({ id: "RowPart" });
export type RowPart = z.infer<typeof RowPart>;

const Label = z.string().trim().min(1).max(200);

/** What a person may say of income. `null` says that it has none. */
export const IncomeMark = z
  .object({
    category: Label.nullable().describe("The key or the name of a category of income"),
    giver: Label.nullable(),
    fund: Label.nullable().describe("The key or the name of a fund or a program"),
  })
  .partial();
export type IncomeMark = z.infer<typeof IncomeMark>;

export const Income = z
  .object({
    row_id: z.string(),
    part: z.int().describe("Its place in the row's income, from 1"),
    date: CalendarDate,
    amount_cents: Cents.describe("Money in is positive; a bounced deposit is negative"),
    currency: z.string(),
    description: z.string(),
    account: z.string().nullable(),
    category: z.string().nullable(),
    category_by: CategoryBy.nullable(),
    lesson_id: z.string().nullable(),
    giver: z.string().nullable(),
    giver_key: z.string().nullable().describe("The same for each spelling of the name"),
    fund: z.string().nullable(),
  })
  .meta({ id: "Income" });
export type Income = z.infer<typeof Income>;

export const BankRow = z
  .object({
    id: z.string(),
    date: CalendarDate,
    amount_cents: Cents.describe("As on the statement: money in is positive"),
    currency: z.string(),
    description: z.string(),
    account: z.string().nullable(),
    flow: Flow,
    expense_id: z.string().nullable().describe("The first of the expenses that it pays"),
    parts: z.array(RowPart).describe("They add up to the row"),
    income: z.array(Income).describe("Its income by category, giver and fund. They add up to its parts of that kind"),
    documents: z.array(SupportingDocument).describe("Its statements, and then the papers that support it"),
  })
  .meta({ id: "BankRow" });
export type BankRow = z.infer<typeof BankRow>;

export const RowSplit = z
  .strictObject({
    parts: z
      .array(RowPart.omit({ expense_id: true }).extend(IncomeMark.shape).strict())
      .min(1)
      .max(100),
  })
  .meta({ id: "RowSplit" });
export type RowSplit = z.infer<typeof RowSplit>;

export const Paying = z
  .strictObject({
    row_id: z.string().describe("A row's id, or that of the expense which has the row"),
    amount_cents: Cents.positive()
      .optional()
      .describe("As much as the row has left and the expense owes, unless given"),
  })
  .meta({ id: "Paying" });
export type Paying = z.infer<typeof Paying>;

export const Leaving = z
  .strictObject({ document_id: z.string().optional(), row_id: z.string().optional() })
  .meta({ id: "Leaving", description: "A document, or one of several payments. With neither, every payment" });
export type Leaving = z.infer<typeof Leaving>;

/** What a person may want to put with an expense or a row, the likeliest first. */
export interface Candidates {
  /** What the expense lacks a row for, or what the row has not yet paid for. */
  open_cents: number;
  /** For a purchase. */
  rows: (BankRow & { open_cents: number })[];
  /** For a row. */
  purchases: (Expense & { open_cents: number })[];
  /** Other expenses of the same amount, which may be a second record of it. */
  twins: Expense[];
}

export const BankRowQuery = PageQuery.extend({
  month: MonthFilter.optional(),
  account: z.string().max(200).optional(),
  flow: Flow.optional(),
});
export type BankRowQuery = z.infer<typeof BankRowQuery>;
