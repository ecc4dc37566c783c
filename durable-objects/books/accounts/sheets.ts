// A stored statement and its rows, as the code that compares statements takes them.

import { dateOf, dayOf, isPending } from "../../../src/shared/finance/matching/claims.ts";
import {
  countsFromOne,
  POSTING_DAYS,
  type Sheet,
  type Sighting,
} from "../../../src/shared/finance/matching/same-rows.ts";
import { asNumber, asText, exists, orNull, pick, select } from "../query.ts";
import { evidence, type StatementRecord } from "../tables.ts";

export type StoredRow = Sighting & { unit_id: string };
export type Window = [from: string, to: string];

/** Binds a document and an account. */
export const OWN_ROWS =
  "from evidence where document_id = ? and account is ? and +side in ('debit', 'check', 'credit')";

export function toSheet<Row>(
  { kind, on_paper, first_date, last_date, period_from, period_to }: StatementRecord,
  rows: Row[],
): Sheet<Row> {
  const period = period_from && period_to ? { from: period_from, to: period_to } : null;
  const dates = [first_date, last_date, period_from, period_to].filter((date) => date !== null).sort();
  return {
    kind: on_paper && kind === "statement" ? "printed" : kind,
    first_date: dates[0] ?? "",
    last_date: dates.at(-1) ?? "",
    period,
    rows,
  };
}

/** The days on which another statement may show its rows: twice the delay of posting, since both dates may differ. */
export function windowOf(statement: StatementRecord): Window | null {
  if (!statement.first_date) return null;
  const { first_date, last_date } = toSheet(statement, []);
  return [dateOf(dayOf(first_date) - 2 * POSTING_DAYS), dateOf(dayOf(last_date) + 2 * POSTING_DAYS)];
}

export const meets = ({ first_date, last_date }: StatementRecord, [from, to]: Window): boolean =>
  first_date !== null && last_date !== null && last_date >= from && first_date <= to;

const SIGHTING = {
  ...pick(evidence, "date", "posted_date", "currency", "vendor", "vendor_key", "bank_id", "check_number", "unit_id"),
  description: asText("coalesce(description, '')"),
  amount_cents: asNumber("coalesce(marks ->> '$.corrected.amount_cents', amount_cents)"),
  corrects: orNull(asText("marks ->> 'corrects'")),
};

/** As the bank sent them, whatever it has taken back since. */
export const storedRows = (
  sql: SqlStorage,
  { document_id, account }: StatementRecord,
  window: Window = ["", "9"],
): StoredRow[] =>
  select(sql, SIGHTING, `${OWN_ROWS} and +date between ? and ? order by id`, document_id, account, ...window);

/** Gives another statement's rows in the window, or none where a glance shows that none can be one of `rows`. */
export function rowsBeside(sql: SqlStorage, rows: Sighting[], window: Window): (other: StatementRecord) => StoredRow[] {
  const amounts = JSON.stringify([...new Set(rows.map(({ amount_cents }) => amount_cents))]);
  const [hasIds, hasPending] = [Number(rows.some(({ bank_id }) => bank_id)), Number(rows.some(isPending))];
  const isCounted = countsFromOne(rows);
  return (other) => {
    const shared = exists(
      sql,
      ` ${OWN_ROWS} and +date between ? and ? and (+amount_cents in (select value from json_each(?))
         or +amount_cents = 0 or (? and bank_id is not null) or ? or description like '%pending%')`,
      ...[other.document_id, other.account, ...window, amounts, hasIds, hasPending],
    );
    if (!shared) return [];
    const theirs = storedRows(sql, other, window);
    const restarts = isCounted && countsFromOne(storedRows(sql, other));
    return restarts ? theirs.map((row) => ({ ...row, bank_id: null })) : theirs;
  };
}
