// What the books have for a person, in groups. All of it is tallied and ranked, and only the first are read in full.

import {
  type BooksQueue,
  bySum,
  MEMBERS_LISTED,
  type PayeeGroup,
  type Wait,
} from "../../../src/shared/books/contracts/review.ts";
import { NOTE_QUESTIONS } from "../../../src/shared/books/questions.ts";
import { getNoteRow, toNote } from "../matching/review-notes.ts";
import { asNumber, asText, jsonBatches, only, orNull, pick, type RowOf, select } from "../query.ts";
import { expenses, readings, reviewNotes } from "../tables.ts";

const SUBJECTS = "json_each(subjects) cross join evidence on evidence.id = value";
const LINKED = "review_note_expenses cross join expenses on expenses.id = expense_id where note_id = review_notes.id";
const ON_DOCUMENT = "evidence where evidence.document_id = review_notes.document_id and date != ''";

/** A note weighs what its subjects do, or else its expenses. One about a whole document has no sum. */
const ofNote = (figure: string, ...sources: string[]): string =>
  `coalesce(${[SUBJECTS, LINKED, ...sources].map((source) => `(select ${figure} from ${source})`).join()})`;

const NOTE_TALLY = {
  id: reviewNotes.id,
  count: asNumber(`coalesce(${ofNote("nullif(count(*), 0)")}, 1)`),
  amount_cents: orNull(asNumber(ofNote("sum(abs(amount_cents))"))),
  currency: orNull(asText(ofNote("min(currency)"))),
  date: orNull(asText(ofNote("min(nullif(date, ''))", ON_DOCUMENT))),
};

export const noteTallies = (sql: SqlStorage): RowOf<typeof NOTE_TALLY>[] =>
  select(sql, NOTE_TALLY, "from review_notes where status = 'open' order by seq");

function noteGroup(sql: SqlStorage, { date: _, ...tally }: RowOf<typeof NOTE_TALLY>): BooksQueue["notes"][number] {
  const note = toNote(sql, getNoteRow(sql, tally.id));
  const members = note.subjects
    .slice(0, MEMBERS_LISTED)
    .map(({ id, description: name, date, amount_cents }) => ({ id, name, date: date || null, amount_cents }));
  const title = note.kind === "unsorted_row" && tally.count > 1 ? "Rows to sort" : NOTE_QUESTIONS[note.kind].title;
  return { sort: "note", ...tally, title, members, note };
}

/** A closed month can take no answer, and an itemised expense has its categories on its lines. */
const CHANGEABLE = `merged_into is null and voided = 0 and substr(date, 1, 7) not in (select month from closed_months)
  and seq not in (select parent.seq from line_items cross join expenses as parent on parent.id = parent_id)`;

const UNCATEGORISED = `from expenses indexed by expenses_uncategorised where category is null and ${CHANGEABLE}`;

const PAYEE_TALLY = {
  seq: asNumber("seq"),
  count: asNumber("count"),
  amount_cents: asNumber("abs(cents)"),
  date: asText("first"),
};
type PayeeTally = RowOf<typeof PAYEE_TALLY>;

/** What names no payee stands alone. */
const tallies = (sql: SqlStorage, among: string, alike: string, ...bindings: SqlStorageValue[]): PayeeTally[] =>
  select(
    sql,
    PAYEE_TALLY,
    `from (select max(seq) as seq, count(*) as count, sum(amount_cents) as cents, min(date) as first ${among}
       and vendor_key is not null group by ${alike}
     union all select seq, 1, amount_cents, date ${among} and vendor_key is null)`,
    ...bindings,
  );

export const uncategorisedTallies = (sql: SqlStorage): PayeeTally[] =>
  tallies(sql, UNCATEGORISED, "vendor_key, currency");

const MEMBER = { ...pick(expenses, "id", "date", "amount_cents"), name: expenses.description };
const LEAD = pick(
  expenses,
  "id",
  "date",
  "amount_cents",
  "description",
  "vendor",
  "vendor_key",
  "currency",
  "category",
);
export type Lead = RowOf<typeof LEAD>;

/** The group that this expense is in, the latest first. It is empty if the expense needs no answer. */
export function membersOf(sql: SqlStorage, lead: Lead, limit = -1): RowOf<typeof MEMBER>[] {
  const { id, vendor_key, currency } = lead;
  const alike = "vendor_key is ?1 and currency = ?2 and (?1 is not null or id = ?3)";
  if (lead.category !== null) return [];
  return select(
    sql,
    MEMBER,
    `${UNCATEGORISED} and ${alike} order by date desc limit ?4`,
    vendor_key,
    currency,
    id,
    limit,
  );
}

function payeeGroup(sql: SqlStorage, { seq, count, amount_cents }: PayeeTally): PayeeGroup {
  const lead = only(select(sql, LEAD, "from expenses where seq = ?", seq));
  const { id, vendor, vendor_key, description, currency } = lead;
  return {
    ...{ sort: "uncategorised", id, title: vendor ?? description, count, amount_cents, currency },
    members: membersOf(sql, lead, MEMBERS_LISTED),
    named: vendor_key !== null,
    guess: null,
  };
}

export function booksQueue(sql: SqlStorage, limit: number): BooksQueue {
  const first = <Tally extends { amount_cents: number | null }>(all: Tally[]): Tally[] =>
    all.toSorted(bySum).slice(0, limit);
  const [notes, uncategorised] = [noteTallies(sql), uncategorisedTallies(sql)];
  return {
    notes: first(notes).map((tally) => noteGroup(sql, tally)),
    uncategorised: first(uncategorised).map((tally) => payeeGroup(sql, tally)),
    guesses: [],
    guess_month: null,
    counts: { note: notes.length, uncategorised: uncategorised.length, guessed: 0 },
  };
}

const WAIT = {
  ...pick(readings, "document_id", "layout"),
  order_of: orNull(asText("iif(assumed = 'open', currency, null)")),
};

export const waitsOf = (sql: SqlStorage, document_ids: string[]): Wait[] =>
  [...jsonBatches(document_ids)].flatMap((batch) =>
    select(sql, WAIT, "from json_each(?) cross join _readings on document_id = value", batch),
  );
