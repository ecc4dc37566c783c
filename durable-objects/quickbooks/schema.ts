/** A released step is never edited: add another. */
export const STEPS = [
  `create table extracted (
     generation integer not null, source text not null, seq integer not null, id text not null, row text not null,
     amount_cents integer as (row ->> 'amount_cents'), date text as (row ->> 'date'),
     primary key (generation, source, seq), unique (generation, source, id));
   create index extracted_by_amount on extracted (generation, source, amount_cents, date);
   create table category_accounts (category text primary key, account_id text not null);
   create table expense_purchases (expense_id text primary key, purchase_id text unique);
   create table authorisations (
     state text primary key, actor text not null, redirect_uri text not null, replacing integer not null,
     expires_at integer not null);
   create table moves (action_id text not null, direction text not null, move text not null,
     primary key (action_id, direction));`,
  "create table superseded (id text not null, until text not null, row text not null, primary key (id, until));",
  "alter table expense_purchases add same_payee text;",
];
