import { acknowledged, mayBeInForce, repeated } from "./asked.ts";
import type { Expense, Finding, Purchase, RunRecord } from "./record.ts";

export function* auditDocuments({ journal, shown }: RunRecord): Iterable<Finding> {
  for (const { id, sha256 } of acknowledged(journal.uploads)) {
    if (shown.documents.some((document) => document.id === id && document.sha256 === sha256)) continue;
    yield { check: "lost", detail: `The upload ${id} is gone, or gives other bytes back.` };
  }
  for (const sha256 of repeated(shown.documents, (document) => document.sha256)) {
    yield { check: "twice", detail: `The file ${sha256} is more than one document.` };
  }
  for (const { id, sha256, status, reason, run_id } of shown.documents) {
    const kind = journal.uploads.find((upload) => upload.sha256 === sha256)?.kind;
    const isCorrected = acknowledged(journal.corrections).some(({ document_id }) => document_id === id);
    // OCR may misread, and a receipt with no date must wait for a person.
    const mayBeHeld = !isCorrected && (kind === "picture" || kind === "undated receipt");
    if (!kind) yield { check: "wrong", detail: `Nobody uploaded ${id}.` };
    if (status !== "posted" && !(status === "held" && mayBeHeld)) {
      yield { check: "unfinished", detail: `The ${kind} ${id} is ${status}: ${reason}` };
    }
    if (isCorrected && run_id && !shown.cases.includes(id))
      yield { check: "lost", detail: `The correction of ${id} made no case.` };
  }
}

/** Every amount that a purchase was ever said to have. */
const amountsOf = ({ journal }: RunRecord, { key, cents }: Purchase): number[] => [
  cents,
  ...journal.corrections.filter(({ purchase }) => purchase === key).map(({ total_cents }) => total_cents),
];

function* auditExpense(record: RunRecord, purchase: Purchase, expense: Expense): Iterable<Finding> {
  const inForce = mayBeInForce(record.journal.corrections.filter((each) => each.purchase === purchase.key));
  const isRight = inForce.some((correction) =>
    correction
      ? correction.total_cents === expense.amount_cents && correction.category === expense.category
      : purchase.cents === expense.amount_cents,
  );
  if (!isRight) yield { check: "lost", detail: `${expense.id} is not as its last correction left it.` };
  if (expense.date !== purchase.date) yield { check: "wrong", detail: `${expense.id} is not dated ${purchase.date}.` };
  for (const id of repeated(expense.documents, ({ document_id }) => document_id)) {
    yield { check: "twice", detail: `${id} is linked to ${expense.id} twice.` };
  }
  const amounts = amountsOf(record, purchase);
  const sightings = record.journal.sightings.filter(({ amount_cents }) => amounts.includes(amount_cents));
  for (const field of ["receipt_url", "document_url"] as const) {
    const earlier = sightings.find((seen) => seen[field] !== null && seen[field] !== expense[field])?.[field];
    if (earlier)
      yield { check: "overwritten", detail: `${expense.id}: ${field} was ${earlier}, and is ${expense[field]}.` };
  }
}

export function* auditExpenses(record: RunRecord): Iterable<Finding> {
  const { journal, shown } = record;
  const unclaimed = new Set(shown.expenses);
  const posted = new Map(
    shown.documents.filter(({ status }) => status === "posted").map((each) => [each.sha256, each.id]),
  );
  for (const purchase of journal.purchases) {
    const uploads = journal.uploads.filter(({ purchases }) => purchases.includes(purchase.key));
    const documents = new Set(uploads.flatMap(({ sha256 }) => posted.get(sha256) ?? []));
    if (documents.size === 0) continue;
    const amounts = amountsOf(record, purchase);
    const expenses = shown.expenses.filter(({ amount_cents }) => amounts.includes(amount_cents));
    for (const expense of expenses) unclaimed.delete(expense);
    if (expenses.length > 1) yield { check: "twice", detail: `${expenses.map(({ id }) => id)} are one purchase.` };
    const linked = expenses.flatMap((expense) => expense.documents.map(({ document_id }) => document_id));
    for (const id of documents.difference(new Set(linked))) {
      yield { check: "lost", detail: `${id} is posted, and no expense of ${purchase.cents} cents has it.` };
    }
    if (expenses[0]) yield* auditExpense(record, purchase, expenses[0]);
  }
  for (const { id, amount_cents } of unclaimed) {
    yield { check: "wrong", detail: `${id} is for ${amount_cents} cents, which no posted document says.` };
  }
}
