import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Verdict } from "../../core/verdict.ts";
import type { DocumentKind } from "../../finance/contracts/kinds.ts";
import type { ReceiptFields } from "../../finance/contracts/receipt.ts";
import type { StatementAnswer, StatementQuestion } from "../../finance/contracts/statement.ts";
import type { DocumentStatus, Lane, ReasonCode } from "../contracts/documents.ts";

export const documents = sqliteTable(
  "documents",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    entity: text().notNull(),
    name: text().notNull(),
    sha256: text().notNull(),
    size: integer().notNull(),
    media_type: text(),
    kind: text().$type<DocumentKind>(),
    account: text(),
    status: text().$type<DocumentStatus>().notNull(),
    reason: text(),
    reason_code: text().$type<ReasonCode>(),
    duplicate_of: text(),
    run_id: text(),
    verdict: text().$type<Verdict>(),
    failure_type: text(),
    fields: text({ mode: "json" }).$type<ReceiptFields>(),
    question: text().$type<StatementQuestion>(),
    answer: text({ mode: "json" }).$type<StatementAnswer>(),
    replaced_by: text({ mode: "json" }).$type<string[]>().notNull().default([]),
    reclassified: integer({ mode: "boolean" }).notNull().default(false),
    corrected: integer({ mode: "boolean" }).notNull().default(false),
    /** The learned rules without which it would not have been posted as it was. */
    rests_on: text({ mode: "json" }).$type<string[]>(),
    received_at: text().notNull(),
    lane: text().$type<Lane>().notNull().default("intake"),
    lease: text(),
    attempts: integer().notNull().default(0),
    /** Set exactly while work is owed: when the sweep should queue the document again. */
    next_attempt_at: integer(),
    /** It waits for configuration, so it does not count as pending. */
    parked: integer({ mode: "boolean" }).notNull().default(false),
  },
  (table) => [
    index("documents_by_status").on(table.entity, table.status),
    index("documents_by_rule").on(table.entity).where(sql`rests_on is not null`),
    index("documents_owed").on(table.next_attempt_at).where(sql`next_attempt_at is not null`),
  ],
);

/** The text of documents that are only filed, in lower case. A plain table, since one with FTS5 blocks D1's export. */
export const filedTexts = sqliteTable("filed_texts", { id: text().primaryKey(), text: text().notNull() });
