import type { Change } from "./change.ts";
import type { StoredExpense } from "./expenses.ts";

/** Called before an expense's row really changes. A Refusal thrown here undoes the whole change. */
export function guardExpense(_change: Change, _before: StoredExpense | null, _after: StoredExpense): void {}
