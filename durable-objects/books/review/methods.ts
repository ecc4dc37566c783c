// One answer for a group is the ordinary edit of each member, in one change, and teaches as that edit does.
// An answer for `only` one member teaches nothing, or the others would follow it.

import type { Categorised } from "../../../src/shared/books/contracts/editing.ts";
import type { BookReview, GroupAnswer } from "../../../src/shared/books/contracts/review.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { counted } from "../../../src/shared/core/wording.ts";
import type { Change } from "../change.ts";
import { categorise, editExpense } from "../editing/expense-edits.ts";
import { closedMonthKeys, guardDate } from "../editing/locks.ts";
import { reclassifyRows } from "../editing/rows.ts";
import { evidenceBy } from "../evidence.ts";
import { currentRow } from "../expenses.ts";
import { countUnguessed, guessEarlier } from "../lessons/unguessed.ts";
import { getNoteRow } from "../matching/review-notes.ts";
import { edit, type Methods, type Serving } from "../methods.ts";
import { monthCounts } from "./counts.ts";
import { booksQueue, membersOf, waitsOf } from "./groups.ts";
import { noteDocumentTouch } from "./touches.ts";

function chosen<Member extends { id: string }>(members: Member[], only: string | undefined): Member[] {
  const named = members.filter(({ id }) => id === (only ?? id));
  if (named.length === 0) throw new Refusal(422, `${only} is not in this group.`);
  return named;
}

function sortRows(change: Change, id: string, { flow, vendor, only }: GroupAnswer): Categorised {
  const { sql } = change;
  const note = getNoteRow(sql, id);
  if (note.kind !== "unsorted_row") throw new Refusal(422, "This note is not about rows to sort. Resolve it instead.");
  if (note.status !== "open") throw new Refusal(409, `The review note ${id} is ${note.status} already.`);
  if (!flow || vendor) throw new Refusal(422, "Say only what these rows are: a purchase, refund, deposit or transfer.");
  const rows = chosen(evidenceBy(sql, "id", JSON.parse(note.subjects)), only);
  const closed = new Set(closedMonthKeys(sql));
  const open = rows.filter(({ date, marks }) => !closed.has((marks.entered_on ?? date).slice(0, 7)));
  if (open.length === 0) for (const { date, marks } of rows) guardDate(sql, marks.entered_on ?? date);
  const { lessons } = reclassifyRows(change, open, flow, !only);
  change.summary = `Sorted ${counted(open.length, "row")} like "${open[0]?.description}" as a ${flow}.`;
  return { changed: open.length, left_in_closed_months: rows.length - open.length, lessons };
}

function categoriseAlike(change: Change, id: string, { category, vendor, only }: GroupAnswer): Categorised {
  const lead = currentRow(change.sql, id);
  if (!category) throw new Refusal(422, "Give this spending a category. A flow is for a note on rows.");
  const members = membersOf(change.sql, lead);
  if (members.length === 0) {
    guardDate(change.sql, lead.date);
    throw new Refusal(409, `The expense ${id} needs no answer any more. Edit it instead.`);
  }
  const expense_ids = chosen(members, only).map((member) => member.id);
  if (!vendor) {
    // A guess that she confirms is settled too, though its category stays.
    const result = { ...categorise(change, { category, expense_ids, remember: !only }), changed: expense_ids.length };
    change.summary = `Put ${counted(result.changed, "expense")} of ${lead.vendor ?? lead.description} in ${category}.`;
    return result;
  }
  if (lead.vendor) throw new Refusal(422, "This spending has its payee. Rename or merge the vendor instead.");
  const { lessons } = editExpense(change, lead.id, { category, vendor, remember: !only });
  return { changed: 1, left_in_closed_months: 0, lessons };
}

export const reviewMethods = {
  answerGroup: edit("group.answered", (change, { id, ...answer }) =>
    (id.startsWith("note_") ? sortRows : categoriseAlike)(change, id, answer),
  ),
  queue: ({ sql }, limit) => ({ ...booksQueue(sql, limit), unguessed: countUnguessed(sql) }),
  guessEarlier: edit("expenses.guessed", guessEarlier),
  waits: ({ sql }, ids) => waitsOf(sql, ids),
  noteTouch: ({ sql }, touch) => noteDocumentTouch(sql, touch),
  monthCounts: ({ storage, sql }, held, moments) => storage.transactionSync(() => monthCounts(sql, held, moments)),
} satisfies Serving & Methods<BookReview>;
