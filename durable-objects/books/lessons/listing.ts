// The lessons as people read them.

import type { Learned, LessonQuery, ListedLesson } from "../../../src/shared/books/contracts/lessons.ts";
import { type Page, slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { Lesson } from "../../../src/shared/finance/contracts/lessons.ts";
import { wordLesson } from "../../../src/shared/finance/lessons/wording.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import type { Change } from "../change.ts";
import { STANDING } from "../editing/line-items.ts";
import { readIncomeCategories } from "../income/names.ts";
import { asNumber, only, select, selectColumn } from "../query.ts";
import { evidence } from "../tables.ts";
import { followLesson, type Reading, spellingsOf, wouldChange } from "./earlier.ts";
import { inForce, lessonsWith, seqOf, subjectOf } from "./store.ts";
import type { Outcome } from "./teaching.ts";

/** A change that teaches more lessons than this tells of the first. */
const MAX_TOLD = 100;

/** The lesson in force on the subject that this one was about. */
export function findLesson(sql: SqlStorage, id: string): Lesson {
  const [named] = lessonsWith(sql, { seq: seqOf(id) });
  const lesson = named && inForce(sql, named.kind, subjectOf(named));
  if (!lesson) throw new Refusal(404, `There is no lesson ${id} in these books. GET /v1/lessons lists them.`);
  return lesson;
}

export function sentenceOf({ sql, directory }: Reading, lesson: Lesson): string {
  const key = "vendor_key" in lesson ? lesson.vendor_key : null;
  const payee = directory.vendor(key)?.name ?? ("payee" in lesson ? lesson.payee : null) ?? key?.replaceAll("_", " ");
  const categories = lesson.kind === "income" ? readIncomeCategories(sql) : directory.get().categories;
  const leaf = "category" in lesson ? categories.find(({ key }) => key === lesson.category) : null;
  return wordLesson(lesson, { payee: payee ?? "", category: leaf?.name ?? "" });
}

function usesOf(sql: SqlStorage, lesson: Lesson): number {
  const count = (clauses: string, value: string, what = "*"): number =>
    only(selectColumn(sql, asNumber(`count(${what})`), clauses, value));
  // One that says the same again, for the train directory's sake or with another scope for items, carries on its count.
  const same = lessonsWith(sql, { kind: lesson.kind, subject: subjectOf(lesson) }).filter(
    (other) => !("category" in other && "category" in lesson) || other.category === lesson.category,
  );
  const ids = JSON.stringify(same.map(({ id }) => id));
  const among = "in (select value from json_each(?))";
  switch (lesson.kind) {
    case "category":
      return count(`from expenses where lesson_id ${among} and ${STANDING}`, ids);
    case "income":
      return count(`from income where lesson_id ${among}`, ids);
    case "flow":
      return count(
        `from evidence where marks ->> '$.taught.lesson' = ? and decided ->> 'flow' is null and flow = marks ->> '$.taught.flow'`,
        lesson.id,
        "distinct unit_id",
      );
    case "layout":
      return count(
        `from evidence indexed by evidence_by_layout, json_each(marks, '$.lessons') as used
         where marks ->> 'lessons' is not null and used.value = ?`,
        lesson.id,
      );
    case "alias":
      return select(
        sql,
        { printed: evidence.vendor, text: evidence.description, uses: asNumber("count(*)") },
        "from evidence where vendor_key = ? and kind != 'entry' group by vendor",
        lesson.vendor_key,
      )
        .filter(({ printed, text }) =>
          [printed, text].some((name) => normalizeVendor(name ?? "").includes(subjectOf(lesson))),
        )
        .reduce((sum, { uses }) => sum + uses, 0);
    case "merged_key":
      return count("from evidence where vendor_key is null and filing ->> 'key' = ?", lesson.old_key);
    default: {
      const bare = lesson.kind === "no_receipt" ? "and receipt_url is null" : "";
      return count(`from expenses where vendor_key = ? and ${STANDING} ${bare}`, lesson.vendor_key);
    }
  }
}

export const toListed = (books: Reading, lesson: Lesson): ListedLesson => ({
  ...lesson,
  says: sentenceOf(books, lesson),
  uses: usesOf(books.sql, lesson),
  would_change: wouldChange(books, lesson),
});

export function listLessons(books: Reading, { kind, vendor_key, q, ...page }: LessonQuery): Page<ListedLesson> {
  const words = q?.toLowerCase().split(/\s+/) ?? [];
  const wanted = (books.directory.get().lessons ?? [])
    .filter((lesson) => lesson.kind === (kind ?? lesson.kind))
    .filter((lesson) => !vendor_key || ("vendor_key" in lesson && lesson.vendor_key === vendor_key))
    .filter((lesson) => words.every((word) => sentenceOf(books, lesson).toLowerCase().includes(word)))
    .sort((a, b) => seqOf(b.id) - seqOf(a.id));
  const { items, next_cursor } = slicePage(wanted, page);
  return { items: items.map((lesson) => toListed(books, lesson)), next_cursor };
}

/** Ends a change that taught: the earlier ones follow, and the reply says what was learned. */
export function learned(change: Change, outcomes: Outcome[], earlier = false): Learned {
  const latest = new Map(outcomes.map(({ id, exception }) => [findLesson(change.sql, id).id, exception]));
  const taught = Array.from(latest, ([id, exception]) => ({ lesson: findLesson(change.sql, id), exception }));
  const spellings = spellingsOf(
    change,
    taught.flatMap(({ lesson, exception }) => (exception ? [] : lesson)),
  );
  const followed = taught.map(({ lesson, exception }) => ({
    ...{ lesson, exception },
    changed: exception ? 0 : followLesson(change, lesson, earlier, spellings),
  }));
  return {
    lessons: followed.slice(0, MAX_TOLD).map(({ lesson, exception, changed }) => ({
      id: lesson.id,
      says: sentenceOf(change, lesson),
      outcome: exception ? "exception" : "taught",
      changed,
      would_change: exception || earlier ? 0 : wouldChange(change, lesson),
    })),
  };
}
