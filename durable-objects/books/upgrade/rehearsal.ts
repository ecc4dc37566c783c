// Tries a revision, takes it back, and tells which figures it would change.

import { isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import type { Evidence } from "../evidence.ts";
import type { StoredExpense } from "../expenses.ts";
import { type Revised, revise } from "../matching/attachments.ts";
import { dbOf } from "../query.ts";
import { closedMonths } from "../tables.ts";

/** Money that would be counted otherwise, with all that it shares an expense with, now or then. */
export interface Difference {
  /** As it is now. */
  evidence: Evidence[];
  before: StoredExpense[];
  after: StoredExpense[];
  /** The rows that would have another flow, with that flow. */
  resorted: Evidence[];
}

const TAKEN_BACK = new Error("A rehearsal is rolled back.");

const counts = (expense: StoredExpense | null | undefined): expense is StoredExpense =>
  !!expense && !expense.merged_into && !expense.voided;

const figuresOf = (expense: StoredExpense | null): string =>
  counts(expense) ? [expense.date, expense.amount_cents, expense.currency, expense.category].join() : "";

function differencesOf({ writes, expenses, before, placed, parts }: Revised): Difference[] {
  const written = new Map(writes.map(({ after }) => [after.id, after]));
  const isResorted = (now: Evidence): boolean => isRow(now) && now.flow !== before.get(now.id)?.flow;
  const changed = [
    ...writes.flatMap((write) => (figuresOf(write.before) === figuresOf(write.after) ? [] : write.after.id)),
    ...placed.filter(isResorted).map(({ unit_id }) => unit_id),
  ];
  const links = [...before.values(), ...placed, ...parts].flatMap(({ unit_id, expense_id }) =>
    expense_id
      ? [
          { from: unit_id, to: expense_id },
          { from: expense_id, to: unit_id },
        ]
      : [],
  );
  const linksOf = Map.groupBy(links, ({ from }) => from);
  const units = Map.groupBy(placed, ({ unit_id }) => unit_id);
  const seen = new Set<string>();
  return changed.flatMap((start) => {
    if (seen.has(start)) return [];
    const group = new Set([start]);
    for (const id of group) {
      seen.add(id);
      for (const { to } of linksOf.get(id) ?? []) group.add(to);
    }
    const ids = [...group];
    const now = ids.flatMap((id) => units.get(id) ?? []);
    return {
      evidence: now.flatMap(({ id }) => before.get(id) ?? []),
      before: ids.map((id): StoredExpense | undefined => expenses.get(id)).filter(counts),
      after: ids.map((id) => written.get(id) ?? expenses.get(id)).filter(counts),
      resorted: [...new Map(now.filter(isResorted).map((row) => [row.unit_id, row])).values()],
    };
  });
}

/** As if no month were closed, so that what a closed month hides is shown too. */
export function rehearse(change: Change, save: Evidence[]): Difference[] {
  let differences: Difference[] = [];
  try {
    change.savepoint(() => {
      dbOf(change.sql).delete(closedMonths).run();
      differences = differencesOf(revise(change, { save, bulk: true }));
      throw TAKEN_BACK;
    });
  } catch (error) {
    if (error !== TAKEN_BACK) throw error;
  }
  return differences;
}

export const datesOf = ({ before, after, resorted }: Difference): string[] =>
  [...before, ...after, ...resorted].map(({ date }) => date);
