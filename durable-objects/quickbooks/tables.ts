import { sql } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ExtractRow, ExtractTable } from "../../src/shared/quickbooks/contracts/intuit.ts";
import type { ExtractedAccount, ExtractedPurchase } from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import type { Move } from "./posting.ts";

const placed = {
  generation: integer().notNull(),
  source: text().$type<ExtractTable>().notNull(),
  seq: integer().notNull(),
  id: text().notNull(),
};

export const extracted = sqliteTable("extracted", {
  ...placed,
  row: text({ mode: "json" }).$type<ExtractRow>().notNull(),
});

/** These two are the same table, as it is for one `source`. */
export const extractedAccounts = sqliteTable("extracted", {
  ...placed,
  row: text({ mode: "json" }).$type<ExtractedAccount>().notNull(),
});
export const extractedPurchases = sqliteTable("extracted", {
  ...placed,
  row: text({ mode: "json" }).$type<ExtractedPurchase>().notNull(),
  // Named outright: drizzle remembers the names that it infers by table name, and the others lack these two.
  amount_cents: integer("amount_cents").generatedAlwaysAs(sql`row ->> 'amount_cents'`),
  date: text("date").generatedAlwaysAs(sql`row ->> 'date'`),
});

/** A purchase as it was `until` a refresh found it changed. */
export const superseded = sqliteTable("superseded", {
  id: text().notNull(),
  until: text().notNull(),
  row: text({ mode: "json" }).$type<ExtractedPurchase>().notNull(),
});

export const categoryAccounts = sqliteTable("category_accounts", {
  category: text().primaryKey(),
  account_id: text().notNull(),
});

export const expensePurchases = sqliteTable("expense_purchases", {
  expense_id: text().primaryKey(),
  purchase_id: text(),
  /** The two names that a person has said are one, so that it covers no later change of either. */
  same_payee: text(),
});

export const authorisations = sqliteTable("authorisations", {
  state: text().primaryKey(),
  actor: text().notNull(),
  redirect_uri: text().notNull(),
  replacing: integer({ mode: "boolean" }).notNull(),
  expires_at: integer().notNull(),
});

export const moves = sqliteTable("moves", {
  action_id: text().notNull(),
  direction: text().$type<Move["direction"]>().notNull(),
  move: text({ mode: "json" }).$type<Move>().notNull(),
});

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
