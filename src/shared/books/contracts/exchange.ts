import { z } from "zod";
import { CalendarDate, type DateOrder } from "../../core/time.ts";
import { FunctionalClass } from "../../finance/contracts/directory.ts";
import type { Edited, TreeNode } from "./editing.ts";
import { type Expense, ReferenceField } from "./expenses.ts";
import type { Journal, Settlement } from "./journal.ts";
import type { Report } from "./reports.ts";

export const MAX_IMPORT_ROWS = 20_000;
/** Each takes one of a Worker's 10,000 subrequests; the rest are for the rows of the documents. */
export const MAX_ARCHIVE_DOCUMENTS = 8_000;

export const DateRange = z.object({
  from: CalendarDate.default("0001-01-01").describe("The first day"),
  to: CalendarDate.default("9999-12-31").describe("The last day"),
});
export type DateRange = z.infer<typeof DateRange>;

export type ExportLine = Omit<
  Expense,
  "id_light" | "documents" | "payments" | "category_source" | "voided" | "owed_cents"
>;
/** An expense that counts, with its line items and every document linked to it. */
export type ExportedExpense = ExportLine & { lines: ExportLine[]; document_ids: string[]; settlement: Settlement };

export const ReportRow = z.object({
  month: z.string(),
  currency: z.string(),
  functional_class: FunctionalClass.nullable(),
  category: z.string().nullable().describe("Null for what is not categorised"),
  count: z.int(),
  amount_cents: z.int(),
});
export type ReportRow = z.infer<typeof ReportRow>;

export const Unsorted = z
  .object({
    currency: z.string(),
    count: z.int().describe("Rows"),
    out_cents: z.int().describe("Money out that may be spending"),
    in_cents: z.int().describe("Money in that may be a refund. It is never set off against money out"),
  })
  .meta({ id: "Unsorted" });
export type Unsorted = z.infer<typeof Unsorted>;

const Total = ReportRow.pick({ currency: true, count: true, amount_cents: true });
export const ExpenseReport = z
  .object({
    rows: z.array(ReportRow),
    by_month: z.array(Total.extend({ month: ReportRow.shape.month })),
    by_category: z.array(Total.extend({ category: ReportRow.shape.category })),
    by_functional_class: z.array(Total.extend({ functional_class: ReportRow.shape.functional_class })),
    totals: z.array(Total).describe("One for each currency"),
    unsorted: z.array(Unsorted).describe("Bank rows that are in none of these sums until a person sorts them"),
  })
  .meta({ id: "ExpenseReport" });
export type ExpenseReport = z.infer<typeof ExpenseReport>;

export type ImportLine = { line: number; amount_cents: number; description: string | null; category: string | null };
export type ImportRow = ImportLine & {
  /** The table's own id for the row. */
  id: string | null;
  date: string;
  currency: string;
  vendor: string | null;
  vendor_key: string | null;
  references: Partial<Record<ReferenceField, string>>;
  lines: ImportLine[];
};

export type TableOptions = {
  /** The order that the books know. */
  date_order: DateOrder | null;
  /** The order that was given for this file. */
  answered?: DateOrder | undefined;
  currency: string;
  today: string;
};

export type ImportTable = { rows: ImportRow[]; ignored: string[] };

/** `corrects` and `new` are a person's word on the lines that could be either. */
export interface ImportOptions {
  dry_run: boolean;
  corrects: { line: number; expense_id: string }[];
  new: (number | "all")[];
}

export const Imported = z
  .object({
    added: z.int(),
    corrected: z.array(z.object({ line: z.int(), expense_id: z.string() })).describe("Rows that changed an expense"),
    already_there: z.int(),
    vendors_added: z.array(z.string()),
    unknown_categories: z
      .array(z.object({ category: z.string(), lines: z.array(z.int()) }))
      .describe("These rows do not get the category. Add it and import again to give it to them"),
    ignored_columns: z.array(z.string()),
    references: z
      .array(z.object({ line: z.int(), expense_id: z.string(), field: ReferenceField, reference: z.string() }))
      .describe("References whose files are not attached yet. They are not stored"),
    dry_run: z.boolean(),
  })
  .meta({ id: "Imported" });
export type Imported = z.infer<typeof Imported>;
export type ImportOutcome = Omit<Imported, "ignored_columns">;

export const NewReference = z.strictObject({ expense_id: z.string(), document_id: z.string(), field: ReferenceField });
export type NewReference = z.infer<typeof NewReference>;
export const Attached = NewReference.extend({ result: z.enum(["inserted", "already_attached", "conflicted"]) });
export type Attached = z.infer<typeof Attached>;

export const Referenced = z.object({ document_id: z.string(), expense_ids: z.array(z.string()) });
export type Referenced = z.infer<typeof Referenced>;

export type AuditPage = { after: string; page: Referenced[] };

export const ReferenceAudit = z
  .object({
    started_at: z.iso.datetime(),
    finished_at: z.iso.datetime().nullable(),
    documents_checked: z.int(),
    dead: z.array(Referenced.extend({ name: z.string().nullable(), remedy: z.string() })),
    shared_receipts: z.array(Referenced).describe("Scans that serve as the receipt of several unrelated expenses"),
  })
  .meta({ id: "ReferenceAudit" });
export type ReferenceAudit = z.infer<typeof ReferenceAudit>;

export const Repaired = z
  .object({ moved: z.array(z.string()), left: z.array(z.object({ expense_id: z.string(), reason: z.string() })) })
  .meta({ id: "Repaired" });
export type Repaired = z.infer<typeof Repaired>;

/** A range of the books as it was at one moment. */
export interface Exported {
  /** Lists of `ExportedExpense`, by date. Each is deflated JSON, so that large books fit in one reply and in memory. */
  pages: Uint8Array[];
}

type Summed = { rows: ReportRow[]; unsorted: Unsorted[] };

export type ExportedJournal = Exported & Summed & { journal: Journal; reports: Report[] };

/** Import, export and upkeep of one entity's books. */
export interface BookExchange {
  importRows(rows: ImportRow[], options: ImportOptions, actor: string): Edited<ImportOutcome>;
  addReferences(references: NewReference[], actor: string): Edited<{ items: Attached[] }>;
  /** Each `document_ids` is empty. */
  exported(range: DateRange): Promise<Exported>;
  /** The journal's entries of the rows that are income. */
  exportedIncome(range: DateRange): Promise<Pick<Journal, "pages">>;
  /** Only for an `archive` are there rows, reports, and the expenses' `document_ids`. */
  exportedJournal(range: DateRange, wanted: { archive: boolean }): Promise<ExportedJournal>;
  report(range: DateRange): Promise<Summed>;
  exportCategories(): Promise<TreeNode[]>;
  reportRows(range: DateRange): Promise<ReportRow[]>;
  unsorted(range: DateRange): Promise<Unsorted[]>;
  auditPage(): Promise<AuditPage>;
  /** True once the audit is finished. */
  recordAuditPage(page: AuditPage, dead: ReferenceAudit["dead"]): Promise<boolean>;
  latestAudit(): Promise<ReferenceAudit | null>;
  repairSharedReceipt(document_id: string, actor: string): Edited<Repaired>;
}
