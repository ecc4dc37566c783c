import type { Account } from "../../../src/shared/books/contracts/accounts.ts";
import type { BankRow } from "../../../src/shared/books/contracts/expenses.ts";
import { grouped } from "../format.ts";
import { type Paper, sum } from "../model.ts";
import { papersOf, rowsByAccount, spending, type View } from "./view.ts";

export interface Finding {
  check: "balance" | "explained" | "paid" | "report" | "accounts" | "edit";
  detail: string;
}

const amount = ({ amount_cents }: { amount_cents: number }): number => amount_cents;

const differing = (check: Finding["check"], what: string, shown: number, right: number): Finding[] =>
  shown === right ? [] : [{ check, detail: `${what}: ${grouped(shown)}, not ${grouped(right)}` }];

function posted({ sent, stopped }: View): Paper[] {
  const out = new Set(stopped.map(({ id }) => id));
  return [...sent].filter(([id]) => !out.has(id)).map(([, paper]) => paper);
}

/** Opening + rows = closing for each statement; and each account has its statements' rows once, however they overlap. */
function balances(view: View): Finding[] {
  const statements = posted(view).filter(({ period }) => period);
  const shown = Map.groupBy(
    view.rows.flatMap((row) => papersOf(view, row).map((paper) => ({ paper, row }))),
    ({ paper }) => paper,
  );
  const ofStatements = statements.flatMap((paper) => {
    const { opening = 0, closing = 0 } = paper.period ?? {};
    return differing(
      "balance",
      `${paper.name}, opening + rows`,
      opening + sum(shown.get(paper) ?? [], ({ row }) => amount(row)),
      closing,
    );
  });
  const known = new Set(statements.flatMap(({ period }) => period?.rows ?? []));
  const ofAccounts = [...rowsByAccount(view)].flatMap(([account, rows]) =>
    differing(
      "balance",
      `${account}, all rows`,
      sum(rows, amount),
      sum(known, (row) => (row.account === account ? row.cents : 0)),
    ),
  );
  return [...ofStatements, ...ofAccounts];
}

/** Rows = income + transfers + unsorted − expenses paid, row by row. What was paid is taken from the expenses' side. */
function explained(view: View): Finding[] {
  const payments = Map.groupBy(
    view.expenses.flatMap((expense) => expense.payments),
    ({ row_id }) => row_id,
  );
  const ofRow = (account: string, row: BankRow): Finding[] => {
    const others = sum(row.parts, (part) => (part.kind === "expense" ? 0 : amount(part)));
    const what = `${account} ${row.date} ${row.description}`;
    return [
      ...differing("explained", `${what}, its parts`, sum(row.parts, amount), amount(row)),
      ...differing(
        "explained",
        `${what}, other parts − expenses paid`,
        others - sum(payments.get(row.id) ?? [], amount),
        amount(row),
      ),
    ];
  };
  const listed = new Set(view.rows.map(({ id }) => id));
  const strays = [...payments].flatMap(([id, made]) =>
    listed.has(id) ? [] : differing("explained", `paid by ${id}, which is no row`, sum(made, amount), 0),
  );
  return [
    ...[...rowsByAccount(view)].flatMap(([account, rows]) => rows.flatMap((row) => ofRow(account, row))),
    ...strays,
  ];
}

/** Cash and gift cards pay with no row, so the payments and what is owed may fall short of an expense, but not pass it. */
const overpaid = ({ expenses }: View): Finding[] =>
  expenses.flatMap((expense) => {
    const covered = sum(expense.payments, amount) + expense.owed_cents;
    if (Math.abs(covered) <= Math.abs(amount(expense))) return [];
    return differing("paid", `${expense.date} ${expense.description}, paid + owed`, covered, amount(expense));
  });

const reported = (view: View): Finding[] =>
  differing(
    "report",
    "the report's total",
    spending(view),
    sum(view.expenses, (expense) => (expense.currency === "USD" ? amount(expense) : 0)),
  );

/** What must hold after any step. */
export const audit = (view: View): Finding[] =>
  [balances, explained, overpaid, reported].flatMap((check) => check(view));

/** Once every statement is in, each true account is one account of the books, and no two are the same. */
export function auditAccounts(view: View): Finding[] {
  const named = [...rowsByAccount(view)].map(([account, rows]) => ({
    account,
    names: new Set(rows.map((row) => row.account)),
  }));
  return named.flatMap(({ account, names }): Finding[] => {
    const shared = named.filter((other) => other.account !== account && !other.names.isDisjointFrom(names));
    const faults = [
      ...(names.size > 1 ? [`is ${names.size} accounts in the books`] : []),
      ...shared.map((other) => `shares an account with ${other.account}`),
    ];
    return faults.map((fault) => ({ check: "accounts", detail: `${account} ${fault}` }));
  });
}

/** The balance that the books give for an account, where they give one, is that of its last statement. */
export const auditBalances = ({ sent }: View, accounts: Account[]): Finding[] =>
  accounts.flatMap(({ name, balance_cents, statements }) => {
    const periods = statements.flatMap(({ document_id }) => sent.get(document_id)?.period ?? []);
    const [last] = periods.sort((a, b) => b.to.localeCompare(a.to));
    return last && balance_cents !== null
      ? differing("accounts", `${name}, its balance`, balance_cents, last.closing)
      : [];
  });
