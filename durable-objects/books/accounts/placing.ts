// Gives every statement its account. Accounts are worked out afresh from the statements, their links and people's
// choices, so a late file can join two accounts and a voided one can part them again.

import { eq } from "drizzle-orm";
import { groupStatements, type Member } from "../../../src/shared/books/accounts/grouping.ts";
import { accountName } from "../../../src/shared/finance/contracts/statement.ts";
import { byText } from "../../../src/shared/finance/matching/claims.ts";
import { asText, dbOf, selectColumn } from "../query.ts";
import {
  accountChoices,
  accounts,
  type StatementRecord,
  statementLinks,
  statements,
  typedBalances,
} from "../tables.ts";
import { OWN_ROWS } from "./sheets.ts";

/** The key of the first account that nothing names. The next are `account-2`, `account-3` and so on. */
const UNNAMED = "default";

export const isUnnamed = (key: string | null): boolean => key === UNNAMED || /^account-\d+$/.test(key ?? "");

type Placed = Omit<StatementRecord, "account"> & { account: string };
/** `was` is null for a statement that is new. */
export type Move = { statement: Placed; was: string | null };
export type Candidate = StatementRecord & Member;

export const allStatements = (sql: SqlStorage): StatementRecord[] =>
  dbOf(sql).select().from(statements).orderBy(statements.seq).all();

export function candidates(sql: SqlStorage): Candidate[] {
  const made = dbOf(sql).select().from(accountChoices).all();
  const choices = new Map(made.map((choice) => [`${choice.document_id} ${choice.part}`, choice]));
  return allStatements(sql).map((statement) => {
    const choice = choices.get(`${statement.document_id} ${statement.printed ?? ""}`);
    const renamed = choice?.moved && { given: choice.account, printed: null };
    return { ...statement, chosen: choice?.account ?? null, ...renamed };
  });
}

function namedKey(group: Candidate[]): string | undefined {
  const all = (field: "given" | "chosen" | "printed"): string[] => group.flatMap((member) => member[field] ?? []);
  const [given, chosen] = [all("given"), all("chosen")];
  const preferred = chosen.find(
    (key) => given.length === 0 || given.some((name) => accountName(name) === accountName(key)),
  );
  return preferred ?? given[0] ?? all("printed").sort(byText)[0];
}

/** An account that nothing names keeps the key that its oldest statement had. */
function keyed(groups: Candidate[][], reserved: string[]): [string, Candidate[]][] {
  const named = groups.map(namedKey);
  const taken = new Set(named);
  const claim = (key: string | null): key is string => key !== null && !taken.has(key) && !!taken.add(key);
  const kept = groups.map(
    (group, at) =>
      named[at] ??
      group
        .map(({ account }) => account)
        .filter(isUnnamed)
        .find(claim),
  );
  for (const key of reserved) taken.add(key);
  function fresh(): string {
    for (let number = 1; ; number++) {
      const key = number === 1 ? UNNAMED : `account-${number}`;
      if (claim(key)) return key;
    }
  }
  return groups.map((group, at) => [kept[at] ?? fresh(), group]);
}

/** What people said of an account that goes is now said of the one that stays, unless that has its own. */
export function handOver(sql: SqlStorage, from: string, into: string): void {
  const db = dbOf(sql);
  const [gone, stays] = [from, into].map((key) => db.select().from(accounts).where(eq(accounts.key, key)).get());
  if (gone) {
    const said = { name: stays?.name ?? gone.name, kind: stays?.kind ?? gone.kind, merged_into: null };
    db.insert(accounts)
      .values({ key: into, ...said })
      .onConflictDoUpdate({ target: accounts.key, set: said })
      .run();
    db.update(accounts).set({ merged_into: into }).where(eq(accounts.key, from)).run();
  }
  db.update(accounts).set({ merged_into: into }).where(eq(accounts.merged_into, from)).run();
  db.update(accountChoices).set({ account: into }).where(eq(accountChoices.account, from)).run();
  for (const typed of db.delete(typedBalances).where(eq(typedBalances.account, from)).returning().all()) {
    db.insert(typedBalances)
      .values({ ...typed, account: into })
      .onConflictDoNothing()
      .run();
  }
}

/** Writes the keys on statements and their rows. It changes no expense: that is for `regroup`. */
export function placeStatements(sql: SqlStorage): Move[] {
  const db = dbOf(sql);
  const said = db.select().from(accounts).all();
  const links = db.select().from(statementLinks).all();
  const groups = groupStatements(candidates(sql), links).sort(([a], [b]) => (a?.seq ?? 0) - (b?.seq ?? 0));
  const placed = keyed(
    groups,
    said.map(({ key }) => key),
  );
  const moves = placed.flatMap(([account, group]) =>
    group
      .filter((each) => each.account !== account)
      .map((each) => ({ statement: { ...each, account }, was: each.account })),
  );
  // Read before any is written, since two parts of one document may trade keys.
  const rows = moves.map(({ statement, was }) =>
    selectColumn(sql, asText("json_group_array(seq)"), OWN_ROWS, statement.document_id, was),
  );
  const inUse = new Set(placed.map(([key]) => key));
  for (const [at, { statement, was }] of moves.entries()) {
    const { seq, account } = statement;
    db.update(statements).set({ account }).where(eq(statements.seq, seq)).run();
    sql.exec(
      "update evidence set account = ? where seq in (select value from json_each(?))",
      account,
      rows[at]?.[0] ?? "[]",
    );
    if (said.some(({ key, merged_into }) => key === account && merged_into)) {
      db.update(accounts).set({ merged_into: null }).where(eq(accounts.key, account)).run();
    }
    if (was !== null && !inUse.has(was)) handOver(sql, was, account);
  }
  return moves;
}
