// A person's word on what belongs together. It is kept on the evidence, where every later decision finds it.

import type { Expense, Leaving } from "../../../src/shared/books/contracts/expenses.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { audit, type Change } from "../change.ts";
import { findRow } from "../editing/rows.ts";
import { type Evidence, evidenceShownOn, getEvidence } from "../evidence.ts";
import { currentRow, getExpense } from "../expenses.ts";
import { edit, type Serving } from "../methods.ts";
import { mayBeOneRow } from "../posting/repeats.ts";
import { revise } from "./attachments.ts";
import { partsBy } from "./parts.ts";
import { confirmed, expenseWith, liveEvidence } from "./payments.ts";

/** Drops whatever kept these apart, and ties the purchases and ledger entries to the row, if there is one. */
export function together(all: Evidence[]): Evidence[] {
  const ids = new Set(all.map(({ id }) => id));
  const row = all.find(isRow);
  return all.map((evidence) => {
    const { apart: shunned, cash, paid_by: _, payments: __, ...decided } = evidence.decided;
    const apart = shunned?.filter((id) => !ids.has(id)) ?? [];
    const tie = row ? { paid_by: row.id } : cash ? { cash } : {};
    const isTied = !isRow(evidence) && evidence.kind !== "reference";
    return { ...evidence, decided: { ...decided, ...(apart.length > 0 && { apart }), ...(isTied && tie) } };
  });
}

/** Keeps evidence from sharing an expense with the others. Do it on both sides, or a twin would pass for it. */
export function shun(evidence: Evidence, others: Evidence[]): Evidence {
  const { paid_by, payments: all = [], ...decided } = evidence.decided;
  const ids = others.map(({ id }) => id);
  const payments = all.filter(({ row }) => !others.some(({ unit_id }) => unit_id === row));
  const apart = [...new Set([...(decided.apart ?? []), ...ids])];
  return {
    ...evidence,
    decided: {
      ...decided,
      apart,
      ...(paid_by && !ids.includes(paid_by) && { paid_by }),
      ...(payments.length > 0 && { payments }),
    },
  };
}

/** A row that is matched with a bill which has other payments adds to them, and the bill is then what they come to. */
function matchInPart(change: Change, bill: Evidence[], payment: Evidence[]): Expense {
  const [row] = payment.filter(isRow);
  if (!row || payment.some(isPurchase) || !bill.some(isPurchase)) {
    throw new Refusal(409, "One of the two is paid in parts, so the other must be a bank row alone. Unmatch it first.");
  }
  const { amount_cents } = currentRow(change.sql, row.expense_id ?? "");
  if (amount_cents < 0) throw new Refusal(422, "A refund is not matched with a purchase: each counts.");
  const purchases = confirmed(change, bill.filter(isPurchase), [{ row: row.unit_id, amount_cents, final: true }]);
  revise(change, { save: [...purchases, ...payment] });
  audit(change, bill[0]?.expense_id ?? "", { matched_with: row.expense_id });
  return expenseWith(change, purchases[0]);
}

/** Makes two expenses one: a purchase and its payment, or two records of either. */
export function matchExpenses(change: Change, expense_id: string, other_id: string): Expense {
  const [ours, theirs] = [liveEvidence(change, expense_id), liveEvidence(change, other_id)];
  if (ours[0]?.expense_id === theirs[0]?.expense_id) return getExpense(change.sql, expense_id);
  if (
    partsBy(
      change.sql,
      "expense_id",
      [ours, theirs].map(([first]) => first?.expense_id ?? ""),
    ).length > 0
  ) {
    return ours.some(isPurchase) ? matchInPart(change, ours, theirs) : matchInPart(change, theirs, ours);
  }
  const [row, otherRow, purchase] = [ours.find(isRow), theirs.find(isRow), ours.find(isPurchase)];
  if (row && otherRow) {
    const isEqual = row.amount_cents === otherRow.amount_cents && row.currency === otherRow.currency;
    if (!isEqual || !mayBeOneRow(change.sql, row.unit_id, otherRow.unit_id)) {
      throw new Refusal(409, "Each has a bank row, and the rows differ in amount or account, or are on one statement.");
    }
  }
  const [first, second] = [expense_id, other_id].map((id) => currentRow(change.sql, id).amount_cents);
  if (Math.sign(first ?? 0) * Math.sign(second ?? 0) < 0)
    throw new Refusal(422, "A refund is not matched with a purchase: each counts.");
  const otherPurchase = theirs.find(isPurchase);
  if (purchase && otherPurchase && !row && !otherRow && first !== second) {
    throw new Refusal(
      422,
      "The two totals differ. Correct the one that was misread, or settle both with their payment.",
    );
  }
  const unite = (evidence: Evidence): Evidence => {
    const lead = isRow(evidence) ? row : evidence.unit_id === otherPurchase?.unit_id ? purchase : undefined;
    return lead ? { ...evidence, unit_id: lead.unit_id } : evidence;
  };
  revise(change, { save: together([...ours, ...theirs.map(unite)]) });
  audit(change, expense_id, { matched_with: other_id });
  return expenseWith(change, row ?? purchase);
}

/** Takes a document off an expense, by default its payment, for good. Gives the expenses that result. */
export function unmatchExpense(change: Change, expense_id: string, { document_id, row_id }: Leaving = {}): Expense[] {
  const id = liveEvidence(change, expense_id)[0]?.expense_id ?? "";
  const shown = evidenceShownOn(change.sql, [id]).get(id) ?? [];
  const linked = shown.flatMap(({ id, kind }) => (kind !== "reference" && getEvidence(change.sql, id)) || []);
  const payment = row_id ? findRow(change.sql, row_id).match_id : null;
  const leaves = (evidence: Evidence): boolean =>
    document_id
      ? evidence.document_id === document_id
      : !isPurchase(evidence) && (!payment || evidence.match_id === payment);
  const [leaving, staying] = [linked.filter(leaves), linked.filter((evidence) => !leaves(evidence))];
  if (leaving.length === 0 || staying.length === 0 || staying.every(({ kind }) => kind === "moms_ledger")) {
    const what = document_id
      ? `does not join the document ${document_id} with another`
      : "has no purchase and payment to part";
    throw new Refusal(409, `The expense ${expense_id} ${what}.`);
  }
  const parted = leaving.map((evidence) => {
    const sharesUnit = staying.some(({ unit_id }) => unit_id === evidence.unit_id);
    return { ...shun(evidence, staying), unit_id: sharesUnit ? change.newId("unit") : evidence.unit_id };
  });
  revise(change, { save: [...parted, ...staying.map((evidence) => shun(evidence, leaving))] });
  audit(change, expense_id, { unmatched: leaving.map((evidence) => evidence.document_id) });
  const now = new Set(linked.flatMap(({ id }) => getEvidence(change.sql, id)?.expense_id ?? []));
  return [...now].map((id) => getExpense(change.sql, id));
}

export const matchOperations = {
  matchExpenses: edit("expense.matched", (change, { id, expense_id }) => matchExpenses(change, id, expense_id)),
  unmatchExpense: edit("expense.unmatched", (change, { id, ...leaving }) => ({
    expenses: unmatchExpense(change, id, leaving),
  })),
} satisfies Serving;
