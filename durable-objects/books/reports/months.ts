import { z } from "zod";
import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import type { Month, MonthReview, Some } from "../../../src/shared/books/contracts/months.ts";
import { daysOf, problemsOf } from "../../../src/shared/books/reconcile.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { outstandingAt } from "../accounts/outstanding.ts";
import { reconcileAccounts } from "../accounts/reconciling.ts";
import { announce, type Change, record } from "../change.ts";
import { catchUpAll } from "../directory/catch-up.ts";
import { countableLines, STANDING } from "../editing/line-items.ts";
import { closedMonthKeys } from "../editing/locks.ts";
import { asJson, asNumber, asText, insert, only, select, selectColumn } from "../query.ts";
import { closedMonths, expenses } from "../tables.ts";
import { WITHOUT_PAYMENT, WITHOUT_RECEIPT } from "./lacks.ts";

const IDS_SHOWN = 1_000;
export const ALL_TIME: Days = { from: "0000-01-01", to: "9999-12-31" };

type Total = Month["totals"][number] & { month: string };

function monthOf(sql: SqlStorage, month: string, totals: Total[]): Month {
  const { at, actor, reason } = closedMonths;
  const [closed = null] = select(sql, { at, by: actor, reason }, "from closed_months where month = ?", month);
  return { month, status: closed ? "closed" : "open", closed, totals: totals.map(({ month: _, ...total }) => total) };
}

const TOTAL = {
  month: asText("substr(date, 1, 7)"),
  currency: expenses.currency,
  expenses: asNumber("count(*)"),
  amount_cents: asNumber("sum(amount_cents)"),
};

const totalsIn = (sql: SqlStorage, { from, to }: Days): Total[] =>
  select(sql, TOTAL, `from expenses where date between ? and ? and ${STANDING} group by 1, 2 order by 1, 2`, from, to);

export function listMonths(sql: SqlStorage): Month[] {
  const totals = Map.groupBy(totalsIn(sql, ALL_TIME), ({ month }) => month);

  const months = new Set([...totals.keys(), ...closedMonthKeys(sql)]);
  return [...months].sort().map((month) => monthOf(sql, month, totals.get(month) ?? []));
}

const some = (ids: string[]): Some => ({ count: ids.length, ids: ids.slice(0, IDS_SHOWN) });

export function reviewMonth(sql: SqlStorage, month: string, held: string[]): MonthReview {
  const days = daysOf(month);
  const within = `from expenses where substr(date, 1, 7) = ? and ${STANDING}`;
  // Gathered in SQL, since making an object of every row costs more than finding it.
  const ids = asJson("json_group_array(id)", z.array(z.string()));
  const find = (query: string): Some => some(only(selectColumn(sql, ids, `from (${query})`, month)));
  const lists = {
    without_receipt: find(`select id ${within} and ${WITHOUT_RECEIPT}`),
    without_payment: find(`select id ${within} and ${WITHOUT_PAYMENT}`),
    uncategorised: find(`select id from (${countableLines}) where substr(date, 1, 7) = ? and category is null`),
    uncategorised_income: find(`select row_id as id from income
      where date > ?1 and date < ?1 || '-99' and category is null`),
    // A deposit that two accounts show has no expense.
    open_notes: find(`select id from review_notes where status = 'open'
      and (exists (select 1 from review_note_expenses cross join expenses on expenses.id = expense_id
          where note_id = review_notes.id and substr(date, 1, 7) = ?1 and ${STANDING})
        or review_notes.kind = 'same_account' and exists (
          select 1 from json_each(subjects) cross join evidence on evidence.id = value where substr(date, 1, 7) = ?1))`),
    held_documents: some(held),
  };
  const accounts = reconcileAccounts(sql, days);
  const reconciled = accounts.length > 0 && accounts.every((account) => account.reconciled);
  const counts = Object.entries({
    "Expenses with no receipt": lists.without_receipt,
    "Expenses with no payment": lists.without_payment,
    "Expenses with no category": lists.uncategorised,
    "Open review notes": lists.open_notes,
    "Held documents": lists.held_documents,
  }).flatMap(([what, { count }]) => (count > 0 ? `${what}: ${count}.` : []));
  const open_items = [...accounts.flatMap(problemsOf), ...counts];
  return {
    ...monthOf(sql, month, totalsIn(sql, days)),
    reconciled,
    accounts,
    ...outstandingAt(sql, days),
    ...lists,
    open_items,
  };
}

export function closeMonth(change: Change, month: string, held: string[], reason: string | null): MonthReview {
  const { sql, at, actor } = change;
  const review = reviewMonth(sql, month, held);
  const { open_items, totals } = review;
  if (review.closed) return review;
  if (open_items.length > 0 && reason === null) {
    throw new Refusal(409, `${month} is not ready to close. ${open_items.join(" ")} Give a reason to close it anyway.`);
  }
  const closed = { at, by: actor, reason };
  insert(sql, closedMonths, { month, at, actor, reason });
  record(change, "closed_months", month, null, closed);
  announce(change, month, `Closed ${month}${reason ? `: ${reason}` : "."}`, { reason, totals, open_items });
  return { ...review, status: "closed", closed };
}

export function reopenMonth(change: Change, month: string, reason: string): Month {
  const { sql } = change;
  const { closed } = monthOf(sql, month, []);
  if (!closed) throw new Refusal(409, `${month} is not closed.`);
  sql.exec("delete from closed_months where month = ?", month);
  record(change, "closed_months", month, closed, null);
  catchUpAll(change);
  announce(change, month, `Reopened ${month}: ${reason}`, { reason });
  return monthOf(sql, month, totalsIn(sql, daysOf(month)));
}
