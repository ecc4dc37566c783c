import type { Change } from "./change.ts";
import type { StoredExpense } from "./expenses.ts";
import { handOverLines } from "./line-items.ts";
import { guardDate } from "./locks.ts";

/** Called before an expense's row really changes. A Refusal thrown here undoes the whole change. */
export function guardExpense(change: Change, before: StoredExpense | null, after: StoredExpense): void {
  // Both dates count, so that an expense can move neither into a closed month nor out of one.
  guardDate(change.sql, after.date);
  if (before && before.date !== after.date) guardDate(change.sql, before.date);
  if (after.merged_into) handOverLines(change, after.id, after.merged_into);
}
