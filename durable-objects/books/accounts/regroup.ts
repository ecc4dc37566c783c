// Keeps rows true to their accounts: those of one account count once, and those of two are never one row.

import { eq } from "drizzle-orm";
import type { Change } from "../change.ts";
import { type Evidence, evidenceBy } from "../evidence.ts";
import { revise } from "../matching/attachments.ts";
import { settleCorrections } from "../posting/bank-corrections.ts";
import { findRepeats } from "../posting/repeats.ts";
import { dbOf, exists, selectColumn } from "../query.ts";
import { evidence, statements } from "../tables.ts";
import { askAboutAccounts } from "./doubts.ts";
import { unlinkDocument } from "./linking.ts";
import { allStatements, type Move, placeStatements } from "./placing.ts";
import { OWN_ROWS, storedRows } from "./sheets.ts";

function partedByAccount(unit: Evidence[]): Evidence[] {
  const sides = [...Map.groupBy(unit, ({ account }) => account).values()];
  const keeper = sides.find((side) => side.some(({ id, unit_id }) => id === unit_id)) ?? sides[0];
  return sides.flatMap((side) =>
    side === keeper ? side : side.map((row) => ({ ...row, unit_id: side[0]?.id ?? row.id })),
  );
}

function partRows(change: Change, { statement }: Move): void {
  const mixed = selectColumn(
    change.sql,
    evidence.unit_id,
    ` ${OWN_ROWS} and exists (
       select 1 from evidence as same where same.unit_id = evidence.unit_id and same.account != evidence.account)`,
    ...[statement.document_id, statement.account],
  );
  const rows = evidenceBy(change.sql, "unit_id", mixed);
  const save = [...Map.groupBy(rows, ({ unit_id }) => unit_id).values()].flatMap(partedByAccount);
  if (save.length > 0) revise(change, { save, bulk: true });
}

/** For a statement whose rows are not stored yet. Once they are, call `askAboutAccounts`. */
export function placeAnew(change: Change): void {
  const { sql } = change;
  const moves = placeStatements(sql);
  const stored = moves.filter(({ was }) => was !== null);
  if (stored.length === 0) return;
  for (const move of stored) partRows(change, move);
  const before = new Map(moves.map(({ statement, was }) => [statement.seq, was]));
  const all = allStatements(sql);
  for (const { statement, was } of stored) {
    const strangers = all.filter(
      ({ seq, account }) =>
        account === statement.account &&
        (before.has(seq) ? before.get(seq) : account) !== was &&
        before.get(seq) !== null,
    );
    if (strangers.length > 0) findRepeats(change, statement, storedRows(sql, statement), strangers);
  }
  settleCorrections(change);
}

/** Call after anything that statements' accounts depend on has changed. */
export function regroup(change: Change): void {
  placeAnew(change);
  askAboutAccounts(change);
}

export function removeStatements(change: Change, document_id: string): void {
  // Every receipt comes this way, and has none.
  if (!exists(change.sql, "from statements where document_id = ?", document_id)) return;
  unlinkDocument(change.sql, document_id);
  dbOf(change.sql).delete(statements).where(eq(statements.document_id, document_id)).run();
  regroup(change);
  settleCorrections(change);
}
