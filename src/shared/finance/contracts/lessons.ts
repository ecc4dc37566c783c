// What a person decided, kept so that it holds for later things like it.
import { z } from "zod";
import { Cents } from "../../core/cents.ts";
import { Flow } from "./statement.ts";

const vendor_key = z.string();
const payee = z.string().describe("The payee's name, which need not be a vendor that anybody declared");

/** Where a vendor prints a figure. */
export const Layout = z.object({
  field: z.enum(["total", "date"]),
  label: z.string(),
  confirms: z.boolean().optional().describe("It only settles a doubt: the same figure was read without it"),
  aside: z.array(z.string()).optional().describe("The labels of amounts that have no part in the total"),
  steps: z
    .array(z.string())
    .optional()
    .describe("The labels of payments and additions that led to it from another total"),
  of_refund: z.boolean().optional().describe("It dates the vendor's refunds, and not its purchases"),
});
export type Layout = z.infer<typeof Layout>;

const KINDS = {
  name: z.object({ kind: z.literal("name"), vendor_key, name: z.string() }),
  alias: z.object({ kind: z.literal("alias"), vendor_key, alias: z.string() }),
  merged_key: z.object({ kind: z.literal("merged_key"), vendor_key, old_key: z.string() }),
  category: z.object({
    kind: z.literal("category"),
    vendor_key,
    payee: payee.optional(),
    category: z.string(),
    wording: z.string().optional().describe("Only rows that the bank words so"),
    amount_cents: Cents.optional().describe("Only payments of this amount"),
    unless_items: z.boolean().optional().describe("It gives way where a receipt's items show another category"),
  }),
  flow: z.object({
    kind: z.literal("flow"),
    wording: z.string().describe("The bank's text without its varying numbers"),
    direction: z.enum(["in", "out"]),
    flow: Flow,
  }),
  /** A purchase that was read by one names it in `marks.lessons`, which counts the use. */
  layout: Layout.extend({ kind: z.literal("layout"), vendor_key }),
  no_receipt: z.object({ kind: z.literal("no_receipt"), vendor_key, payee }),
};

/** What a lesson says. */
export const Teaching = z.discriminatedUnion("kind", [
  KINDS.name,
  KINDS.alias,
  KINDS.merged_key,
  KINDS.category,
  KINDS.flow,
  KINDS.layout,
  KINDS.no_receipt,
]);
export type Teaching = z.infer<typeof Teaching>;
export type LessonKind = Teaching["kind"];
export const LessonKind = z.enum(Object.keys(KINDS) as [LessonKind, ...LessonKind[]]);

export const Origin = z.object({
  id: z.string(),
  teacher: z.enum(["train", "holdout", "operator"]).describe("The split of the case that taught it, if one did"),
  case_id: z.string().nullable().describe("The document or the bank row on which it was taught; null if declared"),
  taught_by: z.string().nullable(),
  taught_at: z.string().nullable(),
});
export type Origin = z.infer<typeof Origin>;

export type Lesson<Kind extends LessonKind = LessonKind> = Extract<Teaching, { kind: Kind }> & Origin;

export const lessonsOfKind = <Kind extends LessonKind>(
  lessons: readonly Lesson[] | undefined,
  kind: Kind,
): Lesson<Kind>[] => (lessons ?? []).filter((lesson): lesson is Lesson<Kind> => lesson.kind === kind);
