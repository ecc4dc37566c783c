// Holds each account's month against the bank's balances, and against the books.

import { z } from "zod";
import { type Balanced, monthBalances, shift } from "../../../src/shared/books/accounts/balances.ts";
import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import { PART_OF_FLOW, PartKind } from "../../../src/shared/books/contracts/expenses.ts";
import { type AccountCheck, AccountMonth } from "../../../src/shared/books/contracts/months.ts";
import { checkStatements, isReconciled } from "../../../src/shared/books/reconcile.ts";
import { addUp } from "../../../src/shared/core/money.ts";
import { file } from "../../../src/shared/finance/vendors.ts";
import { asJson, asNumber, asText, only, select, selectColumn } from "../query.ts";
import { type KnownAccount, knownAccounts } from "./accounts.ts";
import { MOVEMENTS, NOT_DROPPED } from "./movements.ts";
import { OWN_ROWS } from "./sheets.ts";

const MAX_LISTED = 1_000;

type Explained = Pick<
  AccountMonth,
  "rows_cents" | "income_cents" | "transfers_cents" | "unsorted_cents" | "paid_cents" | "mismatches"
>;

/** Each row of an account's statements from the day ?2 to ?3, once, with the days that all its documents have in common. */
const UNITS = `from statements as source cross join evidence as row
    on row.document_id = source.document_id and row.account is source.account
  where source.account is ?1 and source.last_date >= date(?2, '-60 days') and source.first_date <= date(?3, '+60 days')
    and +flow is not null and ${NOT_DROPPED}
  group by row.unit_id`;

const UNIT = {
  cents: asNumber("-max(row.amount_cents)"),
  day: asText("min(coalesce(row.posted_date, row.date))"),
  from: asText("max(coalesce(source.period_from, source.first_date))"),
  to: asText("min(coalesce(source.period_to, source.last_date))"),
  documents: asText("json_group_array(distinct row.document_id)"),
};

/**
 * Sums any of these statements, from one reading for them all: its own rows, and those that only an overlapping download
 * has for its days. A row that two files share counts once.
 */
function distinctRows(sql: SqlStorage, account: string, statements: Balanced[]): (statement: Balanced) => number {
  const days = statements.flatMap(({ from, to }) => [from, to]).sort();
  const units = days[0] ? select(sql, UNIT, UNITS, account, days[0], days.at(-1) ?? null) : [];
  const shown = new Map<string, typeof units>();
  for (const unit of units) for (const document_id of JSON.parse(unit.documents)) file(shown, document_id, unit);
  const byDay = [...Map.groupBy(units, ({ day }) => day)];
  return ({ document_id, from, to, has_period }) => {
    // A download that prints no period may have been cut in the middle of its first or last day.
    const [first, last] = has_period ? [from, to] : [shift(from, 1), shift(to, -1)];
    const beside = byDay
      .flatMap(([day, own]) => (day >= first && day <= last ? own : []))
      .filter((unit) => unit.from < to && unit.to > from);
    return addUp(Array.from(new Set([...(shown.get(document_id) ?? []), ...beside]), ({ cents }) => cents));
  };
}

const OWN_SUM = asNumber("coalesce(-sum(amount_cents), 0)");

function statementsOf(sql: SqlStorage, { key, name, statements }: KnownAccount, days: Days): AccountCheck {
  const overlapped = new Set(
    statements
      .filter(({ from, to }) => from <= days.to && to >= days.from)
      .filter((each) => statements.some((other) => other !== each && other.from < each.to && other.to > each.from)),
  );
  const sumShared = distinctRows(sql, key, [...overlapped]);
  // The usual case need not read the statements on either side.
  const checked = checkStatements(days, statements, (each) =>
    overlapped.has(each) ? sumShared(each) : only(selectColumn(sql, OWN_SUM, OWN_ROWS, each.document_id, key)),
  );
  return { account: key, name, ...checked };
}

/** An account is expected in every month from its first statement on. */
const expectedIn = (sql: SqlStorage, days: Days): KnownAccount[] =>
  knownAccounts(sql).filter(({ statements }) => statements.some(({ from }) => from <= days.to));

