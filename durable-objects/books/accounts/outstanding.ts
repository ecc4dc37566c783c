// What the books know of and the bank does not yet, or knows otherwise.

import { alias } from "drizzle-orm/sqlite-core";
import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import type { MonthReview } from "../../../src/shared/books/contracts/months.ts";
import { STANDING } from "../editing/line-items.ts";
import { asText, orNull, pick, select } from "../query.ts";
import { evidence, expenses } from "../tables.ts";

const MAX_LISTED = 1_000;

type Lists = Pick<MonthReview, "outstanding_checks" | "unpaid_bills" | "differing_checks">;

const [entry, row] = [alias(evidence, "entry"), alias(evidence, "row")];

/** A check may be cleared by a row that is no expense, and a picture's unconfirmed line is no figure to list. */
const OUTSTANDING = `from evidence as entry where side = 'ledger' and date <= ?1 and amount_cents != 0
    and marks ->> 'picture' is not 'unconfirmed'
    and not exists (select 1 from evidence as row where row.expense_id = entry.expense_id and row.match_id = entry.match_id
      and row.flow is not null and coalesce(row.posted_date, row.date) <= ?1)
    and not exists (select 1 from evidence as row where row.check_number = entry.check_number
      and row.flow is not null and coalesce(row.posted_date, row.date) between coalesce(date(entry.date, '-30 days'), '') and ?1)
  group by coalesce(check_number, unit_id), amount_cents order by entry.date, check_number`;

const UNPAID = `from expenses indexed by expenses_owed
  where owed_cents > 0 and date <= ?1 and ${STANDING} order by date desc`;

const DIFFERING = `from evidence as row indexed by evidence_by_day cross join evidence as entry on entry.check_number = row.check_number
  where row.side = 'check' and row.date between ?2 and ?1 and entry.side = 'ledger' and entry.match_id = row.match_id
    and entry.amount_cents != row.amount_cents
  group by row.unit_id order by row.date`;

export function outstandingAt(sql: SqlStorage, { from, to }: Days): Lists {
  const outstanding = {
    ...pick(entry, "check_number", "amount_cents", "currency"),
    date: orNull(asText("nullif(entry.date, '')")),
    payee: entry.vendor,
    document_id: asText(entry.document_id),
  };
  const unpaid = { expense_id: expenses.id, ...pick(expenses, "date", "description", "owed_cents", "currency") };
  const differing = {
    ...pick(row, "check_number", "date", "currency", "expense_id"),
    payee: entry.vendor,
    ledger_cents: entry.amount_cents,
    bank_cents: row.amount_cents,
  };
  return {
    outstanding_checks: select(sql, outstanding, `${OUTSTANDING} limit ${MAX_LISTED}`, to),
    unpaid_bills: select(sql, unpaid, `${UNPAID} limit ${MAX_LISTED}`, to),
    differing_checks: select(sql, differing, `${DIFFERING} limit ${MAX_LISTED}`, to, from),
  };
}
