// What a lesson does to what came before it. It never changes what a person set, or a closed month.

import { isDeepStrictEqual } from "node:util";
import { isRefusal } from "../../../src/shared/core/refusal.ts";
import type { Lesson } from "../../../src/shared/finance/contracts/lessons.ts";
import { isPurchase } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import { printedLike } from "../directory/printed-names.ts";
import { itemisedAmong } from "../editing/line-items.ts";
import { closedMonthKeys, lockedAmong } from "../editing/locks.ts";
import { type Evidence, evidenceBy, evidenceOfPayee, evidenceWithoutVendor, selectEvidence } from "../evidence.ts";
import { expenseRows } from "../expenses.ts";
import { followIncomeLesson, withdrawIncomeLesson, wouldRefile } from "../income/lessons.ts";
import { revise } from "../matching/attachments.ts";
import { selectColumn } from "../query.ts";
import { history } from "../tables.ts";
import { filed, payeeOf, type RowScope, rowScopeOf, sorted } from "./filing.ts";
import { lessonsWith, mergedKeys, rewriteLessons, seqOf } from "./store.ts";

export type Reading = Pick<Change, "sql" | "directory">;

/** Evidence as it is, and as the lessons would have it. With `offered`, it waits for a person to ask. */
export type Move = { from: Evidence; to: Evidence; offered: boolean };

const expensesOf = (moves: Move[]): string[] => [...new Set(moves.flatMap(({ from }) => from.expense_id ?? []))];

/** By a payee's key, the printed names with no vendor that stand for it. */
type Spellings = Map<string | undefined, string[]>;

/** One search for all these lessons: names that start or end alike would otherwise be tried again for each. */
export function spellingsOf({ sql, directory }: Reading, lessons: Lesson[]): Spellings {
  const names = lessons.flatMap((lesson) => (lesson.kind === "category" && lesson.payee) || []);
  const printed = names.length > 0 ? printedLike(sql, names) : [];
  return Map.groupBy(printed, (name) => directory.payee(name, name)?.vendor_key);
}

/** A payee's evidence that the lessons would file otherwise, with any that is under one of these printed names. */
export function refilings({ sql, directory }: Reading, vendor_key: string, printed: string[] = []): Move[] {
  const own = [vendor_key, ...mergedKeys(sql, vendor_key)].flatMap((key) => evidenceOfPayee(sql, key));
  const seen = new Set(own.map(({ id }) => id));
  const alike = printed.flatMap((name) => evidenceWithoutVendor(sql, name)).filter(({ id }) => !seen.has(id));
  const kept = new Set(lessonsWith(sql, { kind: "category", vendor_key }).map(({ id }) => id));
  const moves = [...own, ...alike].flatMap((from): Move | [] => {
    if (from.kind === "reference") return [];
    const to = filed(directory, from);
    if (isDeepStrictEqual(from, to) || (!seen.has(from.id) && payeeOf(to) !== vendor_key)) return [];
    const lesson = from.filing?.lesson;
    // What a forgotten lesson filed stays until another lesson comes. An earlier release kept no record of which it was.
    const isSettled = lesson ? kept.has(lesson) || !to.filing?.lesson : !from.filing && from.category !== null;
    return { from, to, offered: isSettled && to.category !== from.category };
  });
  const locked = lockedAmong(sql, expensesOf(moves));
  return moves.filter(({ from }) => !locked.has(from.expense_id));
}

/** How many expenses these would put in another category. */
export function countRefiled(sql: SqlStorage, moves: Move[]): number {
  const wanted = new Map(moves.map(({ to }) => [to.expense_id, to.category]));
  return expenseRows(sql, expensesOf(moves)).filter(
    ({ id, category, category_by, voided }) => !voided && category_by !== "person" && category !== wanted.get(id),
  ).length;
}

/** Gives the number of expenses whose category changed. */
export function refile(change: Change, moves: Move[]): number {
  if (moves.length === 0) return 0;
  const { writes } = revise(change, { save: moves.map(({ to }) => to), match: false });
  return writes.filter(({ before, after }) => before?.category !== after.category).length;
}

export function rowsWorded(sql: SqlStorage, { wording, direction }: RowScope): Evidence[] {
  // SQLite folds only the case of ASCII, and no accent, so a row with any other letter is always looked at.
  const [longest = ""] = (wording.match(/[a-z]+/g) ?? []).sort((a, b) => b.length - a.length);
  const rows = selectEvidence(
    sql,
    `where side = ? and (instr(lower(description), ?) or description glob '*[^ -~]*' or description glob '*[''&]*')`,
    direction === "out" ? "debit" : "credit",
    longest,
  );
  return rows.filter((row) => rowScopeOf(row)?.wording === wording);
}