export const checkAccounts = (sql: SqlStorage, days: Days): AccountCheck[] =>
  expectedIn(sql, days).map((account) => statementsOf(sql, account, days));

// A row that has no parts of its own is one part, of its flow.
const PARTS = `with moved as materialized (${MOVEMENTS}), own as (
  select kind, -parts.amount_cents as amount_cents, parts.expense_id, currency from moved cross join parts using (unit_id)
  union all
  select '${JSON.stringify(PART_OF_FLOW)}' ->> flow, amount_cents, expense_id, currency from moved
  where not exists (select 1 from parts where parts.unit_id = moved.unit_id))`;

/** What is overpaid is not owed, so it cannot make up for an expense that was priced down. */
const MISMATCHES = `with met as materialized (
    select distinct expense_id, currency from own where kind = 'expense' and expense_id is not null
  ), paying as (
    select expense_id, currency, amount_cents from met cross join parts using (expense_id) where kind = 'expense'
    union all
    select expense_id, met.currency, max(amount_cents) from met cross join evidence using (expense_id)
    where +flow in ('purchase', 'refund') and not exists (select 1 from parts where parts.unit_id = evidence.unit_id)
    group by unit_id
  )
  select expense_id, description, date, voided, expenses.currency, sum(paying.amount_cents) as bank_cents,
    iif(voided, 0, expenses.amount_cents - unbanked_cents - iif((owed_cents < 0) = (expenses.amount_cents < 0), owed_cents, 0))
      as books_cents
  from paying cross join expenses on expenses.id = expense_id where voided or expenses.currency = paying.currency
  group by expense_id having bank_cents != books_cents order by date`;

/** One query, so that the month's rows are found once. */
const EXPLAINED = `from (${PARTS} select
  (select coalesce(sum(amount_cents), 0) from moved where currency = ?5) as rows_cents,
  (select json_group_object(kind, cents) from (
    select kind, sum(amount_cents) as cents from own where currency = ?5 and kind is not null group by kind)) as kinds,
  (select json_group_array(json_object('description', description, 'date', date, 'voided', json(iif(voided, 'true', 'false')),
    'currency', currency, 'expense_id', expense_id, 'bank_cents', bank_cents, 'books_cents', books_cents))
    from (${MISMATCHES})) as mismatches)`;

const EXPLANATION = {
  rows_cents: asNumber("rows_cents"),
  kinds: asJson("kinds", z.partialRecord(PartKind, z.number())),
  mismatches: asJson("mismatches", AccountMonth.shape.mismatches),
};

function againstBooks(sql: SqlStorage, { key, currency }: KnownAccount, { from, to }: Days): Explained {
  const scope = [key, shift(from, -1), to, null, currency];
  const { rows_cents, kinds, mismatches } = only(select(sql, EXPLANATION, EXPLAINED, ...scope));
  const { expense = 0, income = 0, transfer = 0, unsorted = 0 } = kinds;
  const paid_cents = mismatches
    .filter((each) => each.currency === currency)
    .reduce((sum, { books_cents, bank_cents }) => sum + books_cents - bank_cents, 0 - expense);
  const explained = { income_cents: income, transfers_cents: transfer, unsorted_cents: unsorted };
  return { rows_cents, ...explained, paid_cents, mismatches: mismatches.slice(0, MAX_LISTED) };
}

export const reconcileAccounts = (sql: SqlStorage, days: Days): AccountMonth[] =>
  expectedIn(sql, days).map((account) => {
    const balances = monthBalances(account, days);
    const { opening_cents, closing_cents } = balances;
    const { rows_cents, ...books } = againstBooks(sql, account, days);
    const figures = {
      ...statementsOf(sql, account, days),
      kind: account.kind,
      currency: account.currency,
      ...balances,
      rows_cents,
      difference_cents:
        opening_cents === null || closing_cents === null ? null : closing_cents - opening_cents - rows_cents,
      ...books,
      books_difference_cents:
        rows_cents - (books.income_cents + books.transfers_cents + books.unsorted_cents - books.paid_cents),
    };
    return { ...figures, reconciled: isReconciled(figures) };
  });
