import { z } from "zod";
import { Group, MonthCounts, PayeeGroup } from "../../books/contracts/review.ts";
import { ReviewNote } from "../../books/contracts/review-notes.ts";
import { StoredDocument } from "./documents.ts";

export const QuestionSort = z.enum(["held", "failed", "note"]);

export const Question = z
  .discriminatedUnion("sort", [
    Group.extend({
      sort: QuestionSort.exclude(["note"]),
      document: StoredDocument.describe("The one to answer. The others are then read again"),
    }),
    Group.extend({ sort: z.literal("note"), note: ReviewNote }),
  ])
  .meta({ id: "ReviewQuestion" });
export type Question = z.infer<typeof Question>;

export const ReviewQueue = z.object({
  questions: z.array(Question).describe("The largest sums first"),
  uncategorised: z.array(PayeeGroup).describe("Optional, and no question: each payee's spending that has no category"),
  guesses: z.array(PayeeGroup).describe("Optional, and no question: the categories that were guessed in `guess_month`"),
  unguessed: z.int().describe("Expenses of an earlier release that `POST /v1/review/guess` would look at"),
  guess_month: z.string().nullable().describe("The latest open month that has a guess"),
  counts: z
    .record(z.enum([...QuestionSort.options, ...PayeeGroup.shape.sort.options]), z.int())
    .describe("The groups of each sort, listed or not"),
  waiting: z.array(StoredDocument).describe("Documents that wait for a service, and ask nothing of a person"),
});
export type ReviewQueue = z.infer<typeof ReviewQueue>;

export const questionCount = ({ counts }: ReviewQueue): number => counts.held + counts.failed + counts.note;

export const SORT_NAMES: Record<keyof ReviewQueue["counts"], string> = {
  held: "Held",
  failed: "Not readable",
  note: "Note",
  uncategorised: "No category",
  guessed: "A guess",
};

export const Progress = z.object({
  months: z.array(
    MonthCounts.extend({
      touches: z.int().describe("Decisions, open questions and uncategorised payees"),
      touches_per_100: z.number().nullable().describe("Null in a month with no transaction"),
      posted_rightly: z.number().nullable().describe("From 0 to 1: the share that is neither corrected nor unfinished"),
    }),
  ),
  marks: z
    .array(
      z.object({
        event: z.enum(["activated", "rolled_back"]),
        revision_id: z.string().describe("The one that became active"),
        at: z.iso.datetime(),
        reached: z.string().nullable().describe("The date that the paperwork had reached by then"),
      }),
    )
    .describe("The latest 100 changes of Mazda's wrapper, oldest first"),
});
export type Progress = z.infer<typeof Progress>;

/** How the figures are counted, on the page and by the command alike. */
export const COUNTED = {
  touches:
    "A touch is a decision that a person made, a question that is still open, or a payee whose spending still has no category. One answer for a group is one touch, in the group's first month. Sending or typing paperwork is none, nor is a change that was undone.",
  rightly:
    "A transaction is an expense that has a document, or a bank row that is no expense. It was posted rightly unless a person had to post, sort or correct it, or it is still in doubt or has no category. A mistake that nobody has noticed counts as right.",
};

export const markInWords = ({ event, revision_id }: Progress["marks"][number]): string =>
  event === "activated" ? `${revision_id} activated` : `Rolled back to ${revision_id}`;
