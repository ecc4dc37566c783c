// Holds each account's month against the bank's balances, and against the books.

import { monthBalances, shift } from "../../../src/shared/books/accounts/balances.ts";
import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import { PART_OF_FLOW, type PartKind } from "../../../src/shared/books/contracts/expenses.ts";
import type { AccountCheck, AccountMonth } from "../../../src/shared/books/contracts/months.ts";
import { checkStatements, isReconciled } from "../../../src/shared/books/reconcile.ts";
import { asNumber, asText, only, pick, select, selectColumn } from "../query.ts";
import { expenses } from "../tables.ts";
import { type KnownAccount, knownAccounts } from "./accounts.ts";
import { MOVEMENTS, NOT_DROPPED } from "./movements.ts";
import { OWN_ROWS } from "./sheets.ts";

const MAX_LISTED = 1_000;

type Explained = Pick<
  AccountMonth,
  "income_cents" | "transfers_cents" | "unsorted_cents" | "paid_cents" | "mismatches"
>;

/** Its own rows, and those that only an overlapping download has for its days. A row that two files share counts once. */
const DISTINCT_ROWS = `from (
  select -row.amount_cents as amount_cents from statements as source cross join evidence as row
    on row.document_id = source.document_id and row.account is source.account
  where source.account is ?2 and source.last_date >= date(?3, '-60 days') and source.first_date <= date(?4, '+60 days')
    and +flow is not null and ${NOT_DROPPED}
  group by row.unit_id
  having max(row.document_id = ?1) or (min(coalesce(row.posted_date, row.date)) between ?5 and ?6
    and min(coalesce(source.period_from, source.first_date) < ?4 and coalesce(source.period_to, source.last_date) > ?3)))`;

function statementsOf(sql: SqlStorage, { key, name, statements }: KnownAccount, days: Days): AccountCheck {
  const checked = checkStatements(days, statements, ({ document_id, from, to, has_period }) => {
    const overlapped = statements.some(
      (other) => other.document_id !== document_id && other.from < to && other.to > from,
    );
    // A download that prints no period may have been cut in the middle of its first or last day.
    const edge = has_period ? 0 : 1;
    // The usual case need not read the statements on either side.
    const [query, ...span] = overlapped
      ? [DISTINCT_ROWS, from, to, shift(from, edge), shift(to, -edge)]
      : [`from (select -amount_cents as amount_cents ${OWN_ROWS})`];
    return only(selectColumn(sql, asNumber("coalesce(sum(amount_cents), 0)"), query, document_id, key, ...span));
  });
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
const MISMATCHES = `${PARTS}, met as materialized (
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

const MISMATCH = {
  ...pick(expenses, "description", "date", "voided", "currency"),
  expense_id: asText("expense_id"),
  bank_cents: asNumber("bank_cents"),
  books_cents: asNumber("books_cents"),
};

function againstBooks(sql: SqlStorage, { key, currency }: KnownAccount, { from, to }: Days): Explained {
  const scope = [key, shift(from, -1), to, null];
  const byKind = `from (${PARTS} select * from own) where currency = ?5 group by kind`;
  const sums = select(sql, { kind: asText("kind"), cents: asNumber("sum(amount_cents)") }, byKind, ...scope, currency);
  const of = (kind: PartKind): number => sums.find((sum) => sum.kind === kind)?.cents ?? 0;
  const mismatches = select(sql, MISMATCH, `from (${MISMATCHES}) as expenses`, ...scope).map((row) => ({
    ...row,
    voided: row.voided === 1,
  }));
  const paid_cents = mismatches
    .filter((each) => each.currency === currency)
    .reduce((sum, { books_cents, bank_cents }) => sum + books_cents - bank_cents, 0 - of("expense"));
  const explained = { income_cents: of("income"), transfers_cents: of("transfer"), unsorted_cents: of("unsorted") };
  return { ...explained, paid_cents, mismatches: mismatches.slice(0, MAX_LISTED) };
}

export const reconcileAccounts = (sql: SqlStorage, days: Days): AccountMonth[] =>
  expectedIn(sql, days).map((account) => {
    const balances = monthBalances(account, days);
    const { opening_cents, closing_cents } = balances;
    const rows_cents = account.between(shift(days.from, -1), days.to).cents;
    const books = againstBooks(sql, account, days);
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
