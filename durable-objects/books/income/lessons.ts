// What a lesson on income does to the deposits that came before it.

import type { Lesson } from "../../../src/shared/finance/contracts/lessons.ts";
import type { Change } from "../change.ts";
import { subjectOf } from "../lessons/store.ts";
import { selectColumn } from "../query.ts";
import { income } from "../tables.ts";
import { type Books, countRecategorised, type Line, refileIncome, refilingsOf } from "./lines.ts";

const unitsOf = (sql: SqlStorage, lesson: Lesson): string[] =>
  selectColumn(sql, income.unit_id, "from income where payer = ?", subjectOf(lesson));

const isOf =
  (lesson: Lesson) =>
  (line: Line): boolean =>
    line.payer === subjectOf(lesson);

export const wouldRefile = (books: Books, lesson: Lesson): number =>
  countRecategorised([...refilingsOf(books, unitsOf(books.sql, lesson), isOf(lesson))].flat());

export const followIncomeLesson = (change: Change, lesson: Lesson, earlier: boolean): number =>
  refileIncome(change, unitsOf(change.sql, lesson), earlier ? isOf(lesson) : undefined);

export const withdrawIncomeLesson = (change: Change, lesson: Lesson): number =>
  refileIncome(change, unitsOf(change.sql, lesson), ({ lesson_id }) => lesson_id === lesson.id);
