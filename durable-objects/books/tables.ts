// The columns of the books' tables. `schema.ts` makes them, with their indexes and triggers, and a test holds the two together.

import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Basis } from "../../src/shared/books/accounts/links.ts";
import type { AccountKind } from "../../src/shared/books/contracts/accounts.ts";
import type { Referenced } from "../../src/shared/books/contracts/exchange.ts";
import type {
  CategoryBy,
  ExpenseRole,
  ExpenseStatus,
  IncomeMark,
  PartKind,
  ReferenceField,
  TextField,
} from "../../src/shared/books/contracts/expenses.ts";
import type { FundKind, PaperStatus } from "../../src/shared/books/contracts/income.ts";
import type { StatementPosting } from "../../src/shared/books/contracts/postings.ts";
import type { ReviewNote } from "../../src/shared/books/contracts/review-notes.ts";
import type { Snapshot } from "../../src/shared/books/contracts/warehouse.ts";
import type { ContextRule } from "../../src/shared/core/context-rule.ts";
import type { DateOrder } from "../../src/shared/core/time.ts";
import type { FunctionalClass } from "../../src/shared/finance/contracts/directory.ts";
import type { Guess } from "../../src/shared/finance/contracts/guess.ts";
import type { Gift, IncomePaperKind, RevenueLine } from "../../src/shared/finance/contracts/income.ts";
import type { LessonKind } from "../../src/shared/finance/contracts/lessons.ts";
import type { ReceiptMarks } from "../../src/shared/finance/contracts/marks.ts";
import type { Flow, LayoutAnswer, Statement } from "../../src/shared/finance/contracts/statement.ts";
import type { ClaimKind, Decisions, Side } from "../../src/shared/finance/matching/claims.ts";
import type { Split } from "../../src/shared/loop/contracts/case.ts";
import type { Revision } from "../../src/shared/loop/contracts/wrapper.ts";
import type { Evidence } from "./evidence.ts";

/** The books are the rows where `merged_into` is null and `voided` is 0. */
export const expenses = sqliteTable("expenses", {
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  /** An expense that has lost all its evidence, and has become no other, is merged into itself. */
  merged_into: text(),
  date: text().notNull(),
  amount_cents: integer().notNull(),
  currency: text().notNull(),
  description: text().notNull(),
  vendor: text(),
  vendor_key: text(),
  category: text(),
  status: text().$type<ExpenseStatus>().notNull(),
  role: text().$type<ExpenseRole>().notNull(),
  receipt_url: text(),
  document_url: text(),
  scanned_statement_url: text(),
  moms_ledger: text(),
  voided: integer().$type<0 | 1>().notNull().default(0),
  owed_cents: integer().notNull().default(0),
  /** Paid in cash or with a gift card. Unless a person re-priced it, the amount is this, what is owed and its parts. */
  unbanked_cents: integer().notNull().default(0),
  category_by: text().$type<CategoryBy>(),
  lesson_id: text(),
  /** A `GuessReason` as JSON. It stays text, so that two rows compare column by column. */
  guess_reason: text(),
  fund: text(),
});

/**
 * The parts of each row that is split or allocated. Any other row is one part, of its own flow.
 * Money spent is positive here, as in the evidence.
 */
export const parts = sqliteTable(
  "parts",
  {
    unit_id: text().notNull(),
    position: integer().notNull(),
    kind: text().$type<PartKind>().notNull(),
    amount_cents: integer().notNull(),
    expense_id: text(),
    /** The unit of the purchase that it pays, or at which it was taken as cash back. */
    bill_id: text(),
    /** 1 where the expense is what its payments come to, and not the purchase's own total. */
    final: integer().$type<0 | 1>().notNull(),
  },
  ({ unit_id, position }) => [primaryKey({ columns: [unit_id, position] })],
);

export type Vouchable = "date" | "amount_cents" | "currency" | "vendor_key" | "category" | TextField;

type Decided = Decisions &
  Partial<Record<TextField, string>> & {
    /** It is from before the present rules, and matching leaves it as it is. True once a person has been asked. */
    kept?: true | "untried";
    /** What a person said of a row's income: of all of it in one entry with no amount, or of each part. Money in is positive. */
    income?: (IncomeMark & { amount_cents?: number })[];
    /** The documents that she said support this deposit. */
    papers?: string[];
  };

/** How evidence came by its payee and its category. */
export interface Filing {
  /** The payee, where it is none of the vendors that matching knows. */
  key?: string;
  name?: string;
  /** It is kept under a lesson too, for the day that the lesson is forgotten. */
  guess: Guess & {
    /** The guess whose place a rule took afterwards. */
    displaced?: Guess;
  };
  lesson?: string;
  /** Of an expense's evidence, the weightiest gives the category. A guess has none. */
  weight?: number;
}

