import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Purpose } from "../../src/shared/loop/contracts/model.ts";
import type { ProposalStatus } from "../../src/shared/loop/contracts/proposal.ts";
import type { ModelCall } from "../../src/shared/loop/contracts/spend.ts";
import type { PartVersions, Wrapper } from "../../src/shared/loop/contracts/wrapper.ts";

/** A released step is never edited: add another. */
export const STEPS = [
  `create table revisions (
  seq integer primary key, id text not null unique, parent_id text, proposal_id text, wrapper text not null,
  versions text not null, unproven integer not null, created_by text not null, created_at text not null)`,
  `create table proposals (
  id text primary key, agent text not null, baseline_id text not null, status text not null, wrapper text not null,
  try_spent integer not null default 0)`,
  `
  create table spending (
    day text not null, purpose text not null, calls integer not null, microdollars integer not null,
    primary key (day, purpose)) without rowid;
  create table reservations (
    id text primary key, agent text not null, purpose text not null, subject text not null, model text not null,
    at text not null, microdollars integer not null) without rowid;
  create table unsent_calls (seq integer primary key autoincrement, call text not null)`,
  `
  create table charged (id text primary key, at text not null) without rowid;
  create index charged_by_time on charged (at)`,
  `
  create table impacts (id text primary key, day text not null, cents integer not null) without rowid;
  create index impacts_by_day on impacts (day)`,
  "alter table proposals add column try_number integer",
];

export interface Store {
  db: DrizzleSqliteDODatabase;
  kv: DurableObjectStorage["kv"];
}

/** A revision never changes once it is written, so each is the snapshot that its children roll back to. */
export const revisions = sqliteTable("revisions", {
  seq: integer().primaryKey(),
  id: text().notNull(),
  parent_id: text(),
  proposal_id: text(),
  wrapper: text({ mode: "json" }).$type<Wrapper>().notNull(),
  versions: text({ mode: "json" }).$type<PartVersions>().notNull(),
  unproven: integer({ mode: "boolean" }).notNull(),
  created_by: text().notNull(),
  created_at: text().notNull(),
});

/** As much of a proposal as a decision rests on. The evidence store has the rest, and only a copy of the status. */
export const proposals = sqliteTable("proposals", {
  id: text().primaryKey(),
  agent: text().notNull(),
  baseline_id: text().notNull(),
  status: text().$type<ProposalStatus>().notNull(),
  wrapper: text({ mode: "json" }).$type<Wrapper>().notNull(),
  try_spent: integer({ mode: "boolean" }).notNull(),
  /** Its try's place in the agent's series. Null again once it is proven, which gives its share back. */
  try_number: integer(),
});

export const spending = sqliteTable("spending", {
  day: text().notNull(),
  purpose: text().$type<Purpose>().notNull(),
  calls: integer().notNull(),
  microdollars: integer().notNull(),
});

export const reservations = sqliteTable("reservations", {
  id: text().primaryKey(),
  agent: text().notNull(),
  purpose: text().$type<Purpose>().notNull(),
  subject: text().notNull(),
  model: text().notNull(),
  at: text().notNull(),
  microdollars: integer().notNull(),
});

export const unsentCalls = sqliteTable("unsent_calls", {
  seq: integer().primaryKey(),
  call: text({ mode: "json" }).$type<ModelCall>().notNull(),
});

export const charged = sqliteTable("charged", { id: text().primaryKey(), at: text().notNull() });

export const impacts = sqliteTable("impacts", {
  id: text().primaryKey(),
  day: text().notNull(),
  cents: integer().notNull(),
});
