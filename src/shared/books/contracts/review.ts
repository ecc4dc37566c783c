// The books' part of the Review queue, and of the count of a person's work.
import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { Flow } from "../../finance/contracts/statement.ts";
import { Name } from "./editing.ts";
import type { ReviewNote } from "./review-notes.ts";

export const MEMBERS_LISTED = 50;

export const Member = z
  .object({
    id: z.string(),
    name: z.string(),
    date: z.string().nullable(),
    amount_cents: Cents.nullable().describe("Money spent is positive"),
  })
  .meta({ id: "GroupMember", description: "A document, a bank row or an expense" });
export type Member = z.infer<typeof Member>;

/** Like things, which one answer settles. */
export const Group = z.object({
  id: z.string().describe("Of the note, or of the document or expense that stands for the group"),
  title: z.string(),
  count: z.int(),
  amount_cents: Cents.nullable().describe("Their sum, without its sign. Null when no amount could be read"),
  currency: z.string().nullable(),
  members: z.array(Member).describe(`Up to ${MEMBERS_LISTED} of them`),
});
export type Group = z.infer<typeof Group>;

export const PayeeGroup = Group.extend({
  sort: z.enum(["uncategorised", "guessed"]),
  named: z.boolean().describe("False for a payment that names nobody, such as a bare check. It stands alone"),
  guess: z.object({ category: z.string(), reason: z.string() }).nullable(),
}).meta({ id: "PayeeGroup" });
export type PayeeGroup = z.infer<typeof PayeeGroup>;

export const GroupAnswer = z
  .strictObject({
    flow: Flow.exclude(["unsorted"]).optional().describe("For a note on unsorted rows"),
    category: z.string().trim().min(1).max(100).optional().describe("For a payee's spending"),
    vendor: Name.optional().describe("For a payment that names nobody"),
    only: z.string().optional().describe("One member. The answer is for it alone, and teaches nothing"),
  })
  .refine(({ flow, category }) => !flow !== !category, "Give either flow or category.")
  .meta({ id: "GroupAnswer" });
export type GroupAnswer = z.infer<typeof GroupAnswer>;

/** What the books have for a person. Each list is the first of its ranking, and the counts are of all. */
export interface BooksQueue {
  notes: (Group & { sort: "note"; note: ReviewNote })[];
  uncategorised: PayeeGroup[];
  guesses: PayeeGroup[];
  /** The latest that has a guess. */
  guess_month: string | null;
  /** Open expenses from an earlier release that have no payee, and were never guessed at. */
  unguessed: number;
  counts: Record<"note" | PayeeGroup["sort"], number>;
}

/** What a held document's reading lacks, where another's answer can give it. */
export interface Wait {
  document_id: string;
  /** Its currency, if it waits for the order of day and month. */
  order_of: string | null;
  layout: string | null;
}

export const MonthCounts = z.object({
  month: z.string(),
  transactions: z.int().describe("Expenses that have a document, and bank rows that are no expense"),
  corrected: z.int().describe("Of those, the ones that a person had to post, sort or change"),
  unfinished: z.int().describe("Of the others, those that are in doubt, are unsorted or have no category"),
  decisions: z.int().describe("A person's changes and answers, less those that were undone"),
  open_questions: z.int().describe("A group is one"),
  uncategorised_payees: z.int().describe("Each takes one answer"),
});
export type MonthCounts = z.infer<typeof MonthCounts>;

export interface DocumentTouch {
  /** The same again is the same touch. */
  id: string;
  document_id: string;
  /** It was posted already, so its transactions were posted wrongly. */
  corrects: boolean;
}

export interface BookReview {
  queue(limit: number): Promise<BooksQueue>;
  waits(document_ids: string[]): Promise<Wait[]>;
  /** For a decision that changes a document and not the books. Any change to the books counts by itself. */
  noteTouch(touch: DocumentTouch): Promise<void>;
  /**
   * The months in order. `held` has the first date, if any, of each question on documents. `reached` has, for each of
   * the `moments`, the latest date that had just been posted.
   */
  monthCounts(
    held: (string | null)[],
    moments: string[],
  ): Promise<{ months: MonthCounts[]; reached: (string | null)[] }>;
}

/** The largest sums first, whatever their currency. What has no amount comes last. */
export const bySum = (one: Pick<Group, "amount_cents">, other: Pick<Group, "amount_cents">): number =>
  (other.amount_cents ?? -1) - (one.amount_cents ?? -1);
