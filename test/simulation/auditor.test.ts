import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { audit } from "../../simulation/auditor/audit.ts";
import type { Json } from "../support/server.ts";

const outcome = "acknowledged";

const date = "2026-03-14";
const deal = (kind: string, cents: number, more = {}) => ({ kind, cents, date, party: `Party ${cents}`, ...more });
const spent = (amount_cents: number, documents: string[], more = {}) => ({
  ...{ amount_cents, date, owed_cents: 0, vendor: `Party ${amount_cents}` },
  documents: documents.map((sha256) => ({ document_id: `doc_${sha256}` })),
  ...more,
});
const gifts = () => [
  { giver: "Orla", amount_cents: 10 },
  { giver: "Pim", amount_cents: 20 },
];
const CHAPTER_FILES = ["bill", "10", "ledger", "20", "sheet", "30", "40", "50"];

/** One of everything, as a run with nothing wrong leaves it. */
const goodRecord = (): Json => ({
  journal: {
    purchases: [
      { key: 0, vendor: "Larkspur", date: "2026-03-14", cents: 1003, quickbooks_id: null },
      { key: 1, vendor: "Larkspur", date: "2026-03-15", cents: 1013, quickbooks_id: "101" },
    ],
    uploads: [
      ...["void", ...CHAPTER_FILES].map((sha256) => ({
        kind: "ledger",
        sha256,
        purchases: [],
        id: `doc_${sha256}`,
        outcome,
      })),
      { kind: "receipt", sha256: "a", purchases: [0], id: "doc_a", outcome },
      { kind: "statement", sha256: "b", purchases: [0, 1], id: "doc_b", outcome },
    ],
    corrections: [{ document_id: "doc_a", purchase: 0, total_cents: 1004, category: "postage", outcome }],
    sightings: [{ amount_cents: 1003, receipt_url: "doc_a", document_url: null }],
    doubles: [{ cents: 1013, asked_about: [1013] }],
    resolutions: [{ note_id: "note_1", outcome }],
    deals: [
      deal("bill", 10, { paper: "bill", download: "10" }),
      deal("check", 20, { paper: "ledger", download: "20" }),
      deal("deposit", 30, { paper: "sheet", download: "30", gifts: gifts() }),
      deal("card payment", 40, { download: "40" }),
      deal("withdrawal", 50, { download: "50" }),
      deal("entry", 60),
      deal("receipt", 70, { paper: "void" }),
    ],
    lessons: [{ party: "Party 40", holds: true, outcome }],
    sortings: [{ cents: 50, flow: "transfer", outcome }],
    entries: [{ cents: 60, outcome }],
    voids: [{ document_id: "doc_void", outcome }],
    locks: [
      { month: "2026-03", closes: true, found: { is_closed: false, cents: 120 }, left_cents: 130, outcome },
      { month: "2026-03", closes: false, found: { is_closed: true, cents: 130 }, left_cents: 130, outcome },
    ],
    runs: [{ input: "trace 1", output: "Done", tools: 1, outcome }],
    merges: [],
    nights: [],
    proposals: [{ agent: "sorter", text: "Mend red.", id: "prop_1", outcome }],
    activations: [{ agent: "sorter", proposal_id: "prop_1", outcome }],
    messages: [{ text: "Hello", post_id: "post_1", outcome }],
    suggestions: [{ txn_id: "exp_2", purchase: 1 }],
    approvals: [{ action_id: "act_1", outcome }],
    hunts: [{ bug_id: "bug", id: "esc_1", outcome }],
    notices: [{ id: "trial", outcome }],
    caps: [
      { agent: "sorter", kind: "model", cents: 1, at: 0 },
      { agent: "sorter", kind: "model", cents: 9, at: 50 },
      { agent: "manager", kind: "impact", cents: 1013, at: 0 },
    ],
    crashes: [],
  },
  received: {
    model_calls: [10, 60].map((at) => ({ agent: "sorter", at, cents: 1 })),
    posts: [{ root_id: "post_1" }],
    webhooks: [{ webhook_id: "msg_1", notice: "trial noon", at: 5_000, answer_lost: false }],
    quickbooks: [{ id: "101", updates: 1, is_refiled: true }],
    checkout_changes: "",
  },
  shown: {
    pending: 0,
    jobs: [{ id: "merge:esc_1", kind: "merge_check", status: "queued" }],
    documents: ["a", "b", "void", ...CHAPTER_FILES].map((sha256) => ({
      ...{ id: `doc_${sha256}`, run_id: "run", sha256 },
      status: sha256 === "void" ? "failed" : "posted",
    })),
    notes: [{ id: "note_1", kind: "same_account", status: "resolved", subjects: [{ amount_cents: 1003 }] }],
    chapter: {
      expenses: [
        spent(10, ["bill", "10"]),
        spent(20, ["ledger", "20"]),
        spent(40, ["40"], { category: "printing", category_source: { by: "lesson" } }),
        spent(60, []),
      ],
      rows: [
        ...[-10, -20, -40].map((amount_cents) => ({ amount_cents, flow: "purchase", income: [] })),
        { amount_cents: -50, flow: "transfer", income: [] },
        { amount_cents: 30, flow: "deposit", income: gifts() },
      ],
    },
    runs: [{ id: "run_1", input: "trace 1", output: "Done", tool_calls: [{}], outage: null }],
    expenses: [
      {
        ...{ id: "exp_1", date: "2026-03-14", amount_cents: 1004, category: "postage" },
        ...{ receipt_url: "doc_a", document_url: "doc_b" },
        documents: [{ document_id: "doc_a" }, { document_id: "doc_b" }],
      },
      {
        id: "exp_2",
        date: "2026-03-15",
        amount_cents: 1013,
        category: "printing",
        documents: [{ document_id: "doc_b" }],
      },
    ],
    cases: ["doc_a"],
    agents: [
      {
        name: "sorter",
        wrapper: { revision_id: "rev_2", system_message: "Sort. Mend red." },
        revisions: [
          { revision_id: "rev_1", parent_id: null, proposal_id: null, active: false },
          { revision_id: "rev_2", parent_id: "rev_1", proposal_id: "prop_1", active: true },
        ],
        proposals: [
          {
            id: "prop_1",
            status: "active",
            commands: [{ append: "Mend red." }],
            approvals: [{ decision: "approved" }],
          },
        ],
      },
    ],
    inbox: [{ message: { id: "m1", text: "Hello", status: "answered" }, reply: { status: "sent" } }],
    actions: [{ id: "act_1", status: "done", input: { txn_id: "exp_2" }, seen_at: 70 }],
    escalations: [{ id: "esc_1", bug_id: "bug", status: "proven", stages: ["triage", "patch"] }],
    notices: [{ id: "trial", raised_at: "noon", delivery: { status: "sent" } }],
  },
});

