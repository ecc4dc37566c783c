/** The steps that `migrate` applies. A released step is never edited: add another. */
export const SCHEMA: readonly string[] = [
  `
  create table settings (id integer primary key check (id = 1), date_order text, currency text not null);
  insert into settings values (1, null, 'USD');

  create table categories (
    seq integer primary key, key text not null unique, name text not null, parent text, functional_class text
  );

  create table vendor_facts (
    seq integer primary key autoincrement,
    fact text not null, subject text not null, vendor_key text not null, value text not null,
    teacher text not null, document_id text
  );
  create index vendor_facts_by_subject on vendor_facts (fact, subject);

  create table expenses (
    seq integer primary key autoincrement, id text not null unique, merged_into text references expenses (id),
    date text not null, amount_cents integer not null, currency text not null, description text not null,
    vendor text, vendor_key text, category text, status text not null, role text not null,
    receipt_url text, document_url text, scanned_statement_url text, moms_ledger text
  );

  create table evidence (
    id text primary key, document_id text not null, kind text not null,
    expense_id text references expenses (id), position integer not null,
    date text not null, amount_cents integer not null, currency text not null,
    vendor text, vendor_key text, category text, marks text not null, vouched text not null
  ) without rowid;
  create index evidence_by_expense on evidence (expense_id, position);
  create index evidence_by_amount on evidence (amount_cents, date);
  create index evidence_without_vendor on evidence (vendor) where vendor_key is null;
  create index evidence_without_category on evidence (vendor_key) where category is null;

  create table evidence_clues (
    amount_cents integer not null, clue text not null, date text not null, evidence_id text not null,
    primary key (amount_cents, clue, date, evidence_id)
  ) without rowid;
  create index evidence_clues_by_evidence on evidence_clues (evidence_id);

  create table corrections (document_id text primary key, split text, latest text not null) without rowid;

  create table review_notes (
    seq integer primary key autoincrement, id text not null unique, kind text not null, status text not null,
    detail text not null, document_id text not null, other_document_id text not null, created_at text not null,
    unique (kind, document_id, other_document_id)
  );
  create table review_note_expenses (
    note_id text not null references review_notes (id), expense_id text not null references expenses (id),
    primary key (note_id, expense_id)
  ) without rowid;
  create index review_note_expenses_by_expense on review_note_expenses (expense_id);

  create table history (
    seq integer primary key autoincrement, change_id text not null, at text not null, actor text not null,
    action text not null, subject_table text not null, subject_id text not null, before text, after text
  );
  create index history_by_change on history (change_id);
  create index history_by_subject on history (subject_id);
  create table changes (
    seq integer primary key, id text not null unique, at text not null, actor text not null, action text not null,
    summary text not null, undoes text, undone_by text
  );
  create table journal (
    seq integer primary key, change_id text not null, subject_table text not null, key text not null, before text, after text
  );
  create index journal_by_change on journal (change_id);
  create table journaling (change_id text not null);

  create table closed_months (month text primary key, at text not null, actor text not null, reason text) without rowid;

  create index vendor_facts_by_vendor on vendor_facts (vendor_key);
  create index evidence_by_known_vendor on evidence (vendor_key) where vendor_key is not null;
  create table printed_names (seq integer primary key, printed text not null unique, indexed integer not null default 0);
  create index printed_names_to_index on printed_names (seq) where indexed = 0;
  create table printed_name_keys (key text not null, name_seq integer not null, primary key (key, name_seq)) without rowid;
  create trigger list_printed_name after insert on evidence when new.vendor_key is null and new.vendor is not null begin
    insert into printed_names (printed) select new.vendor where not exists (select 1 from printed_names where printed = new.vendor);
  end;
  `,
  "create index expenses_for_lookup on expenses (amount_cents, date);",
];
