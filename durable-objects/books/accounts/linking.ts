// Records what a statement and each of the others show of one another.

import { eq, inArray, or } from "drizzle-orm";
import { namesLeaveOpen } from "../../../src/shared/books/accounts/grouping.ts";
import { type Excerpt, type Link, linkByOutline, linkByRows } from "../../../src/shared/books/accounts/links.ts";
import type { Sighting } from "../../../src/shared/finance/matching/same-rows.ts";
import { asNumber, dbOf, only, selectColumn } from "../query.ts";
import { evidence, type StatementRecord, statementLinks, statements } from "../tables.ts";
import { meets, OWN_ROWS, rowsBeside, toSheet, windowOf } from "./sheets.ts";

const excerpt = (statement: StatementRecord, rows: Sighting[], spent_before = 0): Excerpt => ({
  ...statement,
  ...toSheet(statement, rows),
  start_cents: statement.opening_cents === null ? null : statement.opening_cents - spent_before,
});

function payeeLikeness(sql: SqlStorage, rows: Sighting[], { document_id, account }: StatementRecord): number {
  const theirs = new Set(
    selectColumn(sql, evidence.vendor, `${OWN_ROWS} and +vendor > '' group by +vendor`, document_id, account),
  );
  const ours = new Set(rows.flatMap(({ vendor }) => vendor || []));
  return ours.intersection(theirs).size / (ours.union(theirs).size || 1);
}

export function saveLink(sql: SqlStorage, a: number, b: number, link: Link & { in_doubt?: boolean }): void {
  dbOf(sql)
    .insert(statementLinks)
    .values({ one: Math.min(a, b), other: Math.max(a, b), ...link })
    .onConflictDoUpdate({ target: [statementLinks.one, statementLinks.other], set: link })
    .run();
}

/** `rows` are the statement's own, which need not be stored yet. */
export function linkStatement(
  sql: SqlStorage,
  statement: StatementRecord,
  rows: Sighting[],
  others: StatementRecord[],
): void {
  const ours = excerpt(statement, rows);
  const open = others.filter(
    (other) =>
      other.document_id !== statement.document_id &&
      namesLeaveOpen(statement, other) &&
      (other.first_date ?? other.period_from),
  );
  if (ours.first_date === "" || open.length === 0) return;
  const window = windowOf(statement);
  const rowsOf = window && rowsBeside(sql, rows, window);

  function byRows(other: StatementRecord): Link | null {
    if (!window || !rowsOf || !meets(other, window)) return null;
    const earlier = `${OWN_ROWS} and +date < ?`;
    const spent = only(
      selectColumn(sql, asNumber("total(amount_cents)"), earlier, other.document_id, other.account, window[0]),
    );
    return linkByRows(ours, excerpt(other, rowsOf(other), spent));
  }
  for (const other of open) {
    const shared = byRows(other);
    const link =
      shared?.basis === "rows"
        ? shared
        : (linkByOutline(ours, excerpt(other, []), () => payeeLikeness(sql, rows, other)) ?? shared);
    if (link) saveLink(sql, statement.seq, other.seq, { ...link, in_doubt: shared?.basis === "doubt" });
  }
}

/** To move a statement out of its account does not say whose the others are that show the same payments. */
export function unlinkMoved(sql: SqlStorage, { seq, document_id, account }: StatementRecord): void {
  const doubted = selectColumn(
    sql,
    statements.seq,
    `from statement_links cross join statements on statements.seq = one + other - ?1
     where in_doubt and ?1 in (one, other) and account != ?2`,
    ...[seq, account],
  );
  unlinkDocument(sql, document_id);
  for (const other of doubted) saveLink(sql, seq, other, { basis: "doubt", strength: 0, in_doubt: true });
}

export function unlinkDocument(sql: SqlStorage, document_id: string): void {
  const db = dbOf(sql);
  const own = db.select({ seq: statements.seq }).from(statements).where(eq(statements.document_id, document_id));
  db.delete(statementLinks)
    .where(or(inArray(statementLinks.one, own), inArray(statementLinks.other, own)))
    .run();
}
