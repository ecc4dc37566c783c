// A person's word on which rows pay which purchases, and how much of them.

import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { paidBy } from "../accounts/accounts.ts";
import { announce, audit, type Change } from "../change.ts";
import { closedMonthKeys, firstOpenDay, guardDate } from "../editing/locks.ts";
import { findRow } from "../editing/rows.ts";
import { type Evidence, evidenceOf, getEvidence, unitOf } from "../evidence.ts";
import { currentRow, getExpense } from "../expenses.ts";
import { describeExpense } from "../history/history.ts";
import { edit, type Serving } from "../methods.ts";
import { revise } from "./attachments.ts";
import { allocationsIn, partsBy, remainderOf, splitOf } from "./parts.ts";

type Paying = NonNullable<Evidence["decided"]["payments"]>;

export function liveEvidence({ sql }: Change, expense_id: string): Evidence[] {
  const { id, voided } = currentRow(sql, expense_id);
  if (voided) throw new Refusal(409, `The expense ${id} is voided. Bring it back first.`);
  return evidenceOf(sql, id);
}

export const expenseWith = ({ sql }: Change, evidence: Evidence | undefined): Expense =>
  getExpense(sql, getEvidence(sql, evidence?.id ?? "")?.expense_id ?? "");

/** The purchase's documents with its payments as they stand, and `more`, made a person's word. */
export function confirmed({ sql }: Change, purchases: Evidence[], more: Paying = []): Evidence[] {
  const parts = partsBy(sql, "expense_id", new Set(purchases.flatMap(({ expense_id }) => expense_id ?? [])));
  const standing = allocationsIn(partsBy(sql, "unit_id", new Set(parts.map(({ unit_id }) => unit_id))))
    .filter(({ bill }) => purchases.some(({ match_id }) => match_id === bill))
    .map(({ bill: _, payment, cents, ...rest }) => ({ row: payment, amount_cents: cents, ...rest }));
  const payments = [...standing, ...more];
  const rows = new Set(more.flatMap(({ row }) => unitOf(sql, row).map(({ id }) => id)));
  return purchases.map(
    ({ decided: { cash: _, paid_on: ___, paid_by: __, apart: shunned = [], ...decided }, ...evidence }) => {
      const apart = shunned.filter((id) => !rows.has(id));
      return { ...evidence, decided: { ...decided, payments, ...(apart.length > 0 && { apart }) } };
    },
  );
}

/** What a row has not yet paid for. When that is used up, its unsorted part can pay. */
export function leftOf(sql: SqlStorage, row: Evidence): number {
  const item = evidenceOf(sql, row.expense_id ?? "").filter(({ match_id }) => match_id === row.match_id);
  if (item.some(isPurchase)) return 0;
  const unit = unitOf(sql, row.unit_id);
  const unsorted = splitOf(unit).find(({ flow }) => flow === "unsorted")?.amount_cents ?? 0;
  return remainderOf(unit, allocationsIn(partsBy(sql, "unit_id", [row.unit_id]))) || unsorted;
}

function openOf({ sql }: Change, row: Evidence): number {
  if (row.expense_id && currentRow(sql, row.expense_id).voided) {
    throw new Refusal(409, `The expense ${row.expense_id} is voided. Bring it back first.`);
  }
  return leftOf(sql, row);
}

/** A purchase that can take another payment, and how much it can take. */
function unpaid(change: Change, expense_id: string, row: Evidence): { purchases: Evidence[]; rest: number } {
  const purchases = liveEvidence(change, expense_id).filter(isPurchase);
  const { id, owed_cents, unbanked_cents, currency } = currentRow(change.sql, expense_id);
  if (purchases.length === 0)
    throw new Refusal(409, `The expense ${id} is a bank row, and has no bill or receipt to be paid.`);
  if (owed_cents + unbanked_cents <= 0)
    throw new Refusal(409, `The expense ${id} has a payment already. Unmatch it first.`);
  if (currency !== row.currency)
    throw new Refusal(
      422,
      `The payment is in ${row.currency}, and the expense ${id} in ${currency}. Match the two instead.`,
    );
  return { purchases, rest: owed_cents + unbanked_cents };
}

/** A row is spending as far as it pays for something. The rest of a transfer, or of an unsorted row, stays what it was. */
function asSpending({ sql }: Change, row: Evidence, cents: number): Evidence[] {
  const unit = unitOf(sql, row.unit_id);
  const rest = remainderOf(unit, allocationsIn(partsBy(sql, "unit_id", [row.unit_id]))) - cents;
  const flow = row.flow ?? "purchase";
  if (flow === "purchase" && rest >= 0) return unit;
  const split = [
    ...splitOf(unit).map((part) =>
      part.flow === "unsorted" && rest < 0 ? { ...part, amount_cents: part.amount_cents + rest } : part,
    ),
    { flow, amount_cents: Math.max(0, rest) },
  ].filter(({ amount_cents }) => amount_cents !== 0);
  return unit.map(({ decided: { split: _, ...decided }, ...each }) => ({
    ...each,
    decided: { ...decided, flow: "purchase", ...(split.length > 0 && { split }) },
  }));
}

