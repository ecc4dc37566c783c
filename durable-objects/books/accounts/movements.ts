// An account's rows, each counted once and on the day that the bank counts it.

import type { Figures } from "../../../src/shared/books/accounts/balances.ts";
import { asNumber, only, select } from "../query.ts";

/** A condition on a row of `evidence`. A pending row that a person dropped for its posted one never moved money. */
export const NOT_DROPPED = `(marks ->> 'superseded' is null or not exists (select 1 from expenses where id = expense_id and voided))`;

const NEAR = "date between date(?2, '-45 days') and date(?3, '+45 days')";

const sightings = (rows: string): string => `select id, unit_id, amount_cents, row.currency, flow, expense_id,
    row.document_id, period_from, closing_cents, coalesce(posted_date, date) as day,
    max(coalesce(period_from, first_date), min(coalesce(period_to, last_date), coalesce(posted_date, date))) as within
  from ${rows} cross join statements on statements.document_id = row.document_id and statements.account = row.account
  where side in ('debit', 'check', 'credit') and ${NEAR} and row.account = ?1 and ${NOT_DROPPED}`;

const IS_COUNTED = "counted_on between date(?2, '+1 day') and ?3";

/** `MOVEMENTS`, of only the units that a query selects. */
export const movementsAmong = (units: string): string => `select unit_id, -max(amount_cents) as amount_cents,
    max(currency) as currency, max(flow) as flow, max(expense_id) as expense_id, min(id) as row_id, coalesce(
      max(within) filter (where closing_cents is not null and period_from is not null),
      max(within) filter (where closing_cents is not null), max(day)) as counted_on
  from (${sightings("evidence as row indexed by evidence_by_unit")} and unit_id in (${units}))
  group by unit_id having (?4 is null or max(document_id = ?4)) and ${IS_COUNTED}`;

/** The units that would be met more than once: in several documents, or in one with several parts in the account. */
const REPEATED = `select unit_id from evidence indexed by evidence_repeats where id != unit_id and ${NEAR}
  union all select unit_id from evidence indexed by evidence_by_document
  where document_id in (select document_id from statements where account = ?1 group by document_id having count(*) > 1)`;

/**
 * Selects the rows, signed as the bank's, of the account ?1, after the day ?2 and up to
 * ?3. With a document ?4, only those that it shows. A statement with balances counts each of its rows within its own
 * days, whatever day of purchase or of posting another file gives. Most rows are shown once, and grouping those too
 * would take most of the time.
 */
export const MOVEMENTS = `select unit_id, -amount_cents as amount_cents, currency, flow, expense_id, id as row_id,
    iif(closing_cents is null, day, within) as counted_on
  from (${sightings("evidence as row indexed by evidence_by_day")})
  where (?4 is null or document_id = ?4) and ${IS_COUNTED} and unit_id not in (${REPEATED})
  union all ${movementsAmong(REPEATED)}`;

const SUM = { count: asNumber("count(*)"), cents: asNumber("coalesce(sum(amount_cents), 0)") };

export const rowsBetween =
  (sql: SqlStorage, account: string, currency: string): Figures["between"] =>
  (after, through, document_id) =>
    after >= through
      ? { count: 0, cents: 0 }
      : only(
          select(
            sql,
            SUM,
            `from (${MOVEMENTS}) where currency = ?5`,
            account,
            after,
            through,
            document_id ?? null,
            currency,
          ),
        );
