import type { Learned, LessonEdit } from "../../../src/shared/books/contracts/lessons.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Lesson, LessonKind } from "../../../src/shared/finance/contracts/lessons.ts";
import { chargeWording, flowWording } from "../../../src/shared/finance/lessons/scope.ts";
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
import { inForce, lessonsWith, rewriteLessons, seqOf, subjectOf } from "./store.ts";

const EDITABLE: Record<LessonKind, (keyof LessonEdit)[]> = {
  category: ["category", "unless_items", "wording", "amount_cents"],
  flow: ["flow", "wording"],
  name: ["name"],
  alias: ["vendor"],
  layout: ["label"],
  merged_key: [],
  no_receipt: [],
};

function wordingFor(lesson: Lesson, text: string | null): string | undefined {
  if ("wording" in lesson && lesson.wording === text) return text;
  if (lesson.kind !== "flow" && text === null) return undefined;
  const wording = lesson.kind === "flow" ? flowWording(text ?? "", lesson.direction) : chargeWording(text ?? "");
  if (!wording)
    throw new Refusal(422, "That wording names nobody. Give the bank's text of a row that the lesson is for.");
  return wording;
}

/** The lessons that it overruled move with it, or one of them would be in force again. */
function rescope(change: Change, lesson: Lesson, { wording, amount_cents }: LessonEdit): boolean {
  const scope = {
    ...(wording !== undefined && { wording: wordingFor(lesson, wording) }),
    ...(amount_cents !== undefined && { amount_cents: amount_cents ?? undefined }),
  };
  const [from, to] = [subjectOf(lesson), subjectOf({ ...lesson, ...scope } as Lesson)];
  if (from === to) return false;
  const other = inForce(change.sql, lesson.kind, to);
  if (other) throw new Refusal(409, `${other.id} has that scope: ${sentenceOf(change, other)} Change or forget it.`);
  rewriteLessons(change, { kind: lesson.kind, subject: from }, (each) => ({ ...each, ...scope }) as Lesson);
  return true;
}

function editLesson(change: Change, id: string, { earlier, ...wanted }: LessonEdit): Learned {
  const lesson = findLesson(change.sql, id);
  const allowed: string[] = EDITABLE[lesson.kind];
  const stray = Object.keys(wanted).find((field) => !allowed.includes(field));
  if (stray) {
    const remedy = allowed.length > 0 ? `Give ${allowed.join(" or ")}.` : "It can only be forgotten.";
    throw new Refusal(422, `A lesson of the kind ${lesson.kind} has no ${stray}. ${remedy}`);
  }
  const { category, vendor, name, wording, amount_cents, ...plain } = wanted;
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
  if (rescope(change, lesson, { wording, amount_cents }) && earlier) withdrawLessons(change, [lesson]);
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
