import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Command } from "../contracts/command.ts";
import type { Approval, Experiment, GateResult, Pair, ProposalStatus, SideRun } from "../contracts/proposal.ts";

/** A copy of what the Agent object decided; no decision reads its status from here. */
export const proposals = sqliteTable(
  "proposals",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    agent: text().notNull(),
    status: text().$type<ProposalStatus>().notNull(),
    status_reason: text(),
    reason: text().notNull(),
    commands: text({ mode: "json" }).$type<Command[]>().notNull(),
    inverse: text({ mode: "json" }).$type<Command[]>().notNull(),
    baseline_id: text().notNull(),
    revision_id: text(),
    unproven: integer({ mode: "boolean" }).notNull(),
    created_by: text().notNull(),
    created_at: text().notNull(),
  },
  (table) => [index("proposals_by_agent").on(table.agent)],
);

export const experiments = sqliteTable("experiments", {
  proposal_id: text().primaryKey(),
  summary: text({ mode: "json" }).$type<Experiment>().notNull(),
  gates: text({ mode: "json" }).$type<GateResult[]>().notNull(),
});

export const pairs = sqliteTable(
  "pairs",
  {
    seq: integer().primaryKey(),
    proposal_id: text().notNull(),
    /** A case and the document that it came from may share an id. */
    replay: integer({ mode: "boolean" }).notNull(),
    subject: text().notNull(),
    version: integer().notNull(),
    pair: text({ mode: "json" }).$type<Pair>().notNull(),
  },
  (table) => [uniqueIndex("pairs_by_subject").on(table.proposal_id, table.replay, table.subject)],
);

export const keptRuns = sqliteTable(
  "kept_runs",
  {
    name: text().primaryKey(),
    at: integer().notNull(),
    run: text({ mode: "json" }).$type<SideRun>().notNull(),
  },
  (table) => [index("kept_runs_by_age").on(table.at)],
);

export const approvals = sqliteTable(
  "approvals",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    proposal_id: text().notNull(),
    decision: text().$type<Approval["decision"]>().notNull(),
    actor: text().notNull(),
    at: text().notNull(),
    reason: text(),
  },
  (table) => [index("approvals_by_proposal").on(table.proposal_id)],
);

/** Each agent's last study. */
export const studies = sqliteTable("studies", {
  agent: text().primaryKey(),
  at: text().notNull(),
  outcome: text().notNull(),
  proposal_ids: text({ mode: "json" }).$type<string[]>().notNull(),
});