/** What one document says about one movement of money. `Claim` describes the columns that matching reads. */
export const evidence = sqliteTable("evidence", {
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  /** Null for an entry, which a person typed or imported. */
  document_id: text(),
  kind: text().$type<ClaimKind>().notNull(),
  unit_id: text().notNull(),
  /** Null for a deposit, a transfer, and a ledger entry that waits. */
  expense_id: text(),
  /** The expense that began with this evidence. It has that id again whenever it stands alone. */
  home_id: text(),
  /** What exact matching made it part of; null until it is placed. */
  match_id: text(),
  /** `exact`: there is nothing to allocate. `payee`: it is allocated, by its payee or by a person. */
  settled: text().$type<"exact" | "payee">(),
  /** The order of linking within the expense. */
  position: integer().notNull(),
  date: text().notNull(),
  posted_date: text(),
  amount_cents: integer().notNull(),
  currency: text().notNull(),
  vendor: text(),
  vendor_key: text(),
  category: text(),
  description: text(),
  line: integer(),
  /** The field that a reference fills. */
  field: text().$type<ReferenceField>(),
  account: text(),
  bank_id: text(),
  check_number: text(),
  worded_flow: text().$type<Flow>(),
  /** What a row is in the books. */
  flow: text().$type<Flow>(),
  marks: text({ mode: "json" }).$type<ReceiptMarks>().notNull(),
  /** The fields that a person set, each with a number that is greater the later it was set. */
  vouched: text({ mode: "json" }).$type<Partial<Record<Vouchable, number>>>().notNull(),
  decided: text({ mode: "json" }).$type<Decided>().notNull(),
  /** Null for what an earlier release posted, until a lesson reaches it. */
  filing: text({ mode: "json" }).$type<Filing>(),
  // These three are worked out at each write, for the indexes alone.
  side: text().$type<Side>().notNull(),
  payee: text(),
  may_repay: integer({ mode: "boolean" }).notNull().default(false),
});

export const reviewNotes = sqliteTable("review_notes", {
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  kind: text().$type<ReviewNote["kind"]>().notNull(),
  status: text().$type<ReviewNote["status"]>().notNull(),
  detail: text().notNull(),
  document_id: text(),
  other_document_id: text(),
  created_at: text().notNull(),
  /** The same for the same cause. */
  key: text().notNull(),
  /** The ids of the evidence on either side of a doubt, as JSON. */
  subjects: text().notNull(),
  candidates: text().notNull(),
});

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
    /** They show the same payment, so a person is asked if they end in two accounts. */
    in_doubt: integer({ mode: "boolean" }).notNull().default(false),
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

/** It has exactly one row. */
export const settings = sqliteTable("settings", {
  id: integer().primaryKey(),
  date_order: text().$type<DateOrder>(),
  currency: text().notNull(),
});

/** The wrapper that the books follow. It has no row until they have asked for one, and then exactly one. */
export const wrapper = sqliteTable("_wrapper", {
  id: integer().primaryKey(),
  revision_id: text().notNull(),
  versions: text({ mode: "json" }).$type<Revision["versions"]>().notNull(),
  rules: text({ mode: "json" }).$type<ContextRule[]>().notNull(),
});

/** Each payee that a model was asked about. It has no journal, so that no undo has the model asked again. */
export const modelGuesses = sqliteTable("_model_guesses", {
  /** The payee's key. */
  id: text().primaryKey(),
  category: text(),
  model: text().notNull(),
});

/** The cases that edits have made, so that each is kept up to date. An undo works them out again, and so needs no journal. */
export const cases = sqliteTable("_cases", { id: text().primaryKey() });

/** Each category that was removed into another. */
export const categorySuccessors = sqliteTable("category_successors", {
  key: text().primaryKey(),
  successor: text().notNull(),
});

export const categories = sqliteTable("categories", {
  seq: integer().primaryKey(),
  key: text().notNull(),
  name: text().notNull(),
  parent: text(),
  /** Null for a group. */
  functional_class: text().$type<FunctionalClass>(),
});

/** A later lesson about a subject overrules an earlier one, which stays, since the train directory may still need it. */
export const lessons = sqliteTable("lessons", {
  seq: integer().primaryKey(),
  kind: text().$type<LessonKind>().notNull(),
  subject: text().notNull(),
  /** Empty for a lesson about rows. */
  vendor_key: text().notNull(),
  value: text().notNull(),
  teacher: text().$type<Split | "operator">().notNull(),
  /** The document or the row on which it was taught. */
  document_id: text(),
  scope: text({ mode: "json" }).$type<object>().notNull().default({}),
  taught_by: text(),
  taught_at: text(),
});

