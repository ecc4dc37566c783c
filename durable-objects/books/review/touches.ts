// A touch is one decision by a person. Each is worked out from what its change wrote, so no edit has to declare itself.

import type { DocumentTouch } from "../../../src/shared/books/contracts/review.ts";
import { INTAKE } from "../change.ts";
import { asText, insert, orNull, pick, select, selectColumn } from "../query.ts";
import { changes, touches } from "../tables.ts";

/** Bringing paperwork in, the month's routine, an undo, and what only follows from an answer that is noted by itself. */
const NO_DECISION = JSON.stringify([
  ...["expense.entered", "expenses.imported", "references.added", "balance.typed", "month.closed", "month.reopened"],
  ...["change.undone", "layout.answered", "document.withdrawn", "expenses.guessed"],
]);

const differs = (...columns: string[]): string =>
  `(${columns.map((column) => `before ->> '${column}' is not after ->> '${column}'`).join(" or ")})`;

/** The first date of what she spoke of herself, else of what followed from it, else of the note's document. */
const DATE = `coalesce(
  (select coalesce((select date from expenses where id = image ->> 'expense_id'), image ->> 'date') as day
   from (select coalesce(after, before) as image, subject_table = 'evidence' and ${differs("vouched", "decided")} as own
     from journal where change_id = ?1 and subject_table in ('evidence', 'expenses'))
   where day != '' order by own desc, day limit 1),
  (select date from journal cross join expenses on expenses.id = coalesce(after, before) ->> 'parent_id'
   where change_id = ?1 and subject_table = 'line_items'),
  (select date from journal cross join evidence on document_id = after ->> 'document_id'
   where change_id = ?1 and subject_table = 'review_notes' and date != ''),
  (select max(date) from expenses))`;

/** To confirm what was posted changes none of these columns, and is no correction. */
const NOTE_CORRECTED = `insert or ignore into _corrected (touch_id, subject_id)
  select ?1, coalesce(after ->> 'merged_into', after ->> 'unit_id', after ->> 'parent_id', after ->> 'id')
  from journal where change_id = ?1 and after is not null and case subject_table
    when 'expenses' then ${differs("date", "amount_cents", "currency", "vendor_key", "category", "voided", "merged_into")}
    when 'evidence' then ${differs("flow")} or ${differs("decided")} and after ->> 'decided' ->> 'split' is not null
    else subject_table = 'line_items' end`;

/** Notes the changes since the last one that it noted: as a rule just one, and once the whole of older books' history. */
export function noteTouches(sql: SqlStorage): void {
  const decisions = select(
    sql,
    pick(changes, "seq", "id", "action"),
    `from changes where seq > coalesce((select max(change_seq) from _touches), 0) and actor != ?
       and action not in (select value from json_each(?)) order by seq`,
    INTAKE,
    NO_DECISION,
  );
  for (const { seq, id, action } of decisions) {
    const [date] = selectColumn(sql, orNull(asText(DATE)), "", id);
    // Expenses that move with their category were not wrong.
    if (!action.startsWith("category.")) sql.exec(NOTE_CORRECTED, id);
    insert(sql, touches, { id, change_seq: seq, date: date ?? null });
  }
}

/** Its month is looked up later, since a held document has no date in the books yet. */
export function noteDocumentTouch(sql: SqlStorage, { id, document_id, corrects }: DocumentTouch): void {
  const [date = null] = selectColumn(sql, orNull(asText("max(date)")), "from expenses");
  insert(sql, touches, { id, document_id, corrects, date }, { replace: true });
}
