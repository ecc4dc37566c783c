// The chart of accounts, and what an expense posts to it.

import { addUp } from "../../core/money.ts";
import type { Account, AccountKind } from "../contracts/accounts.ts";
import type { TreeNode } from "../contracts/editing.ts";
import type { ExportedExpense } from "../contracts/exchange.ts";
import { ReferenceField } from "../contracts/expenses.ts";
import type { Chart, JournalEntry, JournalPosting, Settlement } from "../contracts/journal.ts";

export const FIXED = {
  owed: "Liabilities:Owed",
  /** The two sides of a transfer cancel here. What is left went to an account that the books do not have. */
  transfers: "Assets:Transfers",
  /** Between the day on which the books count a row and the day on which the bank does. */
  transit: "Assets:In-Transit",
  unsorted: "Equity:Unsorted",
  /** Paid from no account that is named. */
  payments: "Equity:Payments",
  opening: "Equity:Opening-Balances",
  /** Where the books and the bank differ. */
  differences: "Equity:Differences",
  expenses: "Expenses:Uncategorised",
  income: "Income:Uncategorised",
} as const;

const PERSON = "Liabilities:Person";
const ROOTS: Record<AccountKind, string> = {
  checking: "Assets:Bank",
  savings: "Assets:Bank",
  wallet: "Assets:Wallet",
  cash: "Assets:Cash",
  card: "Liabilities:Card",
  person: PERSON,
};

const component = (name: string): string =>
  (
    name
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/[a-z0-9]+/gi) ?? ["Other"]
  )
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("-");

export function chartOf(
  tree: TreeNode[],
  income: { key: string }[],
  accounts: Pick<Account, "key" | "name" | "kind">[],
): Chart {
  const parents = new Map(tree.map(({ key, parent }) => [key, parent]));
  const path = (key: string | null | undefined): string =>
    key ? `${path(parents.get(key))}:${component(key)}` : "Expenses";
  // Two names may differ only in what Beancount cannot spell, and their balances must stay apart.
  const taken = new Set<string>();
  function free(name: string): string {
    let unique = name;
    for (let number = 2; taken.has(unique); number++) unique = `${name}-${number}`;
    taken.add(unique);
    return unique;
  }
  return {
    expenses: new Map(tree.filter((node) => node.functional_class).map(({ key }) => [key, path(key)])),
    income: new Map(income.map(({ key }) => [key, free(`Income:${component(key)}`)])),
    accounts: new Map(accounts.map(({ key, name, kind }) => [key, free(`${ROOTS[kind]}:${component(name)}`)])),
  };
}

/** Whom an expense is owed to until a bank row pays it. */
export function creditorOf(chart: Chart, paid_from: string | null): string {
  const account = chart.accounts.get(paid_from);
  return account?.startsWith(PERSON) ? account : FIXED.owed;
}

/** Drops the postings of nothing, and gives what the rest leave over to `account`. */
export function balanced(postings: JournalPosting[], account: string = FIXED.differences): JournalPosting[] {
  const rest = { account, cents: 0 - addUp(postings.map(({ cents }) => cents)) };
  return [...postings, rest].filter(({ cents }) => cents !== 0);
}

export const creditsOf = (
  chart: Chart,
  paid: Omit<Settlement, "paid_by" | "check_numbers" | "paid_on">,
): JournalPosting[] => [
  { account: creditorOf(chart, paid.paid_from), cents: 0 - paid.owed_cents - paid.banked_cents },
  { account: chart.accounts.get(paid.paid_from) ?? FIXED.payments, cents: 0 - paid.unbanked_cents },
];

export function entryOfExpense(chart: Chart, expense: ExportedExpense): JournalEntry {
  const { id, date, currency, vendor, description, lines, settlement, amount_cents, fund } = expense;
  const items = lines.map((line) => ({
    account: chart.expenses.get(line.category) ?? FIXED.expenses,
    cents: line.amount_cents,
    fund: line.fund ?? fund,
  }));
  const rest = {
    account: (lines.length === 0 && chart.expenses.get(expense.category)) || FIXED.expenses,
    cents: amount_cents - addUp(items.map(({ cents }) => cents)),
    fund,
  };
  return {
    ...{ id, date, currency, description },
    payee: vendor,
    check_number: settlement.check_numbers.join(", "),
    references: Object.fromEntries(ReferenceField.options.map((field) => [field, expense[field]])),
    postings: balanced([...items, rest, ...creditsOf(chart, settlement)]),
  };
}
