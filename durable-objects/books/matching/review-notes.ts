import { eq } from "drizzle-orm";
import type {
  NoteItem,
  ReviewNote,
  ReviewNoteQuery,
  ReviewNoteStatus,
} from "../../../src/shared/books/contracts/review-notes.ts";
import { type Page, toPage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { isReadBy } from "../../../src/shared/finance/contracts/kinds.ts";
import { isPictured, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { type Change, record } from "../change.ts";
import { type Evidence, evidenceBy } from "../evidence.ts";
import { asText, columnsOf, dbOf, exists, insert, jsonBatches, only, select, selectColumn } from "../query.ts";
import { reviewNoteExpenses, reviewNotes } from "../tables.ts";
import { unconfirmedNote } from "./note-wording.ts";

export type WantedNote = Pick<ReviewNote, "kind" | "detail" | "document_id" | "other_document_id" | "expense_ids"> & {
  /** The same for the same cause. */
  key: string;
  /** The ids of the evidence on either side of a doubtful match. */
  subjects: string[];
  candidates: string[];
};

export type NoteRow = typeof reviewNotes.$inferSelect;

/** Two long statements meet on thousands of expenses. */
const MAX_LISTED = 1_000;
const MAX_ITEMS = 100;

const NOTE = columnsOf(reviewNotes);

export const notesWhere = (sql: SqlStorage, condition: string, ...bindings: SqlStorageValue[]): NoteRow[] =>
  select(sql, NOTE, `from review_notes where ${condition}`, ...bindings);

export function setStatus(change: Change, note: NoteRow, status: ReviewNoteStatus): void {
  if (record(change, "review_notes", note.id, note, { ...note, status })) {
    dbOf(change.sql).update(reviewNotes).set({ status }).where(eq(reviewNotes.id, note.id)).run();
  }
}

export function openNote(change: Change, { kind, key, ...wanted }: WantedNote): string {
  const { sql } = change;
  const { detail, document_id, other_document_id } = wanted;
  const [subjects, candidates] = [JSON.stringify(wanted.subjects), JSON.stringify(wanted.candidates)];
  const find = (): NoteRow[] => notesWhere(sql, "kind = ? and key = ?", kind, key);
  const [known] = find();
  const isCurrent = known?.subjects === subjects && known.candidates === candidates;
  if (known && known.status !== "withdrawn" && (known.status !== "open" || isCurrent)) return known.id;
  const said = { status: "open" as const, detail, document_id, other_document_id, subjects, candidates };
  if (known) dbOf(sql).update(reviewNotes).set(said).where(eq(reviewNotes.id, known.id)).run();
  else insert(sql, reviewNotes, { ...said, kind, key, id: change.newId("note"), created_at: change.at });
  const note = only(find());
  record(change, "review_notes", note.id, known ?? null, note);
  return note.id;
}

const LINK = { ...columnsOf(reviewNoteExpenses), kind: reviewNotes.kind };

/** Opens the wanted notes. Of each kind in `scope`, those expenses then have no other. An open note whose cause is gone is withdrawn. */
export function replaceNotes(
  change: Change,
  wanted: WantedNote[],
  scope: Partial<Record<ReviewNote["kind"], Set<string>>> = {},
): void {
  const { sql } = change;
  const links = new Map<string, [note_id: string, expense_id: string]>();
  const current = new Set<string>();
  for (const same of Map.groupBy(wanted, ({ kind, key }) => `${kind} ${key}`).values()) {
    const id = openNote(change, same[0] as WantedNote);
    current.add(id);
    for (const expense_id of same.flatMap((note) => note.expense_ids))
      links.set(`${id} ${expense_id}`, [id, expense_id]);
  }
  const stale = [...jsonBatches(Object.values(scope).reduce((all, some) => all.union(some), new Set<string>()))]
    .flatMap((batch) =>
      select(
        sql,
        LINK,
        `from json_each(?) cross join review_note_expenses on expense_id = value
           cross join review_notes on review_notes.id = note_id`,
        batch,
      ),
    )
    .filter(({ kind, expense_id }) => scope[kind]?.has(expense_id))
    .filter(({ note_id, expense_id }) => !links.delete(`${note_id} ${expense_id}`));

  const pairs = "select value ->> 0, value ->> 1 from json_each(?)";
  for (const batch of jsonBatches(links.values()))
    sql.exec(`insert or ignore into review_note_expenses ${pairs}`, batch);
  for (const batch of jsonBatches(stale.map(({ note_id, expense_id }) => [note_id, expense_id]))) {
    sql.exec(`delete from review_note_expenses where (note_id, expense_id) in (${pairs})`, batch);
  }
  for (const id of new Set(stale.map(({ note_id }) => note_id)).difference(current)) {
    const note = getNoteRow(sql, id);
    const remains =
      note.kind === "conflicting_reference" && exists(sql, "from review_note_expenses where note_id = ?", id);
    if (note.status === "open" && !remains) setStatus(change, note, "withdrawn");
  }
}

/** A row cannot be counted twice once either sighting of it is voided or gone, or the two are one expense. */
export function withdrawRepeatNotes(change: Change): void {
  const settled = notesWhere(
    change.sql,
    ` kind = 'possible_repeat' and +status = 'open' and 2 > (
       select count(distinct expense_id) from evidence cross join expenses on expenses.id = expense_id
       where evidence.id in (subjects ->> 0, candidates ->> 0) and not voided)`,
  );
  for (const note of settled) setStatus(change, note, "withdrawn");
}

/** Nothing is left to ask once all that a note kept has been decided otherwise, or is gone. */
export function withdrawNewRulesNotes(change: Change): void {
  const settled = notesWhere(
    change.sql,
    ` kind = 'new_rules' and +status = 'open' and not exists (
       select 1 from json_each(subjects) cross join evidence on evidence.id = value or unit_id = value
       where decided ->> 'kept')`,
  );
  for (const note of settled) setStatus(change, note, "withdrawn");
}

/** A note about a document as a whole. */
export function noteDocument(
  change: Change,
  kind: "balance_gap" | "late_rows" | "which_deposit",
  document_id: string,
  detail: string,
): void {
  const about = { document_id, other_document_id: null, expense_ids: [], subjects: [], candidates: [] };
  openNote(change, { kind, key: document_id, detail, ...about });
}

export function withdrawDocumentNote(change: Change, kind: ReviewNote["kind"], document_id: string): void {
  const open = "kind = ? and key = ? and +status = 'open'";
  for (const note of notesWhere(change.sql, open, kind, document_id)) setStatus(change, note, "withdrawn");
}

/** A picture has one note for as long as a line of it is unconfirmed, under every reading of its amount. */
export function noteUnconfirmed(change: Change, changed: Evidence[]): void {
  const { sql } = change;
  for (const id of new Set(changed.flatMap((evidence) => (isPictured(evidence) && evidence.document_id) || []))) {
    const waiting = exists(
      sql,
      `from evidence where document_id = ? and marks ->> 'picture' = 'unconfirmed'
       group by line, check_number having count(expense_id) = 0`,
      id,
    );
    if (waiting) openNote(change, unconfirmedNote(id));
    else withdrawDocumentNote(change, "unconfirmed_entries", id);
  }
}

export function getNoteRow(sql: SqlStorage, id: string): NoteRow {
  const [note] = notesWhere(sql, "id = ?", id);
  if (!note) throw new Refusal(404, `There is no review note ${id} in these books.`);
  return note;
}

function toItem(evidence: Evidence): NoteItem {
  const { id, kind, date, amount_cents, currency, vendor, description, document_id, expense_id } = evidence;
  const isPaper = isReadBy(kind, "purchase") || kind === "entry";
  return {
    ...{ id, date, amount_cents, currency, document_id, expense_id },
    kind: isPaper ? kind : isRow(evidence) ? "row" : "ledger_entry",
    description: (isRow(evidence) ? description : (vendor ?? description)) ?? "No name",
  };
}

export function toNote(sql: SqlStorage, { seq: _, key: __, subjects, candidates, ...note }: NoteRow): ReviewNote {
  const ids = (query: string, binding: string): string[] =>
    selectColumn(sql, asText("expense_id"), `from ${query} limit ${MAX_LISTED}`, binding);
  const [ours = [], theirs = []] = [subjects, candidates].map((side) => evidenceBy(sql, "id", JSON.parse(side)));
  return {
    ...note,
    subjects: ours.slice(0, MAX_ITEMS).map(toItem),
    candidates: theirs.slice(0, MAX_ITEMS).map(toItem),
    expense_ids: ids("review_note_expenses where note_id = ?", note.id),
    row_ids: [...ours, ...theirs].filter(isRow).map(({ id }) => id),
    candidate_expense_ids: ids(
      "json_each(?) cross join evidence on evidence.id = value where expense_id is not null",
      candidates,
    ),
  };
}

export function listReviewNotes(sql: SqlStorage, { limit, cursor, status }: ReviewNoteQuery): Page<ReviewNote> {
  const rows = notesWhere(sql, " seq > ? and status = ? order by seq limit ?", Number(cursor ?? 0), status, limit + 1);
  return toPage(rows, limit, (row) => toNote(sql, row));
}
