// The lessons as they are kept. A later one about a subject overrules an earlier, which stays for the train directory.

import {
  type Lesson,
  type LessonKind,
  lessonsOfKind,
  type Origin,
  type Teaching,
} from "../../../src/shared/finance/contracts/lessons.ts";
import { giverKey } from "../../../src/shared/finance/income/givers.ts";
import { normalizeVendor } from "../../../src/shared/finance/vendors.ts";
import { type Change, record } from "../change.ts";
import { columnsOf, insert, select } from "../query.ts";
import { lessons } from "../tables.ts";

export type LessonRow = typeof lessons.$inferSelect;

/** Who teaches: a case, by its split, or the operator. No `case_id` means that the lesson is declared outright. */
export type Source = Pick<Origin, "teacher" | "case_id">;

export const OPERATOR: Source = { teacher: "operator", case_id: null };

/** The field of each kind that is kept as `value`. The rest of it, but for the vendor, is its `scope`. */
const VALUE: Record<LessonKind, string> = {
  name: "name",
  alias: "alias",
  merged_key: "old_key",
  category: "category",
  flow: "flow",
  income: "payer",
  layout: "label",
  no_receipt: "payee",
};

const COLUMNS = columnsOf(lessons);

export const lessonId = (seq: number): string => `lsn_${seq}`;
export const seqOf = (id: string): number => Number(/^lsn_(\d{1,15})$/.exec(id)?.[1] ?? 0);

/** What a lesson is about. Of one kind, one lesson for each subject is in force. */
export function subjectOf(lesson: Teaching): string {
  switch (lesson.kind) {
    case "alias":
      return normalizeVendor(lesson.alias);
    case "merged_key":
      return lesson.old_key;
    case "category":
      return [lesson.vendor_key, lesson.wording, lesson.amount_cents].join("|").replace(/\|+$/, "");
    case "flow":
      return `${lesson.direction}|${lesson.wording}`;
    case "income":
      return `${lesson.by}|${lesson.by === "giver" ? giverKey(lesson.payer) : lesson.payer}`;
    case "layout":
      return `${lesson.vendor_key}|${lesson.field}|${lesson.label}${lesson.of_refund ? "|refund" : ""}`;
    default:
      return lesson.vendor_key;
  }
}

function toLesson({ seq, kind, subject: _, vendor_key, value, scope, document_id, ...origin }: LessonRow): Lesson {
  const said = { kind, ...(vendor_key && { vendor_key }), [VALUE[kind]]: value, ...scope } as Teaching;
  return { id: lessonId(seq), ...said, ...origin, case_id: document_id };
}

function toRow(lesson: Teaching & Omit<Origin, "id">): Omit<LessonRow, "seq"> {
  const { kind, teacher, case_id, taught_by, taught_at, ...said } = lesson;
  const { id: _, vendor_key = "", [VALUE[kind]]: value, ...scope }: Record<string, unknown> = said;
  return {
    ...{ kind, subject: subjectOf(lesson), vendor_key: String(vendor_key), value: String(value) },
    ...{ scope: JSON.parse(JSON.stringify(scope)), teacher, document_id: case_id, taught_by, taught_at },
  };
}

type Filter = Partial<Pick<LessonRow, "seq" | "kind" | "subject" | "vendor_key" | "value">>;

/** The lessons that have the values in `which`, oldest first, whether in force or overruled. */
export function lessonsWith(sql: SqlStorage, which: Filter): Lesson[] {
  const conditions = ["true", ...Object.keys(which).map((name) => `${name} = ?`)].join(" and ");
  return select(sql, COLUMNS, `from lessons where ${conditions} order by seq`, ...Object.values(which)).map(toLesson);
}

/** A vendor keeps the first name that it was given, whatever is printed later. */
const inForceAmong = (same: Lesson[]): Lesson | undefined => same.at(same[0]?.kind === "name" ? 0 : -1);

export const inForce = <Kind extends LessonKind>(sql: SqlStorage, kind: Kind, subject: string): Lesson<Kind> | null =>
  (inForceAmong(lessonsWith(sql, { kind, subject })) as Lesson<Kind> | undefined) ?? null;

