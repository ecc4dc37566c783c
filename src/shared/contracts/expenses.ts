import { z } from "zod";
import { DocumentKind } from "./documents.ts";
import { PageQuery } from "./page.ts";
import { CalendarDate, Cents } from "./receipt.ts";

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
  .object({ document_id: z.string(), kind: DocumentKind, url: z.string() })
  .meta({ id: "SupportingDocument" });
export type SupportingDocument = z.infer<typeof SupportingDocument>;

export const Expense = z
  .object({
    id: z.string(),
    id_light: z.string().nullable().describe("A handle for people, not a unique key; null until the vendor is known"),
    date: CalendarDate,
    amount_cents: Cents.describe("Money spent is positive; a refund is negative"),
    currency: z.string(),
    description: z.string(),
    vendor: z.string().nullable(),
    vendor_key: z.string().nullable(),
    category: z.string().nullable(),
    status: ExpenseStatus,
    role: ExpenseRole,
    receipt_url: z.string().nullable(),
    document_url: z.string().nullable(),
    scanned_statement_url: z.string().nullable(),
    moms_ledger: z.string().nullable(),
    documents: z.array(SupportingDocument).describe("Every linked document, whether or not it holds a reference field"),
  })
  .meta({ id: "Expense" });
export type Expense = z.infer<typeof Expense>;

export const ExpenseQuery = PageQuery.extend({ status: ExpenseStatus.optional() });
export type ExpenseQuery = z.infer<typeof ExpenseQuery>;
