// What the books have for a person, in groups. All of it is tallied and ranked, and only the first are read in full.

import {
  type BooksQueue,
  bySum,
  MEMBERS_LISTED,
  type PayeeGroup,
  type Wait,
} from "../../../src/shared/books/contracts/review.ts";
import { NOTE_QUESTIONS } from "../../../src/shared/books/questions.ts";
import { type ExpenseRow, sourceOf } from "../expenses.ts";
import { getNoteRow, toNote } from "../matching/review-notes.ts";
import {
  asNumber,
  asText,
  columnsOf,
  jsonBatches,
  only,
  orNull,
  pick,
  type RowOf,
  select,
  selectColumn,
} from "../query.ts";
import { expenses, readings, reviewNotes } from "../tables.ts";

const SUBJECTS = "json_each(subjects) cross join evidence on evidence.id = value";
const LINKED = "review_note_expenses cross join expenses on expenses.id = expense_id where note_id = review_notes.id";
const ON_DOCUMENT = "evidence where evidence.document_id = review_notes.document_id and date != ''";

const FIRST_DATE = "min(nullif(date, ''))";

/** All its figures in one pass, since a note on two statements may be about thousands of expenses. */
const weighed = (source: string): string =>
  `(select json_array(count(*), sum(abs(amount_cents)), min(currency), ${FIRST_DATE}) from ${source} having count(*) > 0)`;

/** A note weighs what its subjects do, or else its expenses. One about a whole document has no sum. */
const WEIGHED_NOTES = `from (with weighed as materialized (
    select seq, id, document_id, coalesce(${weighed(SUBJECTS)}, ${weighed(LINKED)}) as weight
    from review_notes where status = 'open')
  select * from weighed) as review_notes order by seq`;

const NOTE_TALLY = {
  id: reviewNotes.id,
  count: asNumber("coalesce(weight ->> 0, 1)"),
  amount_cents: orNull(asNumber("weight ->> 1")),
  currency: orNull(asText("weight ->> 2")),
  date: orNull(
    asText(`coalesce(weight ->> 3, (select ${FIRST_DATE} from ${LINKED}), (select ${FIRST_DATE} from ${ON_DOCUMENT}))`),
  ),
};

export const noteTallies = (sql: SqlStorage): RowOf<typeof NOTE_TALLY>[] => select(sql, NOTE_TALLY, WEIGHED_NOTES);

function noteGroup(sql: SqlStorage, { date: _, ...tally }: RowOf<typeof NOTE_TALLY>): BooksQueue["notes"][number] {
  const note = toNote(sql, getNoteRow(sql, tally.id));
  const members = note.subjects
    .slice(0, MEMBERS_LISTED)
    .map(({ id, description: name, date, amount_cents }) => ({ id, name, date: date || null, amount_cents }));
  const title = note.kind === "unsorted_row" && tally.count > 1 ? "Rows to sort" : NOTE_QUESTIONS[note.kind].title;
  return { sort: "note", ...tally, title, members, note };
}

/** A closed month can take no answer, and an itemised expense has its categories on its lines. */
export const CHANGEABLE = `merged_into is null and voided = 0 and substr(date, 1, 7) not in (select month from closed_months)
  and seq not in (select parent.seq from line_items cross join expenses as parent on parent.id = parent_id)`;

/** What an earlier release posted from a vendor that it did not know has a name and no key. */
const PAYEE = "coalesce(vendor_key, vendor)";

const UNCATEGORISED = `from expenses indexed by expenses_uncategorised where category is null and ${CHANGEABLE}`;
const GUESSED = `from expenses indexed by expenses_guessed where category_by = 'guess' and ${CHANGEABLE}`;
const GUESSED_IN_MONTH = `${GUESSED} and substr(date, 1, 7) = ?1`;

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
       and ${PAYEE} is not null group by ${PAYEE}, ${alike}
     union all select seq, 1, amount_cents, date ${among} and ${PAYEE} is null)`,
    ...bindings,
  );

export const uncategorisedTallies = (sql: SqlStorage): PayeeTally[] => tallies(sql, UNCATEGORISED, "currency");

const MEMBER = { ...pick(expenses, "id", "date", "amount_cents"), name: expenses.description };
const EXPENSE = columnsOf(expenses);

/** The group that this expense is in, the latest first. It is empty if the expense needs no answer. */
export function membersOf(sql: SqlStorage, lead: ExpenseRow, limit = -1): RowOf<typeof MEMBER>[] {
  const { seq, date, vendor_key, vendor, currency, category, category_by } = lead;
  if (category !== null && category_by !== "guess") return [];
  const payee = vendor_key ?? vendor;
  // The index would lead through all that name no payee.
  if (payee === null) return select(sql, MEMBER, `from expenses where seq = ? and ${CHANGEABLE}`, seq);
  const among = category === null ? UNCATEGORISED : `${GUESSED_IN_MONTH} and category = ?2`;
  const bindings = [date.slice(0, 7), category, payee, currency, limit];
  return select(sql, MEMBER, `${among} and ${PAYEE} = ?3 and currency = ?4 order by date desc limit ?5`, ...bindings);
}

function payeeGroup(sql: SqlStorage, { seq, count, amount_cents }: PayeeTally): PayeeGroup {
  const lead = only(select(sql, EXPENSE, "from expenses where seq = ?", seq));
  const { id, vendor, description, currency, category, category_by, lesson_id, guess_reason } = lead;
  const source = sourceOf(category_by, lesson_id, guess_reason);
  return {
    sort: category === null ? "uncategorised" : "guessed",
    ...{ id, title: vendor ?? description, count, amount_cents, currency },
    members: membersOf(sql, lead, MEMBERS_LISTED),
    named: vendor !== null,
    guess: category && source ? { category, reason: source.why } : null,
  };
}

export function booksQueue(sql: SqlStorage, limit: number): Omit<BooksQueue, "unguessed"> {
  const first = <Tally extends { amount_cents: number | null }>(all: Tally[]): Tally[] =>
    all.toSorted(bySum).slice(0, limit);
  const [guess_month = null] = selectColumn(sql, asText("substr(date, 1, 7)"), `${GUESSED} order by 1 desc limit 1`);
  const [notes, uncategorised] = [noteTallies(sql), uncategorisedTallies(sql)];
  const guesses = tallies(sql, GUESSED_IN_MONTH, "currency, category", guess_month);
  return {
    notes: first(notes).map((tally) => noteGroup(sql, tally)),
    uncategorised: first(uncategorised).map((tally) => payeeGroup(sql, tally)),
    guesses: first(guesses).map((tally) => payeeGroup(sql, tally)),
    guess_month,
    counts: { note: notes.length, uncategorised: uncategorised.length, guessed: guesses.length },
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
