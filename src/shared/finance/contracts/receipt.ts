import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { CalendarDate, type DateOrder } from "../../core/time.ts";
import { TextSource } from "./text.ts";

/** A date as written, and the two days that it may be: `YYYY-MM-DD`, or `MM-DD` where it has no year. */
export type TwoWayDate = { text: string; readings: Record<DateOrder, string> };

/** How a document's order of day and month was settled. */
export interface OrderFinding {
  /** The order that the document showed or a person gave for it, which is evidence for other documents. */
  shown: DateOrder | null;
  /** The order taken from outside the document, where one of its dates depends on it. */
  assumed: DateOrder | null;
  /** A date depends on the order, and nothing settles it. */
  open: boolean;
  example: TwoWayDate | null;
}

/** A reading of a receipt or an invoice; null where unread. A refund's total is negative. */
export const ReceiptFields = z
  .object({
    vendor: z.string().nullable(),
    vendor_key: z.string().nullable(),
    date: CalendarDate.nullable(),
    total_cents: Cents.nullable(),
    currency: z.string().nullable(),
    category: z.string().nullable(),
  })
  .meta({ id: "ReceiptFields" });
export type ReceiptFields = z.infer<typeof ReceiptFields>;

/** What the agent is given to read, and what a case keeps. */
export const ReceiptInput = z.object({
  text: z.string(),
  source: TextSource.default("text"),
  /** The lines whose figures OCR could not confirm. */
  unsure: z.array(z.string()).optional(),
});
export type ReceiptInput = z.infer<typeof ReceiptInput>;

export const FailureType = z.enum([
  "wrong_total",
  "wrong_date",
  "missed_vendor_key",
  "wrong_category",
  "false_duplicate",
  "missed_duplicate",
  "missing_verification",
  "incomplete_report",
  "unsupported_document",
  "other",
]);
export type FailureType = z.infer<typeof FailureType>;