type Doctor = (record: Json) => unknown;

const holderOf = (record: Json, path: string): [Json, string] => {
  const steps = path.split(".");
  return [steps.slice(0, -1).reduce((at, step) => at[step], record), steps.at(-1) ?? ""];
};
const at = (record: Json, path: string): Json => Reflect.get(...holderOf(record, path));
const set = (path: string, value: unknown) => (record: Json) => Reflect.set(...holderOf(record, path), value);
const empty = (path: string) => set(path, []);
/** Adds a copy of the list's last item. */
const add =
  (path: string, change = {}) =>
  (record: Json) =>
    at(record, path).push({ ...at(record, path).at(-1), ...change });

function findingsAfter(...doctors: Doctor[]) {
  const record = goodRecord();
  for (const doctor of doctors) doctor(record);
  return audit(record).map(({ check, detail }) => `${check}: ${detail}`);
}

const SORTER = "shown.agents.0";
const [SPENT, ROWS] = ["shown.chapter.expenses", "shown.chapter.rows"];
const UNDONE = add("journal.lessons", { holds: false });
const RESENT = add("received.webhooks", { at: 9_000 });

test.each<[string, Doctor]>([
  ["lost: The upload doc_a", set("shown.documents.0.sha256", "other")],
  ["lost: The correction of doc_a made no case", empty("shown.cases")],
  ["lost: exp_1 is not as its last correction", set("shown.expenses.0.amount_cents", 1003)],
  ["lost: exp_1 is not as its last correction", set("shown.expenses.0.category", "printing")],
  ["lost: doc_b is posted, and no expense", (record) => record.shown.expenses.pop()],
  ["lost: The approval of prop_1", (record) => at(record, `${SORTER}.revisions`).pop()],
  ["lost: The proposal prop_1", empty(`${SORTER}.proposals`)],
  ['lost: The message "Hello"', empty("shown.inbox")],
  ["lost: The reply to m1 shows as sent", empty("received.posts")],
  ["lost: The notice trial shows as sent", empty("received.webhooks")],
  ["lost: The notice trial is gone", empty("shown.notices")],
  ["lost: The approved act_1 is pending", set("shown.actions.0.status", "pending")],
  ["lost: The action act_1 is done, and the books", set("shown.expenses.1.category", null)],
  ["lost: QuickBooks' purchase 101", set("received.quickbooks.0.is_refiled", false)],
  ["lost: The escalation esc_1", empty("shown.escalations")],
  ["lost: The note note_1 was answered", set("shown.notes.0.status", "open")],
  ["lost: The chapter's bill of 10 cents lacks its document", (record) => at(record, `${SPENT}.0.documents`).pop()],
  ["lost: The chapter's bill of 10 cents has no bank row", (record) => at(record, ROWS).shift()],
  ["lost: The chapter's check of 20 cents does not have its ledger's payee", set(`${SPENT}.1.vendor`, null)],
  ["lost: The chapter's card payment of 40 cents does not follow", set(`${SPENT}.2.category`, null)],
  ["lost: The chapter's withdrawal of 50 cents has the flow unsorted", set(`${ROWS}.3.flow`, "unsorted")],
  ["lost: The chapter's entry of 60 cents is no expense", (record) => at(record, SPENT).pop()],
  ["lost: doc_void was voided", set("shown.documents.2.status", "posted")],
  ["lost: 2026-03 was closed", set("journal.locks.1.found.is_closed", false)],
  ["lost: 2026-03 was reopened", add("journal.locks")],
  ['lost: The run of "trace 1"', empty("shown.runs")],
  ["lost: The run run_1 has 0 tool calls", empty("shown.runs.0.tool_calls")],
  ["twice: 1013 cents counted twice, in silence", empty("journal.doubles.0.asked_about")],
  ["twice: The chapter's entry of 60 cents", add(SPENT)],
  ["twice: The chapter's deposit of 30 cents", add(ROWS)],
  ['twice: "trace 1" is more than one run', add("shown.runs")],
  ["wrong: The chapter's bill of 10 cents owes 10", set(`${SPENT}.0.owed_cents`, 10)],
  ["wrong: The chapter's bill of 10 cents is not dated", set(`${SPENT}.0.date`, "2026-04-01")],
  ["wrong: The chapter's deposit of 30 cents is the income", set(`${ROWS}.4.income.0.giver`, null)],
  ["wrong: The chapter's card payment of 40 cents follows a lesson that was undone", UNDONE],
  ["wrong: The chapter's withdrawal of 50 cents is an expense", add(SPENT, { amount_cents: 50 })],
  ["wrong: The chapter's receipt of 70 cents is an expense", add(SPENT, { amount_cents: 70 })],
  ["wrong: The chapter's entry of 60 cents has a row", add(ROWS, { amount_cents: -60 })],
  ["wrong: The chapter's books have 80 cents", add(SPENT, { amount_cents: 80 })],
  ["wrong: The run run_1 has an output", set("shown.runs.0.output", "Other")],
  ["overwritten: 2026-03 closed at 130 cents", set("journal.locks.1.found.cents", 140)],
  ["unfinished: The ledger doc_void is failed", empty("journal.voids")],
  ["unfinished: The run run_1 still waits", set("shown.runs.0.outage", { reason: "No process." })],
  ["unfinished: The hunt esc_1 is merged", set("shown.escalations.0.status", "merged")],
  ["twice: The file 50", add("shown.documents", { id: "doc_c" })],
  ["twice: exp_2,exp_3 are one purchase", add("shown.expenses", { id: "exp_3" })],
  ["twice: doc_b is linked to exp_1", add("shown.expenses.0.documents")],
  ["twice: prop_1 became", add(`${SORTER}.revisions`, { revision_id: "rev_3", active: false })],
  ['twice: The message "Hello"', add("shown.inbox")],
  ["twice: The post post_1", add("received.posts")],
  ["twice: trial noon was sent again", RESENT],
  ["twice: trial noon was sent under two ids", add("received.webhooks", { webhook_id: "msg_2" })],
  ["twice: The suggestion for exp_2", add("shown.actions", { id: "act_2" })],
  ["twice: QuickBooks' purchase 101", set("received.quickbooks.0.updates", 2)],
  ["twice: bug is more than one", add("shown.escalations", { id: "esc_2" })],
  ["twice: The hunt esc_1 has patch", set("shown.escalations.0.stages.0", "patch")],
  ["wrong: Nobody uploaded doc_c", add("shown.documents", { id: "doc_c", sha256: "c" })],
  ["wrong: exp_2 is for 1014 cents", set("shown.expenses.1.amount_cents", 1014)],
  ["wrong: exp_2 is not dated", set("shown.expenses.1.date", "2026-03-16")],
  ["wrong: Nobody approved act_1", set("journal.approvals.0.outcome", "refused")],
  ["wrong: No finished action changed", add("received.quickbooks", { id: "102" })],
  ["overwritten: exp_1: receipt_url", set("shown.expenses.0.receipt_url", "doc_c")],
  ["overwritten: exp_1: document_url", set("journal.sightings.0.document_url", "doc_c")],
  ["overwritten: A hunt wrote", set("received.checkout_changes", "M src/total.awk")],
  ["revision: sorter: it does not have exactly one", set(`${SORTER}.revisions.0.active`, true)],
  ["revision: sorter: it does not have exactly one", set(`${SORTER}.revisions.1.active`, false)],
  ["revision: sorter: rev_2 has 0 approvals", empty(`${SORTER}.proposals.0.approvals`)],
  ["revision: sorter: nobody approved rev_2", set("journal.activations.0.outcome", "refused")],
  ["revision: sorter: its wrapper is not", set(`${SORTER}.wrapper.revision_id`, "rev_1")],
  ["revision: sorter: rev_2 is active", add("journal.activations", { proposal_id: undefined, revision_id: "rev_1" })],
  ["revision: sorter: prop_1 should not be", set(`${SORTER}.proposals.0.status`, "superseded")],
  ["revision: sorter: its wrapper says", set(`${SORTER}.wrapper.system_message`, "Mend red. Mend red.")],
  ["cap: The model calls of sorter came to 2", set("received.model_calls.1.at", 40)],
  ["cap: The manager's suggestions", set("journal.caps.2.cents", 1012)],
  ["unfinished: The statement doc_b is held", set("shown.documents.1.status", "held")],
  ["unfinished: The proposal prop_2", add(`${SORTER}.proposals`, { id: "prop_2", status: "testing" })],
  ["unfinished: The reply to m1 is failed", set("shown.inbox.0.reply.status", "failed")],
  ["unfinished: The notice trial is owed", set("shown.notices.0.delivery.status", "owed")],
  ["unfinished: The action act_1", set("shown.actions.0.status", "approved")],
  ["unfinished: The hunt esc_1 is running", set("shown.escalations.0.status", "running")],
  ["unfinished: 2 pieces of work", set("shown.pending", 2)],
  ["unfinished: The job merge:esc_1 is failed", set("shown.jobs.0.status", "failed")],
])("a doctored record gives the finding %s", (finding, doctor) => {
  expect(findingsAfter(doctor)).toContainEqual(expect.stringContaining(finding));
});

