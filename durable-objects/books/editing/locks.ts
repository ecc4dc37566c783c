// A closed month refuses every change to its expenses.

import { shift } from "../../../src/shared/books/accounts/balances.ts";
import { daysOf } from "../../../src/shared/books/reconcile.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { exists, jsonBatches, selectColumn } from "../query.ts";
import { closedMonths, expenses } from "../tables.ts";

const closed = (month: string, what: string): Refusal =>
  new Refusal(
    409,
    `The month ${month} is closed, and ${what}. Reopen it first, with Reopen on that month's page. Or run: mazda reopen ${month} --reason "...".`,
  );

export const closedMonthKeys = (sql: SqlStorage): string[] =>
  selectColumn(sql, closedMonths.month, "from closed_months");

export const firstOpenDay = (closed: Set<string>, date: string): string =>
  closed.has(date.slice(0, 7)) ? firstOpenDay(closed, shift(daysOf(date.slice(0, 7)).to, 1)) : date;

export function guardDate(sql: SqlStorage, date: string): void {
  const month = date.slice(0, 7);
  if (exists(sql, "from closed_months where month = ?", month)) {
    throw closed(month, "this would change its books");
  }
}

/** Those of the expenses that are in a closed month. */
export function lockedAmong(sql: SqlStorage, expense_ids: (string | null)[]): Set<string | null> {
  const query = `from json_each(?) cross join expenses on expenses.id = value
    cross join closed_months on month = substr(date, 1, 7)`;
  return new Set([...jsonBatches(expense_ids)].flatMap((batch) => selectColumn(sql, expenses.id, query, batch)));
}

/** Another functional class would change what a closed month reported, although no expense is written. */
export function guardCategory(sql: SqlStorage, key: string): void {
  const month = lastClosedWith(sql, key);
  if (month) throw closed(month, `it has expenses in the category ${key}`);
}

/** The last closed month with an expense in the category. */
export const lastClosedWith = (sql: SqlStorage, key: string): string | undefined =>
  selectColumn(
    sql,
    closedMonths.month,
    `from expenses join closed_months on month = substr(date, 1, 7)
     where merged_into is null and (category = ?1 or id in (select parent_id from line_items where category = ?1))
     order by month desc limit 1`,
    key,
  )[0];
