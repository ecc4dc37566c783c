// The accounts as people see them: what their statements show, under what a person has said.

import { type Balanced, type Figures, latestBalance, periodsOf } from "../../../src/shared/books/accounts/balances.ts";
import type { Account, AccountKind } from "../../../src/shared/books/contracts/accounts.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { accountName } from "../../../src/shared/finance/contracts/statement.ts";
import { byText, type Decisions } from "../../../src/shared/finance/matching/claims.ts";
import { dbOf } from "../query.ts";
import { accounts, type StatementRecord, settings, typedBalances } from "../tables.ts";
import { rowsBetween } from "./movements.ts";
import { paidFrom } from "./paid-from.ts";
import { allStatements, isUnnamed } from "./placing.ts";

export type KnownAccount = Pick<Account, "key" | "name" | "kind" | "currency"> & Figures;

/** The most telling first: a bare "bank" is often only a guess from a column of balances. */
const KIND_OF_TYPE = { wallet: "wallet", card: "card", savings: "savings", bank: "checking" } as const;

function kindOf(key: string, own: StatementRecord[]): AccountKind {
  const shown = Object.entries(KIND_OF_TYPE).find(([type]) =>
    own.some(({ account_type }) => account_type === type),
  )?.[1];
  if (shown && shown !== "checking") return shown;
  return /saving/i.test(key) ? "savings" : /card|visa/i.test(key) ? "card" : "checking";
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function nameOf(key: string, kind: AccountKind): string {
  if (isUnnamed(key)) return `Unnamed ${kind === "card" ? kind : "account"} ${/\d+/.exec(key)?.[0] ?? ""}`.trim();
  return capitalised(/^\d/.test(key) ? `${kind} ${key}` : key);
}

/** A document has several parts in one account only where a person merged theirs, and then it has no balances. */
function toBalanced(parts: StatementRecord[]): Balanced[] {
  const { document_id, opening_cents, closing_cents, period_to, received_on } = parts[0] as StatementRecord;
  const days = parts
    .flatMap((part) => [part.period_from ?? part.first_date ?? [], part.period_to ?? part.last_date ?? []].flat())
    .sort();
  const [from, to] = [days[0], days.at(-1)];
  return from && to
    ? [{ document_id, from, to, opening_cents, closing_cents, has_period: period_to !== null, received_on }]
    : [];
}

export function knownAccounts(sql: SqlStorage): KnownAccount[] {
  const db = dbOf(sql);
  const placed = Map.groupBy(allStatements(sql), ({ account }) => account ?? "");
  const rows = db.select().from(accounts).all();
  const said = new Map(rows.map((row) => [row.key, row]));
  const typed = db.select().from(typedBalances).orderBy(typedBalances.date).all();
  const usual = db.select().from(settings).get()?.currency ?? "USD";
  const keys = new Set([...placed.keys(), ...rows.filter(({ merged_into }) => !merged_into).map(({ key }) => key)]);
  return [...keys].map((key) => {
    const own = placed.get(key) ?? [];
    const kind = said.get(key)?.kind ?? kindOf(key, own);
    const currency = (own.find(({ closing_cents }) => closing_cents !== null) ?? own[0])?.currency ?? usual;
    const formerly = rows.filter(({ merged_into }) => merged_into === key).map((row) => row.key);
    return {
      key,
      name: said.get(key)?.name ?? nameOf(key, kind),
      kind,
      currency,
      statements: [...Map.groupBy(own, ({ document_id }) => document_id).values()]
        .flatMap(toBalanced)
        .sort((a, b) => byText(a.from, b.from)),
      typed: typed.filter(({ account }) => account === key).map(({ date, balance_cents }) => ({ date, balance_cents })),
      between: own.length > 0 ? rowsBetween(sql, key, currency) : paidFrom(sql, [key, ...formerly], currency),
    };
  });
}

export function toAccount(account: KnownAccount): Account {
  const { key, name, kind, currency, statements, typed, between } = account;
  const periods = periodsOf(statements);
  const balance = latestBalance(account, periods.at(-1)?.to ?? "");
  const isKeptByHand = statements.length === 0;
  return {
    key,
    name,
    kind,
    currency,
    balance_cents: balance?.cents ?? (isKeptByHand ? between("0001-01-01", "9999-01-01").cents : null),
    balance_on: isKeptByHand ? null : (balance?.on ?? null),
    periods,
    statements: statements.map(({ document_id, from, to }) => ({ document_id, from, to })),
    typed_balances: typed,
  };
}

export function lookUpAccount(sql: SqlStorage, label: string): KnownAccount | undefined {
  const all = knownAccounts(sql);
  const wanted = accountName(label);
  return (
    all.find(({ key }) => key === label) ??
    all.find(({ name }) => name.toLowerCase() === label.trim().toLowerCase()) ??
    all.find(({ key }) => accountName(key) === wanted)
  );
}

/** `label` is a key or a name. */
export function findAccount(sql: SqlStorage, label: string): KnownAccount {
  const account = lookUpAccount(sql, label);
  if (!account)
    throw new Refusal(
      404,
      `There is no account ${label} in these books. The Accounts page lists them. Or run: mazda accounts`,
    );
  return account;
}

/** What it means for a purchase that this account paid it, or that cash did, from no account. */
export function paidBy(sql: SqlStorage, label: string | undefined, currency: string): Decisions {
  if (label === undefined) return { cash: true };
  const account = findAccount(sql, label);
  if (account.statements.length > 0 || (account.kind !== "cash" && account.kind !== "person")) {
    throw new Refusal(409, `${account.name} pays by the rows of its statements. Name petty cash or a person.`);
  }
  if (account.currency !== currency) {
    throw new Refusal(422, `${account.name} is in ${account.currency}, and the expense in ${currency}.`);
  }
  return { paid_from: account.key, ...(account.kind === "cash" && { cash: true }) };
}