test("a good record gives no finding", () => {
  expect(findingsAfter()).toEqual([]);
});

test("a request whose answer was lost may or may not have happened", () => {
  const unanswered = [
    add("journal.uploads", { sha256: "c", id: null, outcome: "unknown" }),
    add("journal.corrections", { total_cents: 1005, outcome: "unknown" }),
    add("journal.activations", { proposal_id: undefined, revision_id: "rev_1", outcome: "unknown" }),
    add("journal.lessons", { holds: false, outcome: "unknown" }),
    add("journal.sortings", { flow: "purchase", outcome: "unknown" }),
    add("journal.runs", { input: "trace 2", outcome: "unknown" }),
    set("journal.entries.0.outcome", "unknown"),
  ];
  expect(findingsAfter(...unanswered)).toEqual([]);
  expect(findingsAfter(...unanswered, set("shown.expenses.0.amount_cents", 1005))).toEqual([]);
});

test("a cap begins again with the day, and binds on the new day too", () => {
  const lowered = [set("journal.caps.1.cents", 1), set("journal.nights", [{ from: 45, until: 55 }])];
  expect(findingsAfter(...lowered, add("received.model_calls", { at: 50 }))).toEqual([]);
  expect(findingsAfter(...lowered, add("received.model_calls"))).toEqual([expect.stringContaining("came to 2 cents")]);
});

