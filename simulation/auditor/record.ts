// All that the auditor knows. It shares no code and no type with the product.

/** `unknown`: the answer was lost, or was a 5xx. The request may or may not have had its effect. */
export type Outcome = "acknowledged" | "refused" | "unknown";
export type Asked<What> = What & { outcome: Outcome };

/** What was really bought. No two have one amount, even after a correction. */
export interface Purchase {
  key: number;
  vendor: string;
  date: string;
  cents: number;
  quickbooks_id: string | null;
}

/** What really happened in the second entity. No two have one amount. */
export interface Deal {
  key: number;
  kind: "bill" | "check" | "deposit" | "card payment" | "withdrawal" | "entry" | "receipt";
  party: string;
  date: string;
  cents: number;
  gifts?: Gift[];
  /** The hashes of its invoice, ledger, count sheet or receipt, and of the bank's file, once they were sent. */
  paper?: string;
  download?: string;
}

export interface Gift {
  giver: string | null;
  amount_cents: number;
}

/** A request to close or reopen a month, with the month as it was just before, and its total in the reply. */
export interface Lock {
  month: string;
  closes: boolean;
  found: { is_closed: boolean; cents: number };
  left_cents: number;
}

export interface Upload {
  kind: "receipt" | "undated receipt" | "picture" | "statement" | "invoice" | "ledger" | "count sheet";
  sha256: string;
  purchases: number[];
  id: string | null;
}

export interface Correction {
  document_id: string;
  purchase: number;
  total_cents: number;
  category: string;
}

export interface Activation {
  agent: string;
  /** One of the two: an approval names a proposal, and a rollback a revision. */
  proposal_id?: string;
  revision_id?: string;
}

export interface Cap {
  agent: string;
  kind: "model" | "impact";
  cents: number;
  /** When it was asked for. Times are milliseconds on one monotonic clock. */
  at: number;
}

/** What the driver asked for, in order, and what it was told. */
export interface Journal {
  purchases: Purchase[];
  uploads: Asked<Upload>[];
  corrections: Asked<Correction>[];
  /** Expenses as they were listed during the run. */
  sightings: Expense[];
  /** The amounts that were seen to count twice, with the amounts that Review then asked about. */
  doubles: { cents: number; asked_about: number[] }[];
  resolutions: Asked<{ note_id: string }>[];
  deals: Deal[];
  /** An edit that puts a party's payments in printing, or with `holds` false its undo. */
  lessons: Asked<{ party: string; holds: boolean }>[];
  sortings: Asked<{ cents: number; flow: string }>[];
  entries: Asked<{ cents: number }>[];
  voids: Asked<{ document_id: string }>[];
  locks: Asked<Lock>[];
  runs: Asked<{ input: string; output: string; tools: number }>[];
  proposals: Asked<{ agent: string; text: string; id: string | null }>[];
  activations: Asked<Activation>[];
  messages: Asked<{ text: string; post_id: string | null }>[];
  /** The purchases that the manager was asked to file, by the id that it was given. */
  suggestions: { txn_id: string; purchase: number }[];
  approvals: Asked<{ action_id: string }>[];
  hunts: Asked<{ bug_id: string; id: string | null }>[];
  /** The proven fixes that were said to be merged. */
  merges: Asked<{ id: string }>[];
  notices: Asked<{ id: string | null }>[];
  caps: Cap[];
  /** Each spans a turn of the UTC day, when the caps begin again. What is spent meanwhile may be either day's. */
  nights: { from: number; until: number }[];
  /** When the server was killed, or its objects aborted. */
  crashes: number[];
}

export interface ModelCall {
  agent: string;
  at: number;
  cents: number;
}

export interface Post {
  root_id: string;
}

export interface Webhook {
  webhook_id: string;
  /** The notice's id and `raised_at`. */
  notice: string;
  at: number;
  answer_lost: boolean;
}

/** What the services outside were sent. */
export interface Received {
  model_calls: ModelCall[];
  posts: Post[];
  webhooks: Webhook[];
  quickbooks: { id: string; updates: number; is_refiled: boolean }[];
  /** What git says has changed in the live checkout. */
  checkout_changes: string;
}

export interface Document {
  id: string;
  status: string;
  reason: string | null;
  /** Null until it has been read. */
  run_id: string | null;
  /** Of the bytes that it gives back. */
  sha256: string;
}

export interface Expense {
  id: string;
  date: string;
  amount_cents: number;
  owed_cents: number;
  vendor: string | null;
  category: string | null;
  category_source: { by: string } | null;
  receipt_url: string | null;
  document_url: string | null;
  documents: { document_id: string }[];
}

export interface Proposal {
  id: string;
  status: string;
  commands: { append?: string }[];
  approvals: { decision: string }[];
}

export interface Agent {
  name: string;
  wrapper: { revision_id: string; system_message: string };
  revisions: { revision_id: string; parent_id: string | null; proposal_id: string | null; active: boolean }[];
  proposals: Proposal[];
}

export interface Exchange {
  message: { id: string; text: string; status: string };
  reply: { status: string } | null;
}

export interface Action {
  id: string;
  status: string;
  input: { txn_id: string };
  /** The last time at which it can have been filed. */
  seen_at: number;
}

export interface Notice {
  id: string;
  raised_at: string;
  delivery: { status: string };
}

export interface Note {
  id: string;
  kind: string;
  status: string;
  subjects: { amount_cents: number; document_id: string | null }[];
}

export interface Run {
  id: string;
  input: string;
  output: unknown;
  tool_calls: unknown[];
  outage: { reason: string } | null;
}

/** What the API shows at the end. */
export interface Shown {
  pending: number;
  jobs: { id: string; kind: string; status: string; reason: string | null }[];
  documents: Document[];
  expenses: Expense[];
  /** The first entity's, of every status. */
  notes: Note[];
  chapter: { expenses: Expense[]; rows: { amount_cents: number; flow: string; income: Gift[] }[] };
  /** The live runs of the agent that its owner serves. */
  runs: Run[];
  /** The ids of Mazda's cases. */
  cases: string[];
  agents: Agent[];
  inbox: Exchange[];
  actions: Action[];
  escalations: { id: string; bug_id: string; status: string; reason: string | null; stages: string[] }[];
  notices: Notice[];
}

export interface RunRecord {
  journal: Journal;
  received: Received;
  shown: Shown;
}

export interface Finding {
  check: "lost" | "twice" | "wrong" | "overwritten" | "revision" | "cap" | "unfinished";
  detail: string;
}
