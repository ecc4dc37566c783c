import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import type { MonthTab } from "../../../src/shared/books/contracts/months.ts";
import { STANDING, withLineItems } from "../editing/line-items.ts";
import { getExpense } from "../expenses.ts";
import { asNumber, asText, select } from "../query.ts";

const firstMonthAfter = (date: string): string =>
  `select substr(date, 1, 7) from expenses indexed by expenses_by_date where date > ${date} and ${STANDING} order by date limit 1`;

/** It hops along the date index from month to month, so its cost does not grow with the expenses. */
export const monthKeys = (sql: SqlStorage): MonthTab[] =>
  select(
    sql,
    { month: asText("month"), closed: asNumber("month in (select month from closed_months)") },
    `from (with recursive found (month) as (
         select (${firstMonthAfter("''")})
         union all select (${firstMonthAfter("found.month || '-99'")}) from found where month is not null)
       select month from found) where month is not null`,
  ).map(({ month, closed }) => ({ month, closed: closed === 1 }));

export function lineItems(sql: SqlStorage, id: string): Expense[] {
  const expense = getExpense(sql, id);
  return expense.role === "PARENT" ? withLineItems(sql, expense).slice(1) : [];
}
