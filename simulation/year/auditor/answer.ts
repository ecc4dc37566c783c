import { type Api, ApiError } from "../../../src/cli/api.ts";
import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import type { Resolution, ReviewNote } from "../../../src/shared/books/contracts/review-notes.ts";
import { listReviewNotes } from "../../../src/shared/books/operations/expenses.ts";
import { reclassifyRow, resolveReviewNote } from "../../../src/shared/books/operations/payments.ts";
import {
  answerDocument as answerDocumentOperation,
  correctDocument,
  reclassifyDocument,
} from "../../../src/shared/documents/operations/documents.ts";
import type { StatementAnswer } from "../../../src/shared/finance/contracts/statement.ts";
import { type Paper, type TrueEvent, YEAR } from "../model.ts";
import { orRefusal } from "./edits.ts";
import { eventsOfPapers, eventsOfPayments, type Origins, traceRows } from "./trace.ts";
import { look, type Stopped, type View } from "./view.ts";

/** An answer can raise a new question, but not for ever. */
const MOST_ROUNDS = 8;

const DISMISS: Resolution = { action: "dismiss" };
/** These ask for a look, and offer no choice. */
const NOTICES: ReviewNote["kind"][] = ["conflicting_reference", "balance_gap", "unconfirmed_entries"];

export const openNotes = (api: Api): Promise<ReviewNote[]> => api.list(listReviewNotes);

/** A statement whose rows were misread has no true answer, and stays held. */
export function answerDocument(api: Api, { id, kind, question }: Stopped, paper: Paper): Promise<unknown> | null {
  if (paper.reading && (kind === "receipt" || kind === "invoice"))
    return api.call(correctDocument, { id }, paper.reading);
  if (kind !== paper.kind) return api.call(reclassifyDocument, { id }, { kind: paper.kind });
  const known: StatementAnswer = {
    money_out: paper.inverted ? "positive" : "negative",
    date_order: "MDY",
    decimal: ".",
    currency: "USD",
    year: YEAR,
  };
  const answer = Object.entries(known).filter(([field]) => field === question);
  return answer.length > 0 ? api.call(answerDocumentOperation, { id }, Object.fromEntries(answer)) : null;
}

/** Whether the things that a note is about are truly the same money. */
function resolution(view: View, origins: Origins, note: ReviewNote): Resolution {
  if (NOTICES.includes(note.kind)) return DISMISS;
  const expenses = view.expenses.filter(({ id }) => note.expense_ids.includes(id));
  const eventsOf = (expense: Expense): TrueEvent[] => [
    ...eventsOfPapers(view, expense),
    ...eventsOfPayments(origins, expense),
  ];
  const rows = note.row_ids.flatMap((id) => origins.get(id) ?? []);
  const choice = (same: boolean, expense_ids: string[] = []): Resolution =>
    same ? { action: "choose", expense_ids } : DISMISS;
  if (note.kind === "possible_repeat" || note.kind === "same_account") return choice(new Set(rows).size < rows.length);

  const candidates = expenses.filter(({ id }) => note.candidate_expense_ids.includes(id));
  const subjects = expenses.filter((expense) => !candidates.includes(expense));
  if (candidates.length > 0 && subjects.length > 0) {
    const pairs = subjects.flatMap((subject) => candidates.map((candidate) => [subject, candidate] as const));
    const pair = pairs.find(([a, b]) => eventsOf(a).some((event) => eventsOf(b).includes(event)));
    return choice(pair !== undefined, pairs.length > 1 ? pair?.map(({ id }) => id) : []);
  }
  // The books have joined them for the time being. A note with no bill or receipt is about a check and its own entry.
  const papers = expenses.flatMap((expense) => eventsOfPapers(view, expense));
  const paid =
    rows.length > 0
      ? rows.map(({ event }) => event)
      : expenses.flatMap((expense) => eventsOfPayments(origins, expense));
  return choice(papers.length === 0 || new Set(paid).symmetricDifference(new Set(papers)).size === 0);
}

export async function answerNote(api: Api, view: View, origins: Origins, note: ReviewNote): Promise<unknown> {
  if (note.kind === "unsorted_row") {
    for (const id of note.row_ids) await api.call(reclassifyRow, { id }, { flow: origins.get(id)?.flow ?? "" });
    return true;
  }
  return api.call(resolveReviewNote, { id: note.id }, resolution(view, origins, note));
}

/** Answers from the truth: the documents first, since each may settle notes. Gives the books as they then are. */
export async function answerAll(api: Api, first: View): Promise<{ view: View; refusals: string[] }> {
  const refusals: string[] = [];
  async function attempt(about: string, answer: Promise<unknown> | null): Promise<void> {
    const reply = answer && (await orRefusal(answer));
    if (reply instanceof ApiError) refusals.push(`${about}: ${reply.message}`);
  }
  const tried = new Set<string>();
  const untried = (key: string): boolean => !tried.has(key) && Boolean(tried.add(key));
  let view = first;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const documents = view.stopped.filter(({ id, kind, question }) => untried(`${id} ${kind} ${question}`));
    const notes =
      documents.length > 0
        ? []
        : (await openNotes(api)).filter((note) => untried([note.id, note.expense_ids, note.row_ids].join()));
    if (documents.length + notes.length === 0) break;
    for (const document of documents) {
      const paper = view.sent.get(document.id);
      if (paper) await attempt(paper.name, answerDocument(api, document, paper));
    }
    const origins = traceRows(view);
    // One answer may withdraw a later note, which is then refused.
    for (const note of notes) await attempt(note.kind, answerNote(api, view, origins, note));
    await api.idle();
    view = await look(api, view.sent);
  }
  return { view, refusals };
}
