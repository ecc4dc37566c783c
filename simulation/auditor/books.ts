import { acknowledged, mayBeInForce, notRefused, repeated } from "./asked.ts";
import type { Asked, Correction, Expense, Finding, Purchase, RunRecord } from "./record.ts";

export function* auditDocuments({ journal, shown }: RunRecord): Iterable<Finding> {
  const hashes = new Map(shown.documents.map(({ id, sha256 }) => [id, sha256]));
  for (const { id, sha256 } of acknowledged(journal.uploads)) {
    if (hashes.get(id ?? "") === sha256) continue;
    yield { check: "lost", detail: `The upload ${id} is gone, or gives other bytes back.` };
  }
  for (const sha256 of repeated(shown.documents, (document) => document.sha256)) {
    yield { check: "twice", detail: `The file ${sha256} is more than one document.` };
  }
  const kinds = new Map(journal.uploads.map(({ sha256, kind }) => [sha256, kind]));
  const corrected = new Set(acknowledged(journal.corrections).map(({ document_id }) => document_id));
  const voided = new Set(notRefused(journal.voids).map(({ document_id }) => document_id));
  const cases = new Set(shown.cases);
  for (const { id, sha256, status, reason, run_id } of shown.documents) {
    const kind = kinds.get(sha256);
    // OCR may misread, and a receipt with no date must wait for a person.
    const mayBeHeld = !corrected.has(id) && (kind === "picture" || kind === "undated receipt");
    if (!kind) yield { check: "wrong", detail: `Nobody uploaded ${id}.` };
    if (status !== "posted" && !(status === "held" && mayBeHeld) && !(status === "failed" && voided.has(id))) {
      yield { check: "unfinished", detail: `The ${kind} ${id} is ${status}: ${reason}` };
    }
    if (corrected.has(id) && run_id && !cases.has(id))
      yield { check: "lost", detail: `The correction of ${id} made no case.` };
  }
}

type History = { corrections: Asked<Correction>[]; sightings: Expense[]; wasTied: boolean };

function* auditExpense(
  purchase: Purchase,
  { corrections, sightings, wasTied }: History,
  expense: Expense,
): Iterable<Finding> {
  const isRight = mayBeInForce(corrections).some((correction) =>
    correction
      ? correction.total_cents === expense.amount_cents && correction.category === expense.category
      : purchase.cents === expense.amount_cents,
  );
  if (!isRight) yield { check: "lost", detail: `${expense.id} is not as its last correction left it.` };
  if (expense.date !== purchase.date) yield { check: "wrong", detail: `${expense.id} is not dated ${purchase.date}.` };
  for (const id of repeated(expense.documents, ({ document_id }) => document_id)) {
    yield { check: "twice", detail: `${id} is linked to ${expense.id} twice.` };
  }
  for (const field of ["receipt_url", "document_url"] as const) {
    const earlier = sightings.find((seen) => seen[field] !== null && seen[field] !== expense[field])?.[field];
    if (earlier && !(wasTied && field === "document_url"))
      yield { check: "overwritten", detail: `${expense.id}: ${field} was ${earlier}, and is ${expense[field]}.` };
  }
}

export function* auditExpenses({ journal, shown }: RunRecord): Iterable<Finding> {
  const unclaimed = new Set(shown.expenses);
  const posted = new Map(
    shown.documents.filter(({ status }) => status === "posted").map((each) => [each.sha256, each.id]),
  );
  const mentions = Map.groupBy(
    journal.uploads.flatMap(({ sha256, purchases }) => purchases.map((key) => ({ key, sha256 }))),
    ({ key }) => key,
  );
  const corrected = Map.groupBy(journal.corrections, ({ purchase }) => purchase);
  // A receipt that Review asks about may stand on a row of another amount, until that row's own receipt comes.
  const doubted = shown.notes.flatMap(({ kind, subjects }) => (kind === "possible_payment" ? subjects : []));
  const isInDoubt = ({ receipt_url, amount_cents }: Expense): boolean =>
    doubted.some(
      (each) => each.document_id && receipt_url?.includes(each.document_id) && each.amount_cents !== amount_cents,
    );
  const sure = journal.sightings.map((each) => (isInDoubt(each) ? { ...each, receipt_url: null } : each));
  const [booked, seen] = [shown.expenses, sure].map((all) => Map.groupBy(all, (each) => each.amount_cents));
  // Of two rows that fit it equally well, a receipt may take either, so long as a person is told.
  const tied = new Set(
    shown.notes.flatMap(({ kind, subjects }) =>
      kind === "ambiguous_match" ? subjects.map((each) => each.amount_cents) : [],
    ),
  );
  for (const purchase of journal.purchases) {
    const documents = new Set(mentions.get(purchase.key)?.flatMap(({ sha256 }) => posted.get(sha256) ?? []));
    if (documents.size === 0) continue;
    const corrections = corrected.get(purchase.key) ?? [];
    // Every amount that it was ever said to have.
    const amounts = [...new Set([purchase.cents, ...corrections.map(({ total_cents }) => total_cents)])];
    const [expenses = [], sightings = []] = [booked, seen].map((all) =>
      amounts.flatMap((cents) => all?.get(cents) ?? []),
    );
    for (const expense of expenses) unclaimed.delete(expense);
    if (expenses.length > 1) yield { check: "twice", detail: `${expenses.map(({ id }) => id)} are one purchase.` };
    const linked = expenses.flatMap((expense) => expense.documents.map(({ document_id }) => document_id));
    for (const id of documents.difference(new Set(linked))) {
      yield { check: "lost", detail: `${id} is posted, and no expense of ${purchase.cents} cents has it.` };
    }
    if (expenses[0])
      yield* auditExpense(purchase, { corrections, sightings, wasTied: tied.has(purchase.cents) }, expenses[0]);
  }
  for (const { id, amount_cents } of unclaimed) {
    yield { check: "wrong", detail: `${id} is for ${amount_cents} cents, which no posted document says.` };
  }
}

export function* auditNotes({ journal, shown }: RunRecord): Iterable<Finding> {
  for (const { cents, asked_about } of journal.doubles) {
    if (!asked_about.includes(cents)) yield { check: "twice", detail: `${cents} cents counted twice, in silence.` };
  }
  const open = new Set(shown.notes.filter(({ status }) => status === "open").map(({ id }) => id));
  for (const { note_id } of acknowledged(journal.resolutions)) {
    if (open.has(note_id)) yield { check: "lost", detail: `The note ${note_id} was answered, and is open.` };
  }
}
