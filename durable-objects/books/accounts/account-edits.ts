// A person's word on accounts.

import { and, eq } from "drizzle-orm";
import type { Account, AccountEdit, NewAccount, TypedBalance } from "../../../src/shared/books/contracts/accounts.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { announce, type Change, record } from "../change.ts";
import { edit, type Serving } from "../methods.ts";
import { dbOf } from "../query.ts";
import { accountChoices, accounts, type StatementRecord, typedBalances } from "../tables.ts";
import { findAccount, type KnownAccount, knownAccounts, lookUpAccount, toAccount } from "./accounts.ts";
import { unlinkMoved } from "./linking.ts";
import { allStatements, handOver, isUnnamed } from "./placing.ts";
import { regroup } from "./regroup.ts";

const shown = ({ sql }: Change, key: string): Account => toAccount(findAccount(sql, key));

function choose(sql: SqlStorage, { document_id, printed }: StatementRecord, account: string, moved = false): void {
  dbOf(sql)
    .insert(accountChoices)
    .values({ document_id, part: printed ?? "", account, moved })
    .onConflictDoUpdate({
      target: [accountChoices.document_id, accountChoices.part],
      set: moved ? { account, moved } : { account },
    })
    .run();
}

/** Once a person has spoken of an account it keeps its key and its statements, so that her word stays with them. */
function settle(sql: SqlStorage, key: string, said: AccountEdit = {}): void {
  const set = { ...said, merged_into: null };
  dbOf(sql)
    .insert(accounts)
    .values({ key, ...set })
    .onConflictDoUpdate({ target: accounts.key, set })
    .run();
  for (const statement of allStatements(sql)) if (statement.account === key) choose(sql, statement, key);
}

function checkFree(sql: SqlStorage, name: string, own?: KnownAccount): void {
  const other = lookUpAccount(sql, name);
  if (other && other.key !== own?.key) {
    throw new Refusal(409, `There is already an account ${other.name}. If the two are one, merge them.`);
  }
}

export function addAccount(change: Change, account: NewAccount): Account {
  const { name } = account;
  const key = name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  if (!key) throw new Refusal(422, "An account's name needs a letter or a digit.");
  for (const label of [name, key]) checkFree(change.sql, label);
  settle(change.sql, key, account);
  record(change, "accounts", key, null, account);
  announce(change, key, `Added the account ${name}.`, account);
  return shown(change, key);
}

export function editAccount(change: Change, label: string, edit: AccountEdit): Account {
  const account = findAccount(change.sql, label);
  const { key, name, kind } = account;
  const after = { name: edit.name ?? name, kind: edit.kind ?? kind };
  if (edit.name) checkFree(change.sql, edit.name, account);
  if (record(change, "accounts", key, { name, kind }, after)) settle(change.sql, key, edit);
  announce(change, key, `Changed the account ${name}: it is ${after.name} (${after.kind}).`, edit);
  return shown(change, key);
}

export function mergeAccounts(change: Change, from: string, into: string): Account {
  const { sql } = change;
  const [gone, stays] = [findAccount(sql, from), findAccount(sql, into)];
  if (gone.key === stays.key) throw new Refusal(422, "An account cannot be merged into itself.");
  if (gone.currency !== stays.currency) {
    throw new Refusal(
      409,
      `${gone.name} is in ${gone.currency} and ${stays.name} in ${stays.currency}, so they are two accounts.`,
    );
  }
  settle(sql, gone.key);
  settle(sql, stays.key, { name: stays.name, kind: stays.kind });
  handOver(sql, gone.key, stays.key);
  regroup(change);
  record(change, "accounts", gone.key, { name: gone.name }, { merged_into: stays.key });
  announce(change, gone.key, `Merged the account ${gone.name} into ${stays.name}.`, { into: stays.key });
  return shown(change, stays.name);
}

/** Either answer makes the accounts keep their keys, so that the question is not put again. */
export function answerSameAccount(change: Change, [later, earlier]: [string, string], isOne: boolean): void {
  if (!isOne) for (const key of [later, earlier]) settle(change.sql, key);
  else if (isUnnamed(earlier) && !isUnnamed(later)) mergeAccounts(change, earlier, later);
  else mergeAccounts(change, later, earlier);
}

/** For a statement that was taken for another account's. What seemed to tie it to other statements is forgotten. */
export function moveStatement(change: Change, document_id: string, label: string): Account {
  const { sql } = change;
  const { key, name } = findAccount(sql, label);
  const [statement, ...more] = allStatements(sql).filter((each) => each.document_id === document_id);
  if (!statement) throw new Refusal(404, `There is no statement ${document_id} in these books.`);
  if (more.length > 0) throw new Refusal(409, `${document_id} holds several accounts, so it cannot move to one.`);
  if (record(change, "statements", document_id, { account: statement.account }, { account: key })) {
    settle(sql, key);
    choose(sql, statement, key, true);
    unlinkMoved(sql, statement);
    regroup(change);
  }
  announce(change, document_id, `Moved the statement ${document_id} to ${name}.`, { account: key });
  return shown(change, key);
}

export function typeBalance(change: Change, label: string, { date, owed_cents, ...given }: TypedBalance): Account {
  const { sql } = change;
  const { key, name, typed } = findAccount(sql, label);
  const balance_cents = owed_cents === undefined ? (given.balance_cents ?? null) : 0 - owed_cents;
  const after = balance_cents === null ? null : { date, balance_cents };
  if (record(change, "typed_balances", `${key} ${date}`, typed.find((each) => each.date === date) ?? null, after)) {
    const db = dbOf(sql);
    settle(sql, key);
    db.delete(typedBalances)
      .where(and(eq(typedBalances.account, key), eq(typedBalances.date, date)))
      .run();
    if (after)
      db.insert(typedBalances)
        .values({ account: key, ...after })
        .run();
  }
  const summary = after
    ? `Typed the balance of ${name} on ${date}: ${formatCents(after.balance_cents)}.`
    : `Forgot the balance of ${name} on ${date}.`;
  announce(change, key, summary, { date, balance_cents });
  return shown(change, key);
}

export const accountOperations = {
  listAccounts({ sql }, query) {
    const { items, next_cursor } = slicePage(knownAccounts(sql), query);
    return { items: items.map(toAccount), next_cursor };
  },
  addAccount: edit("account.added", addAccount),
  editAccount: edit("account.changed", (change, { id, ...wanted }) => editAccount(change, id, wanted)),
  mergeAccounts: edit("account.merged", (change, { id, into }) => mergeAccounts(change, id, into)),
  moveStatement: edit("statement.moved", (change, { id, document_id }) => moveStatement(change, document_id, id)),
  typeBalance: edit("balance.typed", (change, { id, ...typed }) => typeBalance(change, id, typed)),
} satisfies Serving;