test("a receipt may take another row where Review said that two fit it", () => {
  const tied = set("shown.notes.0.kind", "ambiguous_match");
  expect(findingsAfter(tied, set("journal.sightings.0.document_url", "doc_c"))).toEqual([]);
  expect(findingsAfter(tied, set("shown.expenses.0.receipt_url", "doc_c"))).toHaveLength(1);
});

test("a receipt of another amount may leave a row only if Review asked about it", () => {
  const earlier = set("journal.sightings.0.receipt_url", "doc_c");
  const asking = (amount_cents) =>
    add("shown.notes", { id: "note_2", kind: "possible_payment", subjects: [{ amount_cents, document_id: "doc_c" }] });
  expect(findingsAfter(earlier, asking(990))).toEqual([]);
  expect(findingsAfter(earlier, asking(1003))).toHaveLength(1);
  expect(findingsAfter(earlier)).toHaveLength(1);
});

test("a webhook may come again under its id after a lost answer or a crash", () => {
  expect(findingsAfter(RESENT, set("received.webhooks.0.answer_lost", true))).toEqual([]);
  expect(findingsAfter(RESENT, set("journal.crashes", [5_010]))).toEqual([]);
});

test("the auditor imports nothing from outside its folder", () => {
  const sources = globSync("simulation/auditor/*.ts").map((path) => readFileSync(path, "utf8"));
  const imported = sources.flatMap((source) => [...source.matchAll(/from "(.+)"/g)].map(([, path]) => path));
  expect(new Set(imported.map((path) => path?.replace(/[\w-]+\.ts$/, "")))).toEqual(new Set(["./"]));
});
