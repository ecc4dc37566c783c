import { sql } from "drizzle-orm";
import { index, integer, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Categorisation, InBooks } from "../../books/contracts/actions.ts";
import type { InQuickBooks } from "../../quickbooks/contracts/quickbooks.ts";
import type { ActionStatus, Basis } from "./contracts/actions.ts";
import type { BotState } from "./contracts/channels.ts";
import type { Letter, Origin, Reply } from "./contracts/mailbox.ts";

export const letters = sqliteTable(
  "letters",
  {
    seq: integer().primaryKey(),
    agent: text().notNull(),
    id: text().notNull(),
    from: text().notNull(),
    text: text().notNull(),
    thread: text().notNull(),
    entity: text(),
    origin: text({ mode: "json" }).$type<Origin>().notNull(),
    received_at: text().notNull(),
    status: text().$type<Letter["status"]>().notNull(),
    reason: text(),
    reply: text({ mode: "json" }).$type<Reply>(),
  },
  (table) => [
    uniqueIndex("letters_by_id").on(table.agent, table.id),
    index("letters_by_agent").on(table.agent),
    index("letters_by_thread").on(table.agent, table.thread),
    index("letters_by_status").on(table.status),
  ],
);

export const bots = sqliteTable("bots", {
  agent: text().primaryKey(),
  state: text({ mode: "json" }).$type<BotState>().notNull(),
});

export const actions = sqliteTable(
  "actions",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    tool: text().notNull(),
    input: text({ mode: "json" }).$type<Record<string, unknown>>().notNull(),
    status: text().$type<ActionStatus>().notNull(),
    summary: text().notNull(),
    impact_cents: integer().notNull(),
    message_id: text(),
    prepared_by: text().notNull(),
    created_at: text().notNull(),
    decided_by: text(),
    decided_at: text(),
    reason: text(),
    reversed_by: text(),
    reversed_at: text(),
    fingerprint: text().notNull(),
    posting: text({ mode: "json" }).$type<Categorisation>(),
    basis: text({ mode: "json" }).$type<Basis[]>().notNull().default([]),
    sent: integer({ mode: "boolean" }).notNull(),
    owed: integer({ mode: "boolean" }).notNull(),
    blocked: integer({ mode: "boolean" }).notNull(),
    // Null in a row from before these were kept, until the sweep has asked the books and QuickBooks.
    books: text().$type<InBooks>(),
    quickbooks: text().$type<InQuickBooks>(),
  },
  (table) => [
    index("actions_by_status").on(table.status),
    index("actions_by_fingerprint").on(table.fingerprint),
    index("actions_owed").on(table.owed),
  ],
);

export const blanketRules = sqliteTable(
  "blanket_rules",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    name: text().notNull(),
    agent: text().notNull(),
    entity: text().notNull(),
    vendor: text(),
    category: text(),
    max_amount_cents: integer().notNull(),
    min_confidence: real().notNull(),
    recategorise: integer({ mode: "boolean" }).notNull(),
    created_by: text().notNull(),
    created_at: text().notNull(),
    revoked_at: text(),
  },
  (table) => [uniqueIndex("blanket_rules_by_name").on(table.name).where(sql`revoked_at is null`)],
);
