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

  -- The books are the rows where merged_into is null and voided = 0.
  create table expenses (
    seq integer primary key autoincrement, id text not null unique, merged_into text references expenses (id),
    date text not null, amount_cents integer not null, currency text not null, description text not null,
    vendor text, vendor_key text, category text, status text not null, role text not null,
    receipt_url text, document_url text, scanned_statement_url text, moms_ledger text,
    voided integer not null default 0
  );
  create index expenses_by_month on expenses (substr(date, 1, 7));
  create index expenses_by_status on expenses (status);
  create index expenses_by_vendor on expenses (vendor_key) where vendor_key is not null;
  create index expenses_by_category on expenses (category) where category is not null;
  create index expenses_voided on expenses (voided) where voided = 1;
  create index expenses_merged on expenses (merged_into) where merged_into is not null;

  -- The underscore marks it as an index that triggers keep, and that nothing else may write.
  create virtual table _expense_words using fts5 (
    description, vendor, content = expenses, content_rowid = seq, detail = none, columnsize = 0
  );
  create trigger expense_words_insert after insert on expenses begin
    insert into _expense_words (rowid, description, vendor) values (new.seq, new.description, new.vendor);
  end;
  create trigger expense_words_delete after delete on expenses begin
    insert into _expense_words (_expense_words, rowid, description, vendor)
    values ('delete', old.seq, old.description, old.vendor);
  end;
  create trigger expense_words_update after update on expenses
  when old.description != new.description or old.vendor is not new.vendor begin
    insert into _expense_words (_expense_words, rowid, description, vendor)
    values ('delete', old.seq, old.description, old.vendor);
    insert into _expense_words (rowid, description, vendor) values (new.seq, new.description, new.vendor);
  end;

  create table evidence (
    seq integer primary key autoincrement, id text not null unique, document_id text, kind text not null,
    side text not null, unit_id text not null,
    expense_id text references expenses (id), home_id text, position integer not null,
    date text not null, amount_cents integer not null, currency text not null,
    vendor text, vendor_key text, category text, description text, line integer, field text,
    account text, posted_date text, bank_id text, check_number text, worded_flow text, flow text,
    marks text not null, vouched text not null, decided text not null
  );
  create index evidence_by_expense on evidence (expense_id) where expense_id is not null;
  create index evidence_without_expense on evidence (flow) where expense_id is null;
  create index evidence_by_document on evidence (document_id);
  create index evidence_by_unit on evidence (unit_id);
  create index evidence_by_amount on evidence (side, amount_cents, date);
  create index evidence_by_day on evidence (side, date, amount_cents);
  create index evidence_without_vendor on evidence (vendor) where vendor_key is null;
  create index evidence_without_category on evidence (vendor_key) where category is null and vendor_key is not null;

  -- One row for each account of each statement. A null account is the default one. Balances are signed as the bank's.
  create table statements (
    seq integer primary key autoincrement, document_id text not null, kind text not null,
    account text, account_type text, currency text not null, first_date text, last_date text,
    period_from text, period_to text, opening_cents integer, closing_cents integer
  );
  create index statements_by_document on statements (document_id);
  create index statements_by_date on statements (last_date);

  -- Every row of every statement, deposits and transfers too, signed as the bank's: money out is negative.
  -- Rows that are one movement share a unit_id. To sum an account's distinct rows:
  --   select sum(amount_cents) from (
  --     select amount_cents from statement_rows group by unit_id having max(account) is ? and min(date) between ? and ?)
  create view statement_rows as
    select id, unit_id, document_id, account, date, posted_date, -amount_cents as amount_cents, currency, description,
      flow, expense_id, line
    from evidence where side in ('debit', 'check', 'credit');

  create table layouts (layout text primary key, answer text not null) without rowid;

  create table evidence_clues (
    amount_cents integer not null, clue text not null, date text not null, evidence_id text not null,
    primary key (amount_cents, clue, date, evidence_id)
  ) without rowid;
  create index evidence_clues_by_evidence on evidence_clues (evidence_id);

  create table corrections (document_id text primary key, split text, latest text not null) without rowid;

  create table review_notes (
    seq integer primary key autoincrement, id text not null unique, kind text not null, status text not null,
    detail text not null, document_id text, other_document_id text, created_at text not null,
    key text not null, subjects text not null, candidates text not null, unique (kind, key)
  );
  create index review_notes_by_status on review_notes (status);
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

  create table line_items (
    seq integer primary key autoincrement, id text not null unique, parent_id text not null references expenses (id),
    amount_cents integer not null, category text, description text
  );
  create index line_items_by_parent on line_items (parent_id);
  create index line_items_by_category on line_items (category);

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
  `
  create index expenses_by_date on expenses (date);
  create table _reference_audits (
    seq integer primary key autoincrement, started_at text not null, finished_at text,
    "after" text not null default '', documents_checked integer not null default 0
  );
  create table _reference_findings (audit integer not null, kind text not null, finding text not null);
  `,
  `
  create table _snapshots (id text primary key, current integer not null, snapshot text not null);
  create index _snapshots_current on _snapshots (current) where current = 1;
  `,
  // Unjournaled, so that undoing an action's change does not let the action be posted again.
  `create table _posted_actions (
    id text primary key, expense_id text, change_id text, was text, category text, reversed integer not null default 0
  ) without rowid;`,
  // Unjournaled: they follow from reading the documents, and are written again when one is read again.
  `
  create table _date_witnesses (
    seq integer primary key autoincrement, document_id text not null unique, source text, currency text not null,
    shown text not null, answered integer not null
  );
  create index _date_witnesses_by_source on _date_witnesses (source);
  create table _readings (
    document_id text primary key, source text, currency text not null, assumed text, layout text,
    remembered text not null, taught text, at text not null
  ) without rowid;
  create index _readings_by_layout on _readings (layout) where layout is not null;
  `,
  `create index evidence_in_corrections on evidence (date)
   where coalesce(marks ->> 'corrects', marks ->> 'corrected') is not null;`,
  `
  alter table expenses add column owed_cents integer not null default 0;
  alter table expenses add column unbanked_cents integer not null default 0;
  alter table evidence add column match_id text;
  alter table evidence add column settled text;
  alter table evidence add column payee text;
  alter table evidence add column may_repay integer not null default 0;
  -- What was matched before stays as it is, and is not searched, until it is revised.
  update evidence set match_id = coalesce(expense_id, unit_id), settled = 'exact';
  update expenses set owed_cents = amount_cents
    where not exists (select 1 from evidence where expense_id = expenses.id and flow is not null);
  update expenses set unbanked_cents = owed_cents, owed_cents = 0
    where exists (select 1 from evidence where expense_id = expenses.id and decided ->> 'cash');
  create index evidence_open on evidence (side, payee, date) where settled is not 'exact';
  create index evidence_repaying on evidence (date) where settled is null and may_repay;
  create index evidence_unpaid on evidence (date) where settled is null and side in ('purchase', 'invoice');
  create index evidence_by_check on evidence (check_number) where check_number is not null;

  create table parts (
    unit_id text not null, position integer not null, kind text not null, amount_cents integer not null,
    expense_id text, bill_id text, final integer not null, primary key (unit_id, position)
  ) without rowid;
  create index parts_by_expense on parts (expense_id) where expense_id is not null;
  `,
  // From here on a statement's account is never null: `placeOldStatements` places those that were.
  `
  alter table statements add given text;
  alter table statements add printed text;
  alter table statements add layout text;
  alter table statements add on_paper integer not null default 0;
  update statements set printed = account;
  create table statement_links (
    one integer not null, other integer not null, basis text not null, strength real not null, primary key (one, other)
  ) without rowid;
  create table accounts (key text primary key, name text, kind text, merged_into text) without rowid;
  create table account_choices (
    document_id text not null, part text not null, account text not null, moved integer not null,
    primary key (document_id, part)
  ) without rowid;
  create table typed_balances (
    account text not null, date text not null, balance_cents integer not null, primary key (account, date)
  ) without rowid;
  create index evidence_paid_from on evidence (expense_id) where decided ->> 'paid_from' is not null;
  `,
  "create index expenses_owed on expenses (date) where owed_cents > 0;",
  `
  create table set_aside (seq integer primary key, document_id text not null, evidence text not null, voided integer not null);
  create index set_aside_by_document on set_aside (document_id);
  `,
  "create index evidence_clues_by_number on evidence_clues (clue) where clue glob 'number *';",
  `create index evidence_edited on evidence (side)
   where settled is not 'exact' and coalesce(decided ->> 'date', decided ->> 'amount_cents') is not null;`,
  // What is in the books by now stays as it is until `upgradeBatch` has tried it.
  `
  update evidence set decided = json_set(decided, '$.kept', 'untried');
  create index evidence_untried on evidence (date) where decided ->> 'kept' = 'untried';
  `,
  `
  create index evidence_money_back on evidence (side, payee, date) where amount_cents < 0;
  create index evidence_on_account on evidence (side, payee, date) where marks ->> 'on_account';
  alter table statements add received_on text;
  `,
  `
  alter table _posted_actions add reversal_id text;
  create index _posted_actions_by_expense on _posted_actions (expense_id);
  `,
  // The keys are unjournaled, so that undoing an expense does not let a late repeat of its request enter it again.
  // An imported entry is told from a typed one by its longer id, which was its row's key.
  `
  create table _keyed_replies (key text primary key, request text not null, reply text not null) without rowid;
  create table imported_rows (
    entry_id text primary key, row_key text not null, table_id text not null, line integer not null, id text,
    date text not null, amount_cents integer not null, currency text not null, vendor text, description text
  ) without rowid;
  create index imported_rows_by_key on imported_rows (row_key);
  create index imported_rows_by_table on imported_rows (table_id);
  insert into imported_rows
    select substr(id, 7), substr(id, 7),
      coalesce((select change_id from history where subject_id = evidence.id order by seq limit 1), ''), seq, null,
      date, amount_cents, currency, vendor_key, description
    from evidence where kind = 'entry' and length(id) = length('entry:exp_') + 24;
  `,
  "create table _wrapper (id integer primary key, revision_id text not null, versions text not null, rules text not null);",
  // The journal is reworded too, so that an earlier change of a vendor can still be undone.
  `
  drop trigger if exists journal_insert_vendor_facts;
  drop trigger if exists journal_update_vendor_facts;
  drop trigger if exists journal_delete_vendor_facts;
  alter table vendor_facts rename to lessons;
  alter table lessons rename column fact to kind;
  alter table lessons add scope text not null default '{}';
  alter table lessons add taught_by text;
  alter table lessons add taught_at text;
  update lessons set (taught_by, taught_at) = (
    select actor, at from history
    where subject_id = cast(lessons.seq as text) and subject_table = 'vendor_facts' order by seq desc limit 1);
  update journal set subject_table = 'lessons',
    before = replace(before, '"fact":', '"kind":'), after = replace(after, '"fact":', '"kind":')
    where subject_table = 'vendor_facts';
  `,
  // The touches are unjournaled: they follow from the history, and an undo is read from `changes`.
  `
  create table _touches (
    id text primary key, change_seq integer unique, document_id text, corrects integer not null default 0, date text
  ) without rowid;
  create table _corrected (touch_id text not null, subject_id text not null, primary key (touch_id, subject_id)) without rowid;
  create index evidence_unsorted on evidence (unit_id) where flow = 'unsorted';
  create index expenses_uncategorised on expenses (coalesce(vendor_key, vendor), currency, date, amount_cents)
    where category is null and merged_into is null and voided = 0;
  create index expenses_posted on expenses (substr(date, 1, 7), category)
    where merged_into is null and coalesce(receipt_url, document_url, scanned_statement_url) is not null;
  `,
  "create table _cases (id text primary key) without rowid;",
  // No category changes: each is only told where it came from.
  `
  create table lesson_exceptions (
    lesson_id text primary key, case_id text not null, value text not null, date text not null
  ) without rowid;
  alter table evidence add filing text;
  create index evidence_by_payee on evidence (filing ->> 'key') where vendor_key is null;
  create index evidence_by_flow_lesson on evidence (marks ->> '$.taught.lesson') where marks ->> '$.taught.lesson' is not null;
  create index evidence_by_layout on evidence (seq) where marks ->> 'lessons' is not null;
  drop index evidence_without_category;
  alter table expenses add category_by text;
  alter table expenses add lesson_id text;
  alter table expenses add guess_reason text;
  create index expenses_by_lesson on expenses (lesson_id) where lesson_id is not null;
  update expenses set category_by = 'person' where category is not null
    and exists (select 1 from evidence where expense_id = expenses.id and vouched ->> 'category');
  update expenses set lesson_id = (
    select iif(value = expenses.category, 'lsn_' || lessons.seq, null) from lessons
    where kind = 'category' and subject = expenses.vendor_key order by lessons.seq desc limit 1)
    where category is not null and category_by is null;
  update expenses set category_by = iif(lesson_id is null, 'guess', 'lesson') where category is not null and category_by is null;
  `,
  `create index expenses_guessed on expenses (substr(date, 1, 7), coalesce(vendor_key, vendor), currency, category, date, amount_cents)
   where category_by = 'guess' and merged_into is null and voided = 0;`,
  "create table _model_guesses (id text primary key, category text, model text not null) without rowid;",
  // `seedIncome` gives the categories, and works out the income of the deposits that are in the books by now.
  `
  create table income_categories (seq integer primary key, key text not null unique, name text not null, line text not null);
  create table funds (
    seq integer primary key, key text not null unique, name text not null, kind text not null,
    restricted integer not null, opening_cents integer not null
  );
  create table income (
    id text primary key, unit_id text not null, position integer not null, row_id text not null,
    date text not null, amount_cents integer not null, currency text not null,
    category text, category_by text, lesson_id text, giver text, giver_key text, fund text, payer text, payer_name text
  ) without rowid;
  create index income_by_unit on income (unit_id);
  create index income_by_date on income (date, unit_id);
  create index income_by_payer on income (payer) where payer is not null;
  create table income_papers (
    document_id text primary key, kind text not null, dates text not null, currency text not null,
    total_cents integer not null, net_cents integer, gifts text not null, detached integer not null,
    unit_id text, status text not null
  ) without rowid;
  create index income_papers_by_total on income_papers (total_cents);
  create index income_papers_by_net on income_papers (net_cents);
  create index income_papers_by_unit on income_papers (unit_id);
  create index evidence_with_papers on evidence (unit_id) where decided ->> 'papers' is not null;
  alter table expenses add fund text;
  alter table line_items add fund text;
  create index expenses_by_fund on expenses (fund) where fund is not null;
  `,
  "create table category_successors (key text primary key, successor text not null) without rowid;",
  `
  create table budgets (
    month text not null, category text not null, currency text not null, amount_cents integer not null,
    primary key (month, category, currency)
  ) without rowid;
  create table allocations (
    category text not null, since text not null, line text, program integer, management integer, primary key (category, since)
  ) without rowid;
  create index evidence_entered on evidence (marks ->> 'entered_on') where marks ->> 'entered_on' is not null;
  create index expenses_unbanked on expenses (date) where unbanked_cents != 0 or owed_cents < 0;
  `,
  "alter table statement_links add in_doubt integer not null default 0;",
  // The words of the rows that a bill could still claim. A bank writes a name with or without its apostrophe.
  `
  create view open_rows as select seq, replace(description, '''', '') as words from evidence
    where side in ('debit', 'check') and settled is not 'exact';
  create virtual table _open_row_words using fts5 (
    words, content = open_rows, content_rowid = seq, detail = none, columnsize = 0
  );
  insert into _open_row_words (_open_row_words) values ('rebuild');
  create trigger open_row_insert after insert on evidence
  when new.side in ('debit', 'check') and new.settled is not 'exact' begin
    insert into _open_row_words (rowid, words) values (new.seq, replace(new.description, '''', ''));
  end;
  create trigger open_row_delete after delete on evidence
  when old.side in ('debit', 'check') and old.settled is not 'exact' begin
    insert into _open_row_words (_open_row_words, rowid, words)
    values ('delete', old.seq, replace(old.description, '''', ''));
  end;
  create trigger open_row_update after update on evidence
  when (old.side, old.settled, old.description) is not (new.side, new.settled, new.description) begin
    insert into _open_row_words (_open_row_words, rowid, words)
    select 'delete', old.seq, replace(old.description, '''', '')
    where old.side in ('debit', 'check') and old.settled is not 'exact';
    insert into _open_row_words (rowid, words) select seq, words from open_rows where seq = new.seq;
  end;
  create index evidence_with_terms on evidence (side, date)
    where flow is null and settled is not 'exact' and json_remove(marks -> 'payment', '$.card', '$.cash_cents', '$.credit_cents') != '{}';
  `,
  "create index evidence_repeats on evidence (date, unit_id) where id != unit_id;",
  `create index evidence_oddly_spelled on evidence (date)
   where side in ('debit', 'check') and settled is not 'exact' and description glob '*[^ -_a-~]*';`,
];
