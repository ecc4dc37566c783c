// The one service that links evidence to expenses. Nothing else writes an expense, so nothing else sets a reference.
import type { Change } from "./change.ts";
import { deriveExpense, KINDS, rivalOf } from "./derive.ts";
import { type Evidence, evidenceOf, saveEvidence } from "./evidence.ts";
import { saveExpense } from "./expenses.ts";
import { type Conflict, noteConflicts } from "./review-notes.ts";

export interface Attachment {
  result: "inserted" | "already_attached" | "conflicted";
  expense_id: string;
}

function conflictsAmong(linked: Evidence[]): Conflict[] {
  return linked.flatMap((evidence) => {
    const { document_id, kind } = evidence;
    const rival = rivalOf(evidence, linked);
    if (!rival) return [];
    const detail =
      `The ${kind} ${document_id} shows the same purchase as the ${kind} ${rival.document_id}, which keeps ` +
      `${KINDS[kind].field}. The purchase is counted once. If its total was misread, correct it.`;
    return [{ document_id, other_document_id: rival.document_id, detail }];
  });
}

export function refresh(change: Change, expense_id: string): void {
  const linked = evidenceOf(change.sql, expense_id);
  saveExpense(change, expense_id, deriveExpense(linked, change.directory));
  noteConflicts(change, expense_id, conflictsAmong(linked));
}

/** Brings up to date the expense that evidence has left. With none remaining, it has become the other expense. */
function leave(change: Change, expense_id: string, successor: string): void {
  if (evidenceOf(change.sql, expense_id).length > 0) {
    refresh(change, expense_id);
  } else {
    saveExpense(change, expense_id, { merged_into: successor });
    noteConflicts(change, expense_id, []);
  }
}

/** Links evidence to an expense, or to a new one, and takes it from the expense that had it. */
export function attach(change: Change, evidence: Evidence, target: string | null): Attachment {
  const expense_id = target ?? change.newId("exp");
  const linked = evidenceOf(change.sql, expense_id);
  const conflicted = rivalOf(evidence, linked) !== null;
  if (evidence.expense_id === expense_id) return { result: conflicted ? "conflicted" : "already_attached", expense_id };

  const moved = { ...evidence, expense_id, position: (linked.at(-1)?.position ?? 0) + 1 };
  saveExpense(change, expense_id, deriveExpense([...linked, moved], change.directory));
  saveEvidence(change, moved);
  if (conflicted) noteConflicts(change, expense_id, conflictsAmong([...linked, moved]));
  if (evidence.expense_id) leave(change, evidence.expense_id, expense_id);
  return { result: conflicted ? "conflicted" : "inserted", expense_id };
}

/** Changes what a document says, and its expense with it. */
export function reviseEvidence(change: Change, evidence: Evidence): void {
  saveEvidence(change, evidence);
  if (evidence.expense_id) refresh(change, evidence.expense_id);
}

export function mergeExpenses(change: Change, from: string, into: string): void {
  for (const evidence of evidenceOf(change.sql, from)) attach(change, evidence, into);
}
