import { z } from "zod";
import { PageQuery } from "./page.ts";

/** `withdrawn`: the books changed so that the note's cause is gone. */
export const ReviewNoteStatus = z.enum(["open", "withdrawn"]);
export type ReviewNoteStatus = z.infer<typeof ReviewNoteStatus>;

export const ReviewNote = z
  .object({
    id: z.string(),
    kind: z.enum(["conflicting_reference"]),
    status: ReviewNoteStatus,
    detail: z.string(),
    document_id: z.string().describe("The document that raised the note"),
    other_document_id: z.string().describe("The document that was there first"),
    expense_ids: z.array(z.string()),
    created_at: z.iso.datetime(),
  })
  .meta({ id: "ReviewNote" });
export type ReviewNote = z.infer<typeof ReviewNote>;

export const ReviewNoteQuery = PageQuery.extend({ status: ReviewNoteStatus.default("open") });
export type ReviewNoteQuery = z.infer<typeof ReviewNoteQuery>;