function payingRow(change: Change, id: string): Evidence {
  const row = findRow(change.sql, id);
  if (row.amount_cents <= 0) throw new Refusal(422, "This row is money in, so it pays for nothing.");
  return row;
}

/** With no amount, the row pays as much of the expense as it can. */
export function pay(change: Change, expense_id: string, row_id: string, amount_cents: number | undefined): Expense {
  const row = payingRow(change, row_id);
  const [{ purchases, rest }, open] = [unpaid(change, expense_id, row), openOf(change, row)];
  if (open <= 0) throw new Refusal(409, "All of this row pays for something else. Unmatch that first.");
  const cents = amount_cents ?? Math.min(open, rest);
  if (cents > Math.min(open, rest)) {
    throw new Refusal(
      422,
      `The row has ${formatCents(open)} left and the expense ${formatCents(rest)}, so it cannot pay ${formatCents(cents)}.`,
    );
  }
  revise(change, {
    save: [
      ...confirmed(change, purchases, [{ row: row.unit_id, amount_cents: cents }]),
      ...asSpending(change, row, cents),
    ],
  });
  const expense = expenseWith(change, purchases[0]);
  announce(change, expense.id, `Paid ${formatCents(cents)} of ${describeExpense(expense)}.`, {
    row: row.id,
    amount_cents: cents,
  });
  return expense;
}

/** One payment for several receipts, as when a volunteer is paid back. Each stays an expense of its own; this gives the first. */
export function settleReceipts(change: Change, payment_id: string, receipt_ids: string[]): Expense {
  const row = payingRow(change, payment_id);
  const ids = new Set(receipt_ids.map((id) => currentRow(change.sql, id).id));
  const paying = partsBy(change.sql, "unit_id", [row.unit_id]).flatMap(
    ({ bill_id, expense_id }) => (bill_id && expense_id) || [],
  );
  const already = new Set([...paying, row.expense_id]);
  const bills = [...ids.difference(already)].map((id) => unpaid(change, id, row));
  const [sum, open] = [bills.reduce((total, { rest }) => total + rest, 0), openOf(change, row)];
  if (sum !== open) {
    const left = open === row.amount_cents ? "is" : "has left";
    throw new Refusal(422, `The receipts come to ${formatCents(sum)}, and the payment ${left} ${formatCents(open)}.`);
  }
  const save = [
    ...paying.flatMap((id) => confirmed(change, evidenceOf(change.sql, id).filter(isPurchase))),
    ...bills.flatMap(({ purchases, rest }) => confirmed(change, purchases, [{ row: row.unit_id, amount_cents: rest }])),
  ];
  revise(change, { save: [...save, ...asSpending(change, row, sum)] });
  audit(change, payment_id, { settled: [...ids] });
  return expenseWith(change, row);
}

/** A receipt paid in cash waits for no row, and takes none. One that a person paid is owed until a row repays her. */
export function markPaid(change: Change, expense_id: string, paid: boolean, account?: string): Expense {
  const linked = liveEvidence(change, expense_id);
  const { id, date, owed_cents, unbanked_cents, currency } = currentRow(change.sql, expense_id);
  if (linked.some(isRow) && owed_cents + unbanked_cents === 0) {
    throw new Refusal(409, `The expense ${expense_id} has a bank row, so it was not paid in cash.`);
  }
  const purchases = linked.filter(isPurchase);
  const isPartPaid = partsBy(change.sql, "expense_id", [id]).length > 0;
  const by: Evidence["decided"] = paid ? paidBy(change.sql, account, currency) : {};
  // On the cash basis too, a closed month stays as it was.
  const was = purchases.find(({ decided }) => decided.cash)?.decided;
  if (was && !by.cash) guardDate(change.sql, was.paid_on ?? date);
  const day = unbanked_cents === 0 ? firstOpenDay(new Set(closedMonthKeys(change.sql)), date) : (was?.paid_on ?? date);
  const save = (isPartPaid ? confirmed(change, purchases) : purchases).map(
    ({ decided: { cash: _, paid_from: __, paid_on: ___, ...decided }, ...evidence }) => ({
      ...evidence,
      decided: { ...decided, ...by, ...(by.cash && day !== date && { paid_on: day }) },
    }),
  );
  revise(change, { save });
  audit(change, expense_id, { paid, account });
  return expenseWith(change, save[0]);
}

export const paymentOperations = {
  payExpense: edit("expense.paid_by_row", (change, { id, row_id, amount_cents }) =>
    pay(change, id, row_id, amount_cents),
  ),
  settleExpenses: edit("expense.settled", (change, { id, expense_ids }) => settleReceipts(change, id, expense_ids)),
  markExpensePaid: edit("expense.paid", (change, { id, paid = true, account }) => markPaid(change, id, paid, account)),
} satisfies Serving;
