import type { Expense } from "../../src/shared/contracts/expenses.ts";

/** The expense with its role, and then its line items. */
export const withLineItems = (_sql: SqlStorage, expense: Expense): Expense[] => [expense];
