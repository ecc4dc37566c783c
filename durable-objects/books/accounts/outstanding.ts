// What the books know of and the bank does not yet, or knows otherwise.
import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import type { MonthReview } from "../../../src/shared/books/contracts/months.ts";
import { STANDING } from "../editing/line-items.ts";

const MAX_LISTED = 1_000;

type Lists = Pick<MonthReview, "outstanding_checks" | "unpaid_bills" | "differing_checks">;

/** A check may be cleared by a row that is no expense, and a picture's unconfirmed line is no figure to list. */
const OUTSTANDING = `select check_number, nullif(date, '') as date, vendor as payee, amount_cents, currency, document_id
  from evidence as entry where side = 'ledger' and date <= ?1 and amount_cents != 0
    and marks ->> 'picture' is not 'unconfirmed'
    and not exists (select 1 from evidence as row where row.expense_id = entry.expense_id and row.match_id = entry.match_id
      and row.flow is not null and coalesce(row.posted_date, row.date) <= ?1)
    and not exists (select 1 from evidence as row where row.check_number = entry.check_number
      and row.flow is not null and coalesce(row.posted_date, row.date) between coalesce(date(entry.date, '-30 days'), '') and ?1)
  group by coalesce(check_number, unit_id), amount_cents order by entry.date, check_number`;

const UNPAID = `select id as expense_id, date, description, owed_cents, currency from expenses indexed by expenses_owed
  where owed_cents > 0 and date <= ?1 and ${STANDING} order by date desc`;

const DIFFERING = `select row.check_number, row.date, entry.vendor as payee, entry.amount_cents as ledger_cents,
    row.amount_cents as bank_cents, row.currency, row.expense_id
  from evidence as row indexed by evidence_by_day cross join evidence as entry on entry.check_number = row.check_number
  where row.side = 'check' and row.date between ?2 and ?1 and entry.side = 'ledger' and entry.match_id = row.match_id
    and entry.amount_cents != row.amount_cents
  group by row.unit_id order by row.date`;

export function outstandingAt(sql: SqlStorage, { from, to }: Days): Lists {
  const list = <Name extends keyof Lists>(query: string, ...days: string[]): Lists[Name][number][] =>
    sql.exec<Lists[Name][number]>(`${query} limit ${MAX_LISTED}`, ...days).toArray();
  return {
    outstanding_checks: list<"outstanding_checks">(OUTSTANDING, to),
    unpaid_bills: list<"unpaid_bills">(UNPAID, to),
    differing_checks: list<"differing_checks">(DIFFERING, to, from),
  };
}
