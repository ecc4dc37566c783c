import { type Page, toPage } from "../../src/shared/contracts/page.ts";
import type { ReviewNote, ReviewNoteQuery, ReviewNoteStatus } from "../../src/shared/contracts/review-notes.ts";
import { type Change, record } from "./change.ts";

export type Conflict = Pick<ReviewNote, "document_id" | "other_document_id" | "detail">;

type NoteRow = Omit<ReviewNote, "expense_ids"> & { seq: number };

const CONFLICT = "conflicting_reference";

function setStatus(change: Change, note: NoteRow, status: ReviewNoteStatus): void {
  if (record(change, "review_notes", note.id, note, { ...note, status })) {
    change.sql.exec("update review_notes set status = ? where id = ?", status, note.id);
  }
}

/** Two documents have one note, however many expenses they meet on. */
function openNote(change: Change, { document_id, other_document_id, detail }: Conflict): string {
  const pair = [CONFLICT, document_id, other_document_id];
  const [known] = change.sql
    .exec<NoteRow>("select * from review_notes where kind = ? and document_id = ? and other_document_id = ?", ...pair)
    .toArray();
  if (known) {
    setStatus(change, known, "open");
    return known.id;
  }
  const note = change.sql
    .exec<NoteRow>(
      `insert into review_notes (kind, document_id, other_document_id, id, status, detail, created_at)
       values (?, ?, ?, ?, 'open', ?, ?) returning *`,
      ...pair,
      change.newId("note"),
      detail,
      change.at,
    )
    .one();
  record(change, "review_notes", note.id, null, note);
  return note.id;
}

/** Makes an expense's notes say what its conflicts are now. A note that is left with no expense is withdrawn. */
export function noteConflicts(change: Change, expense_id: string, conflicts: Conflict[]): void {
  const { sql } = change;
  const current = new Set(conflicts.map((conflict) => openNote(change, conflict)));
  for (const id of current) sql.exec("insert or ignore into review_note_expenses values (?, ?)", id, expense_id);

  const noted = sql.exec<NoteRow>(
    "select review_notes.* from review_note_expenses join review_notes on id = note_id where expense_id = ? and kind = ?",
    expense_id,
    CONFLICT,
  );
  for (const note of noted.toArray().filter(({ id }) => !current.has(id))) {
    sql.exec("delete from review_note_expenses where note_id = ? and expense_id = ?", note.id, expense_id);
    const remaining = sql.exec("select 1 from review_note_expenses where note_id = ? limit 1", note.id).toArray();
    if (remaining.length === 0) setStatus(change, note, "withdrawn");
  }
}

export function listReviewNotes(sql: SqlStorage, { limit, cursor, status }: ReviewNoteQuery): Page<ReviewNote> {
  const rows = sql.exec<NoteRow & { expense_ids: string }>(
    `select *, (select json_group_array(expense_id) from review_note_expenses where note_id = id) as expense_ids
     from review_notes where seq > ? and status = ? order by seq limit ?`,
    Number(cursor ?? 0),
    status,
    limit + 1,
  );
  return toPage(rows.toArray(), limit, ({ seq: _, ...note }) => ({
    ...note,
    expense_ids: JSON.parse(note.expense_ids),
  }));
}
