import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { PageQuery } from "../../core/page.ts";
import { kindsReadBy } from "../../finance/contracts/kinds.ts";

/** `withdrawn`: the books changed so that the note's cause is gone. */
export const ReviewNoteStatus = z.enum(["open", "resolved", "withdrawn"]);
export type ReviewNoteStatus = z.infer<typeof ReviewNoteStatus>;

export const NoteItem = z
  .object({
    id: z.string(),
    kind: z.enum([...kindsReadBy("purchase"), "entry", "row", "ledger_entry"]),
    date: z.string().describe("Empty for a ledger entry that has none"),
    amount_cents: Cents.describe("Money spent is positive"),
    currency: z.string(),
    description: z.string(),
    document_id: z.string().nullable(),
    expense_id: z.string().nullable().describe("Where it counts meanwhile"),
  })
  .meta({ id: "NoteItem", description: "A purchase or a payment, as its own document gives it" });
export type NoteItem = z.infer<typeof NoteItem>;

export const ReviewNote = z
  .object({
    id: z.string(),
    kind: z.enum([
      "conflicting_reference",
      "ambiguous_match",
      "possible_match",
      "possible_payment",
      "possible_repayment",
      "check_differs",
      "unsorted_row",
      "possible_repeat",
      "same_account",
      "balance_gap",
      "late_rows",
      "new_rules",
      "unconfirmed_entries",
      "which_deposit",
    ]),
    status: ReviewNoteStatus,
    detail: z.string(),
    document_id: z.string().nullable().describe("The document that raised the note"),
    other_document_id: z.string().nullable().describe("The document that was there first, or the first candidate's"),
    expense_ids: z.array(z.string()).describe("Up to 1,000 of the expenses that it is about"),
    candidate_expense_ids: z.array(z.string()).describe("Of those, the ones that the others may belong with"),
    row_ids: z.array(z.string()).describe("The bank's rows that it is about"),
    subjects: z.array(NoteItem).describe("Up to 100 of what it asks about"),
    candidates: z.array(NoteItem).describe("Up to 100 of what those may belong with"),
    created_at: z.iso.datetime(),
  })
  .meta({ id: "ReviewNote" });
export type ReviewNote = z.infer<typeof ReviewNote>;

export const ReviewNoteQuery = PageQuery.extend({ status: ReviewNoteStatus.default("open") });
export type ReviewNoteQuery = z.infer<typeof ReviewNoteQuery>;

export const Resolution = z
  .discriminatedUnion("action", [
    z.strictObject({ action: z.literal("dismiss") }),
    z.strictObject({ action: z.literal("prefer_other") }).describe("Gives the field to the note's `document_id`"),
    z.strictObject({
      action: z.literal("choose"),
      expense_ids: z
        .array(z.string())
        .max(2)
        .default([])
        .describe("One from each side of the match that has several: its own id, or its expense's"),
    }),
  ])
  .meta({ id: "Resolution" });
export type Resolution = z.infer<typeof Resolution>;
