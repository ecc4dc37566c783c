// A closed month's figures never change. What changes none of them, such as a later payment, is simply taken in.

import { isDeepStrictEqual } from "node:util";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import type { Evidence } from "../evidence.ts";
import type { ExpenseRow, ExpenseWrite } from "../expenses.ts";
import type { Derived } from "../matching/derive.ts";
import type { Standing } from "../matching/standing.ts";
import { exists } from "../query.ts";
import { guardDate } from "./locks.ts";

/**
 * Gives the expense that evidence was on, if any. A closed figure stays with the purchase or row of its own month, so
 * a later payment that is taken off a closed bill goes back to its own date.
 */
export function formerExpenseFinder(
  was: Map<string, Evidence>,
  { expenses, isClosed }: Standing,
): (evidence: Evidence) => ExpenseRow[] {
  const anchors = (each: Evidence): boolean => isClosed(each.date) && (isPurchase(each) || isRow(each));
  const anchored = new Set(
    was
      .values()
      .filter(anchors)
      .map(({ expense_id }) => expense_id),
  );
  return ({ id }) => {
    const stored = was.get(id);
    const expense = expenses.get(stored?.expense_id ?? "");
    if (!stored || !expense) return [];
    return isClosed(expense.date) && anchored.has(expense.id) && !anchors(stored) ? [] : [expense];
  };
}

/** A late document may give an expense another date or category. It neither leaves nor enters a closed month for that. */
export function keepingClosedFigures(derived: Derived, earlier: ExpenseRow[], { isClosed }: Standing): Derived {
  const closed = earlier.find(({ date }) => isClosed(date));
  if (!closed) return isClosed(derived.date) && earlier[0] ? { ...derived, date: earlier[0].date } : derived;
  const { date, category, category_by, lesson_id, guess_reason, amount_cents, currency, fund } = closed;
  const filed = category === derived.category ? {} : { category, category_by, lesson_id, guess_reason };
  // A foreign bill stays in its own currency when the bank's figure comes too late.
  return { ...derived, date, fund, ...filed, ...(currency !== derived.currency && { amount_cents, currency }) };
}

/** Called before expenses' rows really change. A Refusal thrown here undoes the whole change. */
export function guardExpenses(change: Change, writes: ExpenseWrite[]): void {
  const sums = new Map<string, number>();
  for (const { before, after } of writes) {
    for (const [row, sign] of [
      [before, -1],
      [after, 1],
    ] as const) {
      if (!row || row.merged_into || row.voided) continue;
      const key = `${row.date.slice(0, 7)} ${row.currency} ${row.category} ${row.fund}`;
      sums.set(key, (sums.get(key) ?? 0) + sign * row.amount_cents);
    }
  }
  for (const month of new Set(sums.entries().flatMap(([key, sum]) => (sum === 0 ? [] : [key.slice(0, 7)]))))
    guardDate(change.sql, month);
}

interface Placing {
  before: Map<string, Evidence>;
  changed: Evidence[];
  removed: Evidence[];
  placed: Evidence[];
}

const statement = ({ date, amount_cents, currency, category, vouched, decided }: Evidence): unknown[] => [
  decided.date ?? date,
  decided.amount_cents ?? amount_cents,
  currency,
  category,
  vouched,
  decided.split,
];

/**
 * A deposit, a transfer, a correction or a voided receipt may change no total, but does change what a closed month held.
 * A row that another statement shows too may come and go: a year's download must not wait for January.
 */
export function guardEvidence(
  sql: SqlStorage,
  standing: Standing,
  { before, changed, removed, placed }: Placing,
): void {
  if (!exists(sql, "from closed_months")) return;
  const remaining = new Set(placed.map(({ unit_id }) => unit_id));
  const isNewOrOther = ({ id, unit_id, flow }: Evidence): boolean =>
    before.has(id) ? before.get(id)?.flow !== flow : id === unit_id;
  const rows = [...changed.filter(isNewOrOther), ...removed.filter(({ unit_id }) => !remaining.has(unit_id))];
  // What takes over the edits of removed evidence says nothing new.
  const restated = (removed.length > 0 ? [] : changed).flatMap((evidence) => {
    const was = before.get(evidence.id);
    return was && !isDeepStrictEqual(statement(was), statement(evidence)) ? [was, evidence] : [];
  });
  const entered = new Map(
    [...placed, ...removed].flatMap(({ unit_id, marks }) => (marks.entered_on ? [[unit_id, marks.entered_on]] : [])),
  );
  const dates = [
    ...[...rows, ...restated.filter(({ decided }) => decided.split)]
      .filter(isRow)
      .map(({ date, unit_id }) => entered.get(unit_id) ?? date),
    ...[...restated, ...removed.filter(isPurchase)].flatMap(
      ({ expense_id }) => standing.expenses.get(expense_id ?? "")?.date ?? [],
    ),
    // A date that a person gives is refused, and not quietly left as it was.
    ...restated.flatMap(({ id, vouched, decided, date }) =>
      vouched.date !== before.get(id)?.vouched.date ? (decided.date ?? date) : [],
    ),
  ];
  for (const date of new Set(dates)) guardDate(sql, date);
}
