import type { Command } from "commander";
import { actions } from "./actions.ts";
import { addAgent, agents, configure } from "./agents.ts";
import { approve } from "./approve.ts";
import { ask, controls } from "./ask.ts";
import { audit } from "./audit.ts";
import { categories } from "./categories.ts";
import { addCategory, categoryTree, editCategory, removeCategory } from "./category-tree.ts";
import { correct } from "./correct.ts";
import { demo } from "./demo.ts";
import { deploy } from "./deploy.ts";
import { documents } from "./documents.ts";
import { addExpense, categorise, editExpense, itemise, unitemise, unvoid, voidCommand } from "./edit-expenses.ts";
import { entities } from "./entities.ts";
import { escalate, escalations } from "./escalations.ts";
import { evaluate } from "./eval.ts";
import { executor } from "./executor.ts";
import { expenses } from "./expenses.ts";
import { exportBooks } from "./export.ts";
import { fleet } from "./fleet.ts";
import { history, undo } from "./history.ts";
import { hunt } from "./hunt.ts";
import { importTable } from "./import.ts";
import { importCases } from "./import-cases.ts";
import { improve } from "./improve.ts";
import { ingest } from "./ingest.ts";
import { library, rules } from "./library.ts";
import { markPaid, markRow, match, resolve, settle, unmatch } from "./matches.ts";
import { mcp } from "./mcp.ts";
import { close, months, reopen } from "./months.ts";
import { jobs, notices } from "./notices.ts";
import { proposals } from "./proposals.ts";
import { propose } from "./propose.ts";
import { quickbooks } from "./quickbooks.ts";
import { answer, join, reclassify, retry, split } from "./refile.ts";
import { reject } from "./reject.ts";
import { repair } from "./repair.ts";
import { report } from "./report.ts";
import { review } from "./review.ts";
import { revisions } from "./revisions.ts";
import { rollback } from "./rollback.ts";
import { correctRun, run, runs } from "./runs.ts";
import { serve } from "./serve.ts";
import { settings } from "./settings.ts";
import { snapshot } from "./snapshot.ts";
import { spend } from "./spend.ts";
import { team } from "./team.ts";
import { addToken, revokeToken, signIn, tokens } from "./tokens.ts";
import { trainer } from "./trainer.ts";
import { addVendor, editVendor, mergeVendors, vendors } from "./vendors.ts";
import { verify } from "./verify.ts";
import { posted, regression } from "./watching.ts";
import { wrapper } from "./wrapper.ts";

/** By their headings in --help. All are loaded for every run, so each imports what is heavy inside its action. */
export const COMMANDS: Record<string, Command[]> = {
  Running: [serve, demo, deploy, executor, mcp, spend],
  Documents: [ingest, verify, documents, review, correct, answer, retry, reclassify, split, join],
  Books: [expenses, categories, settings],
  Editing: [addExpense, editExpense, categorise, itemise, unitemise, voidCommand, unvoid, history, undo],
  Matching: [resolve, match, unmatch, settle, markPaid, markRow],
  Organising: [
    vendors,
    addVendor,
    editVendor,
    mergeVendors,
    categoryTree,
    addCategory,
    editCategory,
    removeCategory,
    entities,
  ],
  Access: [signIn, tokens, addToken, revokeToken],
  Closing: [months, close, reopen],
  "What the manager reads": [snapshot, rules, library],
  "In and out": [importTable, exportBooks, report, audit, repair, quickbooks],
  Agents: [agents, addAgent, configure, importCases, run, runs, correctRun, wrapper, propose],
  "The manager": [ask, controls, actions],
  Improving: [improve, proposals, approve, reject, revisions, rollback, evaluate],
  "The fleet": [fleet, team, hunt],
  Escalating: [escalate, escalations],
  Watching: [notices, trainer, jobs, regression, posted],
};
