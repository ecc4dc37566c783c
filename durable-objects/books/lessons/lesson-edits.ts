import type { Learned, LessonEdit } from "../../../src/shared/books/contracts/lessons.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Lesson, LessonKind } from "../../../src/shared/finance/contracts/lessons.ts";
import { announce, type Change } from "../change.ts";
import { catchUp } from "../directory/catch-up.ts";
import { leafKey } from "../directory/categories.ts";
import { editVendor } from "../directory/vendor-edits.ts";
import { vendorNamed } from "../directory/vendors.ts";
import { checkFlow } from "../editing/rows.ts";
import { edit, type Serving } from "../methods.ts";
import { exists } from "../query.ts";
import { followLesson, withdrawLessons } from "./earlier.ts";
import { findLesson, learned, listLessons, sentenceOf, toListed } from "./listing.ts";
import { lessonsWith, rewriteLessons, seqOf, subjectOf } from "./store.ts";

const EDITABLE: Record<LessonKind, (keyof LessonEdit)[]> = {
  category: ["category", "unless_items"],
  flow: ["flow"],
  name: ["name"],
  alias: ["vendor"],
  layout: ["label"],
  merged_key: [],
  no_receipt: [],
};

function editLesson(change: Change, id: string, { earlier, ...wanted }: LessonEdit): Learned {
  const lesson = findLesson(change.sql, id);
  const allowed: string[] = EDITABLE[lesson.kind];
  const stray = Object.keys(wanted).find((field) => !allowed.includes(field));
  if (stray) {
    const remedy = allowed.length > 0 ? `Give ${allowed.join(" or ")}.` : "It can only be forgotten.";
    throw new Refusal(422, `A lesson of the kind ${lesson.kind} has no ${stray}. ${remedy}`);
  }
  const { category, vendor, name, ...plain } = wanted;
  if (lesson.kind === "flow" && plain.flow) checkFlow(plain.flow, lesson.direction === "out");
  const values = {
    ...plain,
    ...(category && { category: leafKey(change.directory.get().categories, category) }),
    ...(vendor && { vendor_key: vendorNamed(change, vendor) }),
  };
  if (lesson.kind === "name" && name) editVendor(change, lesson.vendor_key, { name });
  if (Object.entries(values).some(([field, value]) => Reflect.get(lesson, field) !== value)) {
    const by = { taught_by: change.actor, taught_at: change.at };
    rewriteLessons(change, { seq: seqOf(lesson.id) }, () => ({ ...lesson, ...values, ...by }));
  }
  if (lesson.kind === "alias" && values.vendor_key) catchUp(change, values.vendor_key, [lesson.vendor_key]);
  const reply = learned(change, [lesson], earlier);
  announce(change, lesson.id, `Changed a lesson: ${reply.lessons[0]?.says}`, wanted);
  return reply;
}

function applyLesson(change: Change, id: string): { changed: number } {
  const lesson = findLesson(change.sql, id);
  const changed = followLesson(change, lesson, true);
  announce(change, lesson.id, `Applied a lesson to ${changed} earlier: ${sentenceOf(change, lesson)}`, { changed });
  return { changed };
}

function checkForgettable({ sql }: Change, lesson: Lesson): void {
  if (lesson.kind === "merged_key")
    throw new Refusal(409, "A merge cannot be forgotten, since its expenses have moved. Undo it in the history.");
  if (lesson.kind === "name" && exists(sql, "from evidence where vendor_key = ?", lesson.vendor_key))
    throw new Refusal(409, `${lesson.name} is on documents or expenses. Rename it, or merge it into another vendor.`);
}

function forgetLesson(change: Change, id: string, earlier: boolean): { says: string; changed: number } {
  const lesson = findLesson(change.sql, id);
  checkForgettable(change, lesson);
  const says = sentenceOf(change, lesson);
  // Those that it overruled go too, or one of them would be in force again. A vendor takes all its lessons with it.
  const which =
    lesson.kind === "name" ? { vendor_key: lesson.vendor_key } : { kind: lesson.kind, subject: subjectOf(lesson) };
  const gone = lessonsWith(change.sql, which);
  rewriteLessons(change, which, () => null);
  const changed = earlier ? withdrawLessons(change, gone) : 0;
  announce(change, lesson.id, `Forgot a lesson: ${says}`, { changed });
  return { says, changed };
}

export const lessonOperations = {
  listLessons,
  getLesson: (books, { id }) => toListed(books, findLesson(books.sql, id)),
  editLesson: edit("lesson.changed", (change, { id, ...wanted }) => editLesson(change, id, wanted)),
  applyLesson: edit("lesson.applied", (change, { id }) => applyLesson(change, id)),
  forgetLesson: edit("lesson.forgotten", (change, { id, earlier }) => forgetLesson(change, id, earlier === "true")),
} satisfies Serving;