/** The rows of this wording that the lessons would sort otherwise. Only one that is unsorted follows unasked. */
export function resortings({ sql, directory }: Reading, scope: RowScope): Move[] {
  const closed = new Set(closedMonthKeys(sql));
  const moves = rowsWorded(sql, scope).flatMap((from): Move | [] => {
    const to = sorted(directory, from);
    const isClosed = closed.has((from.marks.entered_on ?? from.date).slice(0, 7));
    if (from.decided.flow || isClosed || isDeepStrictEqual(from, to)) return [];
    return { from, to, offered: from.flow !== "unsorted" && from.flow !== (to.marks.taught?.flow ?? from.worded_flow) };
  });
  const ids = expensesOf(moves);
  const spoken = evidenceBy(sql, "expense_id", ids).filter(
    (each) => isPurchase(each) || Object.keys(each.vouched).length > 0,
  );
  const left = new Set([
    ...lockedAmong(sql, ids),
    ...spoken.map(({ expense_id }) => expense_id),
    ...expenseRows(sql, ids).flatMap(({ id, voided }) => (voided ? id : [])),
    ...itemisedAmong(sql, ids),
  ]);
  return moves.filter(({ from }) => !left.has(from.expense_id));
}

export const countRows = (moves: Move[]): number => new Set(moves.map(({ from }) => from.unit_id)).size;

/** Gives the number of rows that became something else. One whose other side is in a closed month is left. */
export function resort(change: Change, moves: Move[]): number {
  if (moves.length === 0) return 0;
  try {
    let changed = 0;
    change.savepoint(() => {
      const now = new Map(revise(change, { save: moves.map(({ to }) => to) }).placed.map(({ id, flow }) => [id, flow]));
      changed = countRows(moves.filter(({ from }) => now.get(from.id) !== from.flow));
    });
    return changed;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return moves.length === 1 ? 0 : moves.reduce((sum, move) => sum + resort(change, [move]), 0);
  }
}

const byLesson =
  (lesson: Lesson): ((move: Move) => boolean) =>
  ({ offered, to }) =>
    offered && to.filing?.lesson === lesson.id;

/** How many earlier ones `follow` would change with `earlier`. */
export function wouldChange(books: Reading, lesson: Lesson): number {
  if (lesson.kind === "income") return wouldRefile(books, lesson);
  if (lesson.kind === "flow") return countRows(resortings(books, lesson).filter(({ offered }) => offered));
  if (lesson.kind !== "category") return 0;
  return countRefiled(books.sql, refilings(books, lesson.vendor_key).filter(byLesson(lesson)));
}

/** Brings along what was only guessed, uncategorised or unsorted, and with `earlier` the rest too. Gives how many changed. */
export function followLesson(
  change: Change,
  lesson: Lesson,
  earlier = false,
  spellings = spellingsOf(change, [lesson]),
): number {
  if (lesson.kind === "income") return followIncomeLesson(change, lesson, earlier);
  if (lesson.kind === "flow")
    return resort(
      change,
      resortings(change, lesson).filter(({ offered }) => earlier || !offered),
    );
  if (lesson.kind !== "category") return 0;
  const moves = refilings(change, lesson.vendor_key, lesson.payee ? spellings.get(lesson.vendor_key) : []);
  return refile(
    change,
    moves.filter((move) => !move.offered || (earlier && byLesson(lesson)(move))),
  );
}

/** Takes lessons that are gone off what they settled. Gives how many changed. */
export function withdrawLessons(change: Change, gone: Lesson[]): number {
  const ids = new Set<string | undefined>(gone.map(({ id }) => id));
  const subjects = new Map(gone.map((lesson) => [lesson.kind === "category" ? lesson.vendor_key : lesson.id, lesson]));
  return subjects.values().reduce((changed, lesson) => {
    if (lesson.kind === "income") return changed + withdrawIncomeLesson(change, lesson);
    if (lesson.kind === "flow")
      return (
        changed +
        resort(
          change,
          resortings(change, lesson).filter(({ from }) => ids.has(from.marks.taught?.lesson)),
        )
      );
    if (lesson.kind !== "category") return changed;
    return (
      changed +
      refile(
        change,
        refilings(change, lesson.vendor_key).filter(({ from }) => ids.has(from.filing?.lesson)),
      )
    );
  }, 0);
}

/** The lessons that a change made, as far as they are still kept. */
export const taughtBy = (sql: SqlStorage, change_id: string): Lesson[] =>
  selectColumn(
    sql,
    history.subject_id,
    "from history where change_id = ? and subject_table = 'lessons' and before is null",
    change_id,
  ).flatMap((id) => lessonsWith(sql, { seq: seqOf(id) }));

/** For a change that is taken back although it can no longer be undone as a whole. */
export function forgetTaughtBy(change: Change, change_id: string): void {
  const gone = taughtBy(change.sql, change_id);
  for (const { id } of gone) rewriteLessons(change, { seq: seqOf(id) }, () => null);
  withdrawLessons(change, gone);
}
