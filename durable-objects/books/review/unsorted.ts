// Rows that may not be spending, with one note for all of one wording. The notes follow from the rows, and are brought
// up to date outside a change's journal: otherwise a later row, by joining a note, would stop an earlier answer's undo.

import type { Change } from "../change.ts";
import { type Evidence, selectEvidence } from "../evidence.ts";
import { rowScopeOf } from "../lessons/filing.ts";
import { byWording } from "../matching/derive.ts";
import { unsortedNote } from "../matching/note-wording.ts";
import { notesWhere, openNote, setStatus } from "../matching/review-notes.ts";

const ROWS_A_NOTE = 1_000;

const outdated = new WeakSet<SqlStorage>();

export const outdateUnsorted = (sql: SqlStorage): void => void outdated.add(sql);

/** Not one that a person herself has left unsorted, or whose note she has dismissed. */
const ASKED = `indexed by evidence_unsorted where flow = 'unsorted' and decided ->> 'flow' is null and unit_id not in (
    select dismissed.unit_id from review_notes cross join json_each(subjects) cross join evidence as dismissed on dismissed.id = value
    where review_notes.kind = 'unsorted_row' and status = 'resolved'
    union select key from review_notes where kind = 'unsorted_row' and status = 'resolved')
  order by seq`;

/** Rows are alike where one lesson would hold for them. A wording that is too bare for a lesson stands alone. */
const likeness = (row: Evidence): string => JSON.stringify([row.currency, rowScopeOf(row) ?? row.unit_id]);

export function noteUnsorted(change: Change): void {
  const { sql } = change;
  if (!outdated.delete(sql)) return;
  const units = Map.groupBy(selectEvidence(sql, ASKED), ({ unit_id }) => unit_id);
  const rows = [...units.values()].flatMap((unit) => byWording(unit).slice(0, 1));
  const wanted = new Set<string>();
  for (const alike of Map.groupBy(rows, likeness).values()) {
    for (let start = 0; start < alike.length; start += ROWS_A_NOTE)
      wanted.add(openNote(change, unsortedNote(alike.slice(start, start + ROWS_A_NOTE))));
  }
  for (const note of notesWhere(sql, "kind = 'unsorted_row' and +status = 'open'"))
    if (!wanted.has(note.id)) setStatus(change, note, "withdrawn");
}