/** The last decision that went against a settled lesson, unless one has agreed with it since. */
export const lessonExceptions = sqliteTable("lesson_exceptions", {
  lesson_id: text().primaryKey(),
  case_id: text().notNull(),
  value: text().notNull(),
  date: text().notNull(),
});

export const printedNames = sqliteTable("printed_names", {
  seq: integer().primaryKey(),
  printed: text().notNull(),
  indexed: integer({ mode: "boolean" }).notNull().default(false),
});

export const printedNameKeys = sqliteTable(
  "printed_name_keys",
  { key: text().notNull(), name_seq: integer().notNull() },
  ({ key, name_seq }) => [primaryKey({ columns: [key, name_seq] })],
);

export const lineItems = sqliteTable("line_items", {
  seq: integer().primaryKey(),
  id: text().notNull(),
  parent_id: text().notNull(),
  amount_cents: integer().notNull(),
  category: text(),
  description: text(),
  /** Null for its parent's. */
  fund: text(),
});

export const incomeCategories = sqliteTable("income_categories", {
  seq: integer().primaryKey(),
  key: text().notNull(),
  name: text().notNull(),
  line: text().$type<RevenueLine>().notNull(),
});

export const funds = sqliteTable("funds", {
  seq: integer().primaryKey(),
  key: text().notNull(),
  name: text().notNull(),
  kind: text().$type<FundKind>().notNull(),
  restricted: integer({ mode: "boolean" }).notNull(),
  opening_cents: integer().notNull(),
});

/** All the income in the books, each cent once. Money in is positive, and a bounced deposit is negative. */
export const income = sqliteTable("income", {
  id: text().primaryKey(),
  unit_id: text().notNull(),
  position: integer().notNull(),
  /** The row's evidence, which has its account, its text and its statement. */
  row_id: text().notNull(),
  date: text().notNull(),
  amount_cents: integer().notNull(),
  currency: text().notNull(),
  category: text(),
  category_by: text().$type<CategoryBy>(),
  lesson_id: text(),
  giver: text(),
  /** The same for each spelling of the name. */
  giver_key: text(),
  fund: text(),
  /** The subject of a lesson that would hold for it, and the name or the wording behind that. */
  payer: text(),
  payer_name: text(),
});

export const incomePapers = sqliteTable("income_papers", {
  document_id: text().primaryKey(),
  kind: text().$type<IncomePaperKind>().notNull(),
  dates: text({ mode: "json" }).$type<string[]>().notNull(),
  currency: text().notNull(),
  total_cents: integer().notNull(),
  net_cents: integer(),
  /** Their funds are keys. */
  gifts: text({ mode: "json" }).$type<Gift[]>().notNull(),
  /** A person said that it supports none of the deposits. */
  detached: integer({ mode: "boolean" }).notNull(),
  /** The one deposit that fits it, even while another paper claims that too. */
  unit_id: text(),
  status: text().$type<PaperStatus>().notNull(),
});

/** A category here is one of income or of expense. */
export const budgets = sqliteTable(
  "budgets",
  {
    month: text().notNull(),
    category: text().notNull(),
    currency: text().notNull(),
    amount_cents: integer().notNull(),
  },
  ({ month, category, currency }) => [primaryKey({ columns: [month, category, currency] })],
);

/** From the month `since`, which is empty for all. The shares are in hundredths of a percent. Null is what is usual. */
export const allocations = sqliteTable(
  "allocations",
  { category: text().notNull(), since: text().notNull(), line: text(), program: integer(), management: integer() },
  ({ category, since }) => [primaryKey({ columns: [category, since] })],
);

export const closedMonths = sqliteTable("closed_months", {
  month: text().primaryKey(),
  at: text().notNull(),
  actor: text().notNull(),
  reason: text(),
});

/** Evidence of a withdrawn document on which a person had set something. */
export const setAside = sqliteTable("set_aside", {
  seq: integer().primaryKey(),
  document_id: text().notNull(),
  evidence: text({ mode: "json" }).$type<Evidence>().notNull(),
  /** Its expense was. */
  voided: integer({ mode: "boolean" }).notNull(),
});

export const postedActions = sqliteTable("_posted_actions", {
  id: text().primaryKey(),
  /** Null when the action was reversed before it was posted. */
  expense_id: text(),
  /** Null when the books were not changed. */
  change_id: text(),
  was: text(),
  category: text(),
  reversed: integer({ mode: "boolean" }).notNull().default(false),
  /** The change that reversed it. */
  reversal_id: text(),
});

