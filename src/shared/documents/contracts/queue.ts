import { z } from "zod";
import { Expense } from "../../books/contracts/expenses.ts";
import { ReviewNote } from "../../books/contracts/review-notes.ts";
import { StoredDocument } from "./documents.ts";

const Asked = z.object({ id: z.string().describe("Of the document, the note or the expense"), title: z.string() });

export const Question = z
  .discriminatedUnion("sort", [
    Asked.extend({ sort: z.enum(["held", "failed"]), document: StoredDocument }),
    Asked.extend({ sort: z.literal("note"), note: ReviewNote }),
    Asked.extend({
      sort: z.literal("vendor"),
      expense: Expense.describe("The first of those that one answer names"),
      expense_ids: z.array(z.string()),
      printed: z
        .boolean()
        .describe("The title is a name on the paper, which can be a vendor's alias. A check has none"),
    }),
  ])
  .meta({ id: "ReviewQuestion" });
export type Question = z.infer<typeof Question>;

export const ReviewQueue = z.object({
  questions: z.array(Question).describe("In the order in which they are asked"),
  more: z.array(z.enum(["held", "failed", "note", "vendor"])).describe("The sorts that have more than are listed"),
  waiting: z.array(StoredDocument).describe("Documents that wait for a service, and ask nothing of a person"),
});
export type ReviewQueue = z.infer<typeof ReviewQueue>;

export const SORT_NAMES: Record<Question["sort"], string> = {
  held: "Held",
  failed: "Not readable",
  note: "Note",
  vendor: "Unknown vendor",
};
