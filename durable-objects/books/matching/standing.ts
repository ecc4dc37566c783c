// What matching may not alter: voided expenses, and the figures of closed months.

import { isDeepStrictEqual } from "node:util";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import { closedMonthKeys } from "../editing/locks.ts";
import type { Evidence } from "../evidence.ts";
import { type ExpenseRow, expenseRows } from "../expenses.ts";
import { allocationsIn } from "./parts.ts";
import type { Workspace } from "./workspace.ts";

export interface Standing {
  /** The expenses of the evidence that it was told of, and those that began with that evidence. */
  expenses: Map<string, ExpenseRow>;
  note(evidence: Evidence[]): void;
  isClosed(date: string): boolean;
  isVoided(expense_id: string | null): boolean;
  /** Its expense is in a closed month. */
  isFrozen(evidence: Evidence): boolean;
  /** It stays as it is, and takes only more of what it has. */
  isKept(evidence: Evidence): boolean;
  /** With what must not change written in as if a person had decided it. The copy is for deciding, and is never stored. */
  steadied(evidence: Evidence): Evidence;
}

export const released = ({ decided: { kept: _, ...decided }, ...evidence }: Evidence): Evidence => ({
  ...evidence,
  decided,
});

const matchedBy = ({
  date,
  amount_cents,
  decided: { flow, split, paid_by, payments, apart, cash },
}: Evidence): unknown[] => [date, amount_cents, flow, split, paid_by, payments, apart, cash];

/** A new word on what was kept, such as a person's match, is followed: it lets go of the expenses that it is about. */
export function lettingGo(inner: Evidence[], save: Evidence[], stored: Map<string, Evidence>): Evidence[] {
  const isRestated = (now: Evidence): boolean =>
    !isDeepStrictEqual(matchedBy(stored.get(now.id) ?? now), matchedBy(now));
  if (!save.some(({ decided }) => decided.kept) || !save.some(isRestated)) return inner;
  const placeOf = ({ expense_id, unit_id }: Evidence): string => expense_id ?? unit_id;
  const places = new Set(save.map(placeOf));
  return inner.map((each) => (places.has(placeOf(each)) ? released(each) : each));
}

export function openStanding(workspace: Workspace, voiding?: { expense_id: string; voided: boolean }): Standing {
  const { sql } = workspace;
  const closed = new Set(closedMonthKeys(sql));
  const expenses = new Map<string, ExpenseRow>();
  const rowOfItem = new Map<string | null, Evidence>();
  const rows = new Map<string, Evidence>();
  const closedUnits = new Set<string>();
  let allocations = Map.groupBy(allocationsIn([]), ({ bill }) => bill);
  let allocated = new Set<string | null>();

  const live = (id: string | null): ExpenseRow | undefined => {
    const row = expenses.get(id ?? "");
    return row?.merged_into ? undefined : row;
  };
  const isClosed = (date: string): boolean => closed.has(date.slice(0, 7));
  const isVoided = (id: string | null): boolean =>
    id === voiding?.expense_id ? voiding.voided : live(id)?.voided === 1;
  const isFrozen = ({ expense_id }: Evidence): boolean => isClosed(live(expense_id)?.date ?? "");

  function withClosedPayments(evidence: Evidence): Evidence {
    const { match_id, decided } = evidence;
    if (!match_id || !isPurchase(evidence) || !(isFrozen(evidence) || isVoided(evidence.expense_id))) return evidence;
    // What a person has just parted is not put together again.
    const parted = new Set(decided.apart?.map((id) => rows.get(id)?.unit_id));
    const row = rowOfItem.get(match_id);
    // A later month's payment changes no closed figure. It is decided afresh, so a doubt about it stays open.
    const payments = (allocations.get(match_id) ?? [])
      .filter(
        ({ payment, final }) =>
          !parted.has(payment) && (final || closedUnits.has(payment) || isVoided(evidence.expense_id)),
      )
      .map(({ payment, cents, bill: _, ...more }) => ({ row: payment, amount_cents: cents, ...more }));
    const tie = row && !parted.has(row.unit_id) && { paid_by: row.id };
    return { ...evidence, decided: { ...tie, ...(payments.length > 0 && { payments }), ...decided } };
  }

  return {
    expenses,
    isClosed,
    isVoided,
    isFrozen,
    note(evidence) {
      const ids = new Set(evidence.flatMap(({ expense_id, home_id }) => [expense_id ?? [], home_id ?? []].flat()));
      for (const row of expenseRows(sql, ids.difference(expenses))) expenses.set(row.id, row);
      for (const row of evidence.filter(isRow)) {
        rows.set(row.id, row);
        if (!isClosed(row.date)) continue;
        closedUnits.add(row.unit_id);
        rowOfItem.set(row.match_id, row);
      }
      const stored = allocationsIn(workspace.parts);
      allocations = Map.groupBy(stored, ({ bill }) => bill);
      allocated = new Set(stored.flatMap(({ bill, payment }) => [bill, payment]));
    },
    isKept: ({ expense_id, match_id, decided }) =>
      decided.kept !== undefined || (isVoided(expense_id) && !allocated.has(match_id)),
    steadied(evidence) {
      const { flow, date, decided } = evidence;
      if (flow && isClosed(date)) return { ...evidence, decided: { flow, ...decided } };
      const expense = isPurchase(evidence) && isClosed(decided.date ?? date) && live(evidence.expense_id);
      const closed = expense && { id: expense.id, amount_cents: expense.amount_cents };
      return withClosedPayments(closed ? { ...evidence, decided: { ...decided, closed } } : evidence);
    },
  };
}
