import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Basis } from "../../../src/shared/books/accounts/links.ts";
import type { AccountKind } from "../../../src/shared/books/contracts/accounts.ts";
import type { StatementPosting } from "../../../src/shared/books/contracts/postings.ts";
import type { Statement } from "../../../src/shared/finance/contracts/statement.ts";

/** What people have said of accounts. One that nobody has touched is only the `account` of its statements. */
export const accounts = sqliteTable("accounts", {
  key: text().primaryKey(),
  name: text(),
  kind: text().$type<AccountKind>(),
  merged_into: text(),
});

/** One account's part of a document. The dates of its rows are null when it has none. */
export const statements = sqliteTable("statements", {
  seq: integer().primaryKey({ autoIncrement: true }),
  document_id: text().notNull(),
  kind: text().$type<StatementPosting["kind"]>().notNull(),
  /** Its account's key, which its rows carry too. Null only until it is first placed. */
  account: text(),
  given: text(),
  printed: text(),
  layout: text(),
  on_paper: integer({ mode: "boolean" }).notNull().default(false),
  account_type: text().$type<Statement["account_type"]>(),
  currency: text().notNull(),
  first_date: text(),
  last_date: text(),
  period_from: text(),
  period_to: text(),
  opening_cents: integer(),
  closing_cents: integer(),
  /** Null for one that an earlier release posted. */
  received_on: text(),
});
export type StatementRecord = typeof statements.$inferSelect;

export const statementLinks = sqliteTable(
  "statement_links",
  {
    one: integer().notNull(),
    other: integer().notNull(),
    basis: text().$type<Basis>().notNull(),
    strength: real().notNull(),
  },
  (link) => [primaryKey({ columns: [link.one, link.other] })],
);

/** Kept by document, so that a person's choice outlasts another reading. `part` is its printed name, or empty. */
export const accountChoices = sqliteTable(
  "account_choices",
  {
    document_id: text().notNull(),
    part: text().notNull(),
    account: text().notNull(),
    /** She moved this very statement, which outranks what it is called. */
    moved: integer({ mode: "boolean" }).notNull(),
  },
  (choice) => [primaryKey({ columns: [choice.document_id, choice.part] })],
);

export const typedBalances = sqliteTable(
  "typed_balances",
  { account: text().notNull(), date: text().notNull(), balance_cents: integer().notNull() },
  (typed) => [primaryKey({ columns: [typed.account, typed.date] })],
);