export const layouts = sqliteTable("layouts", {
  layout: text().primaryKey(),
  answer: text({ mode: "json" }).$type<LayoutAnswer>().notNull(),
});

export const evidenceClues = sqliteTable(
  "evidence_clues",
  { amount_cents: integer().notNull(), clue: text().notNull(), date: text().notNull(), evidence_id: text().notNull() },
  ({ amount_cents, clue, date, evidence_id }) => [primaryKey({ columns: [amount_cents, clue, date, evidence_id] })],
);

export const corrections = sqliteTable("corrections", {
  document_id: text().primaryKey(),
  split: text().$type<Split>(),
  latest: text().notNull(),
});

export const dateWitnesses = sqliteTable("_date_witnesses", {
  seq: integer().primaryKey(),
  document_id: text().notNull(),
  source: text(),
  currency: text().notNull(),
  shown: text().$type<DateOrder>().notNull(),
  answered: integer({ mode: "boolean" }).notNull(),
});

export const readings = sqliteTable("_readings", {
  document_id: text().primaryKey(),
  source: text(),
  currency: text().notNull(),
  assumed: text().$type<DateOrder | "open">(),
  layout: text(),
  remembered: text({ mode: "json" }).$type<LayoutAnswer>().notNull(),
  taught: text({ mode: "json" }).$type<LayoutAnswer>(),
  at: text().notNull(),
});

export const keyedReplies = sqliteTable("_keyed_replies", {
  key: text().primaryKey(),
  request: text().notNull(),
  reply: text({ mode: "json" }).notNull(),
});

/** What a row of an imported table said when it was last imported, whatever its expense has since become. */
export const importedRows = sqliteTable("imported_rows", {
  entry_id: text().primaryKey(),
  row_key: text().notNull(),
  table_id: text().notNull(),
  line: integer().notNull(),
  id: text(),
  date: text().notNull(),
  amount_cents: integer().notNull(),
  currency: text().notNull(),
  vendor: text(),
  description: text(),
});

export const changes = sqliteTable("changes", {
  seq: integer().primaryKey(),
  id: text().notNull(),
  at: text().notNull(),
  actor: text().notNull(),
  action: text().notNull(),
  summary: text().notNull(),
  undoes: text(),
  undone_by: text(),
});

export const history = sqliteTable("history", {
  seq: integer().primaryKey(),
  change_id: text().notNull(),
  at: text().notNull(),
  actor: text().notNull(),
  action: text().notNull(),
  subject_table: text().notNull(),
  subject_id: text().notNull(),
  before: text({ mode: "json" }).$type<object>(),
  after: text({ mode: "json" }).$type<object>(),
});

/** Its JSON stays text, because undo compares it with what SQLite makes of a row. */
export const journal = sqliteTable("journal", {
  seq: integer().primaryKey(),
  change_id: text().notNull(),
  subject_table: text().notNull(),
  key: text().notNull(),
  before: text(),
  after: text(),
});

/** It has a row only while a person's change is being made. */
export const journaling = sqliteTable("journaling", { change_id: text().notNull() });

/** A person's decision: a change to the books, or an answer about a document. */
export const touches = sqliteTable("_touches", {
  id: text().primaryKey(),
  change_seq: integer(),
  document_id: text(),
  /** The document was posted already. */
  corrects: integer({ mode: "boolean" }).notNull().default(false),
  /** Of the first transaction that it was about, or else of the latest in the books. */
  date: text(),
});

/** The expenses, and the units of rows, that a touch put right. */
export const corrected = sqliteTable(
  "_corrected",
  { touch_id: text().notNull(), subject_id: text().notNull() },
  ({ touch_id, subject_id }) => [primaryKey({ columns: [touch_id, subject_id] })],
);

export const snapshots = sqliteTable("_snapshots", {
  id: text().primaryKey(),
  current: integer({ mode: "boolean" }).notNull(),
  snapshot: text({ mode: "json" }).$type<Snapshot>().notNull(),
});

export const referenceAudits = sqliteTable("_reference_audits", {
  seq: integer().primaryKey(),
  started_at: text().notNull(),
  finished_at: text(),
  /** The last document that was checked. */
  after: text().notNull().default(""),
  documents_checked: integer().notNull().default(0),
});

export const referenceFindings = sqliteTable("_reference_findings", {
  audit: integer().notNull(),
  kind: text({ enum: ["dead", "shared"] }).notNull(),
  finding: text({ mode: "json" }).$type<Referenced>().notNull(),
});

export const reviewNoteExpenses = sqliteTable(
  "review_note_expenses",
  { note_id: text().notNull(), expense_id: text().notNull() },
  (link) => [primaryKey({ columns: [link.note_id, link.expense_id] })],
);