function agree(known: Teaching | undefined, lesson: Teaching): boolean {
  if (!known) return false;
  const said = (each: Teaching): string =>
    JSON.stringify([
      "vendor_key" in each && each.vendor_key,
      each.kind === "category" && [each.category, each.unless_items ?? false],
      each.kind === "flow" && each.flow,
      each.kind === "income" && [each.category, each.giver],
      each.kind === "layout" && [each.label, each.confirms ?? false, each.aside ?? [], each.steps ?? []],
    ]);
  return said(known) === said(lesson);
}

/** Keeps a lesson, unless it is known already. Gives the id of the one that now says so. */
export function teach(change: Change, lesson: Teaching, source: Source): string {
  const earlier = lessonsWith(change.sql, { kind: lesson.kind, subject: subjectOf(lesson) }).reverse();
  const reach = [
    earlier,
    ...(source.teacher === "holdout" ? [] : [earlier.filter(({ teacher }) => teacher !== "holdout")]),
    ...(source.case_id ? [] : [earlier.filter(({ case_id }) => !case_id)]),
  ];
  if (earlier[0] && reach.every(([latest]) => agree(latest, lesson))) return earlier[0].id;

  const row = toRow({ ...lesson, ...source, taught_by: change.actor, taught_at: change.at });
  const seq = Number(insert(change.sql, lessons, row, { suffix: "returning seq" }).one().seq);
  record(change, "lessons", lessonId(seq), null, row);
  if (earlier.length > 0) change.directory.forget();
  else change.directory.learn(toLesson({ seq, ...row }));
  return lessonId(seq);
}

/** Replaces each lesson that has the values in `which`, or with null deletes it. */
export function rewriteLessons(change: Change, which: Filter, rewrite: (lesson: Lesson) => Lesson | null): void {
  for (const before of lessonsWith(change.sql, which)) {
    const rewritten = rewrite(before);
    const [seq, after] = [seqOf(before.id), rewritten && toRow(rewritten)];
    if (!record(change, "lessons", before.id, toRow(before), after)) continue;
    if (after) insert(change.sql, lessons, { seq, ...after }, { replace: true });
    else change.sql.exec("delete from lessons where seq = ?", seq);
    change.directory.forget();
  }
}

export const mergedKeys = (sql: SqlStorage, vendor_key: string): string[] =>
  lessonsWith(sql, { kind: "merged_key", vendor_key }).map(subjectOf);

/** The vendor that has this alias, and whether the operator declared it rather than a correction teaching it. */
export function aliasOwner(sql: SqlStorage, alias: string): { vendor_key: string; declared: boolean } | null {
  const latest = inForce(sql, "alias", normalizeVendor(alias));
  return latest && { vendor_key: latest.vendor_key, declared: latest.case_id === null };
}

/** The lessons in force, by when their subject was first taught. */
export function readLessons(sql: SqlStorage, { holdout }: { holdout: boolean }): Lesson[] {
  const rows = select(sql, COLUMNS, `from lessons ${holdout ? "" : "where teacher != 'holdout'"} order by seq`);
  const subjects = Map.groupBy(rows, ({ kind, subject }) => `${kind} ${subject}`);
  return [...subjects.values()].flatMap((same) => inForceAmong(same.map(toLesson)) ?? []);
}

/** A payee's lessons on categories that are in force. It reads no more than those, so it suits a change that teaches many. */
export const categoryLessonsOf = (sql: SqlStorage, vendor_key: string): Lesson<"category">[] => [
  ...new Map(
    lessonsOfKind(lessonsWith(sql, { vendor_key }), "category").map((each) => [subjectOf(each), each]),
  ).values(),
];

/** Gives one payee's lessons to another, which keeps its own where both have one. Each keeps its teacher. */
export function moveLessons(change: Change, from: string, vendor_key: string): void {
  const own = new Set(lessonsWith(change.sql, { vendor_key }).map((lesson) => lesson.kind + subjectOf(lesson)));
  rewriteLessons(change, { vendor_key: from }, (lesson) => {
    if (lesson.kind === "name") {
      const { name, ...origin } = lesson;
      return { ...origin, vendor_key, kind: "alias", alias: name };
    }
    const moved = { ...lesson, vendor_key };
    return lesson.kind !== "alias" && own.has(lesson.kind + subjectOf(moved)) ? null : moved;
  });
}
