import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { PageQuery } from "../../core/page.ts";
import { LessonKind, Origin, Teaching } from "../../finance/contracts/lessons.ts";
import { Flow } from "../../finance/contracts/statement.ts";

const says = z.string().describe("The lesson and its scope, in a sentence");
const would_change = z
  .int()
  .describe("Earlier expenses or rows that disagree with it, and that `POST /v1/lessons/{id}/apply` would change");

export const ListedLesson = z
  .intersection(
    Teaching,
    Origin.extend({ says, uses: z.int().describe("The expenses, rows or documents that go by it"), would_change }),
  )
  .meta({ id: "Lesson" });
export type ListedLesson = z.infer<typeof ListedLesson>;

export const LessonQuery = PageQuery.extend({
  kind: LessonKind.optional(),
  vendor_key: z.string().max(200).optional(),
  q: z.string().max(200).optional().describe("Words of its sentence"),
});
export type LessonQuery = z.infer<typeof LessonQuery>;

export const Remembering = z
  .object({
    remember: z.boolean().describe("`false` changes this one alone, and teaches nothing"),
    earlier: z
      .boolean()
      .describe("`true` also changes the earlier ones that another lesson or the bank's wording settled"),
  })
  .partial();
export type Remembering = z.infer<typeof Remembering>;

export const Learned = z.object({
  lessons: z.array(
    z
      .object({
        id: z.string(),
        says,
        outcome: z
          .enum(["taught", "exception"])
          .describe("`exception`: the lesson was settled and stands. A second exception in a row overturns it"),
        changed: z.int().describe("Earlier expenses or rows that followed it at once"),
        would_change,
      })
      .meta({ id: "TaughtLesson" }),
  ),
});
export type Learned = z.infer<typeof Learned>;

const Text = z.string().trim().min(1).max(200);

export const LessonEdit = z
  .strictObject({
    category: Text.describe("For a `category` lesson"),
    unless_items: z.boolean().describe("For a `category` lesson"),
    wording: Text.nullable().describe(
      "For a `category` or `flow` lesson: the bank's text of a row that it is for. `null` lifts it from a `category` lesson",
    ),
    amount_cents: Cents.positive().nullable().describe("For a `category` lesson: only this amount, or with `null` any"),
    flow: Flow.exclude(["unsorted"]).describe("For a `flow` lesson"),
    name: Text.describe("For a `name` lesson"),
    vendor: Text.describe("For an `alias` lesson: the vendor that it stands for"),
    label: Text.describe("For a `layout` lesson"),
    earlier: Remembering.shape.earlier.unwrap(),
  })
  .partial()
  .meta({ id: "LessonEdit" });
export type LessonEdit = z.infer<typeof LessonEdit>;
