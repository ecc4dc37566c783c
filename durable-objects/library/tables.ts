import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const rules = sqliteTable("rules", {
  version: integer().primaryKey(),
  text: text().notNull(),
  by: text().notNull(),
  at: text().notNull(),
});

const shelved = {
  seq: integer().primaryKey(),
  id: text().notNull(),
  name: text().notNull(),
  characters: integer().notNull(),
  passages: integer().notNull(),
  by: text().notNull(),
  at: text().notNull(),
};

export const documents = sqliteTable("documents", { ...shelved, folded_name: text().notNull() });

export const passages = sqliteTable("passages", {
  seq: integer().primaryKey(),
  document_id: text().notNull(),
  title: text().notNull(),
  text: text().notNull(),
});

/** The full-text index of the passages. Triggers keep it. */
export const passageWords = sqliteTable("passage_words", { rowid: integer().notNull(), rank: integer().notNull() });

/** What a document said before another of its name replaced it. No search finds it until it is restored. */
export const versions = sqliteTable("versions", {
  ...shelved,
  document_id: text().notNull(),
  replaced_at: text().notNull(),
});

export const versionPassages = sqliteTable("version_passages", {
  seq: integer().primaryKey(),
  version_id: text().notNull(),
  text: text().notNull(),
});

/** The steps that `migrate` applies. A released step is never edited: add another. */
export const SCHEMA: readonly string[] = [
  `
  create table rules (version integer primary key, text text not null, "by" text not null, at text not null);

  create table documents (
    seq integer primary key autoincrement, id text not null unique, folded_name text not null unique,
    name text not null, characters integer not null, passages integer not null, "by" text not null, at text not null
  );

  create table passages (seq integer primary key, document_id text not null, title text not null, text text not null);
  create index passages_by_document on passages (document_id);
  create virtual table passage_words using fts5 (
    title, text, content = passages, content_rowid = seq, tokenize = 'porter unicode61 remove_diacritics 2'
  );
  create trigger passage_words_insert after insert on passages begin
    insert into passage_words (rowid, title, text) values (new.seq, new.title, new.text);
  end;
  create trigger passage_words_delete after delete on passages begin
    insert into passage_words (passage_words, rowid, title, text) values ('delete', old.seq, old.title, old.text);
  end;
  `,
  `
  create table versions (
    seq integer primary key autoincrement, id text not null unique, document_id text not null, name text not null,
    characters integer not null, passages integer not null, "by" text not null, at text not null, replaced_at text not null
  );
  create table version_passages (seq integer primary key, version_id text not null, text text not null);
  create index version_passages_by_version on version_passages (version_id);
  `,
];
