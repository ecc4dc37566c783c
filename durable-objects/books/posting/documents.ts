// What each document has put into the books, whatever its kind.

import { alias } from "drizzle-orm/sqlite-core";
import { Cents } from "../../../src/shared/core/cents.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { CalendarDate } from "../../../src/shared/core/time.ts";
import { sqlKinds } from "../../../src/shared/finance/contracts/kinds.ts";
import { MAX_STATEMENT_ROWS } from "../../../src/shared/finance/contracts/statement.ts";
import { removeStatements } from "../accounts/regroup.ts";
import { audit, type Change, record } from "../change.ts";
import { bequeath } from "../editing/lasting.ts";
import { type Evidence, selectEvidence } from "../evidence.ts";
import { withdrawPaper } from "../income/papers.ts";
import { revise } from "../matching/attachments.ts";
import { withdrawDocumentNote } from "../matching/review-notes.ts";
import { asText, exists, pick, select, selectColumn } from "../query.ts";
import { evidence } from "../tables.ts";

const STEP = 5_000;

/** Padded, so that the ids of a document sort as its rows do. */
export const rowId = (document_id: string, at: number): string => `${document_id}:${String(at).padStart(6, "0")}`;

/** A reading may come from a model, so the figures are checked once more at the door of the books. */
export function checkRows(rows: { date: string | null; amount_cents: number }[]): void {
  if (rows.length > MAX_STATEMENT_ROWS) {
    throw new Refusal(
      413,
      `The books take up to ${MAX_STATEMENT_ROWS} rows of one document, and this has ${rows.length}.`,
    );
  }
  const dates = [...new Set(rows.map(({ date }) => date))];
  const impossible = new Set(dates.filter((date) => date !== null && !CalendarDate.safeParse(date).success));
  const at = rows.findIndex((row) => impossible.has(row.date) || !Cents.safeParse(row.amount_cents).success);
  if (at >= 0) throw new Refusal(422, `The books cannot take row ${at + 1}: its date or its amount is not a real one.`);
}

export const isPostedAs = (sql: SqlStorage, document_id: string, kind: Evidence["kind"]): boolean =>
  exists(sql, "from evidence where document_id = ? and kind = ?", document_id, kind);

/** Whether a new reading of a posted document gives the rows that the books have. Money out is positive here. */
export function hasRows(
  sql: SqlStorage,
  document_id: string,
  rows: Array<Pick<Evidence, "date" | "amount_cents" | "description"> & { currency?: string | null }>,
): boolean {
  const fields = pick(evidence, "date", "amount_cents", "description", "currency");
  const posted = select(
    sql,
    fields,
    "from evidence where document_id = ? and kind != 'reference' order by id",
    document_id,
  );
  return (
    posted.length === rows.length &&
    posted.every(({ date, amount_cents, description, currency }, at) => {
      const row = rows[at];
      if (row?.date !== date || row.amount_cents !== amount_cents || row.description !== description) return false;
      return !row.currency || row.currency === currency;
    })
  );
}

/** Takes out all that the document said. A reference to it stays: that is a person's word, not the document's. */
export function withdraw(change: Change, document_id: string): number {
  const { sql } = change;
  const next = (): Evidence[] =>
    selectEvidence(sql, `where document_id = ? and kind != 'reference' limit ${STEP}`, document_id);
  let rows = 0;
  for (let remove = next(); remove.length > 0; remove = next()) {
    revise(change, { remove, save: bequeath(sql, remove), bulk: remove.length > 1 });
    rows += remove.length;
  }
  removeStatements(change, document_id);
  withdrawPaper(change, document_id);
  withdrawDocumentNote(change, "balance_gap", document_id);
  withdrawDocumentNote(change, "late_rows", document_id);
  // Or the same correction, made again once the document is read again, would pass for a retry and do nothing.
  if (rows > 0) sql.exec("update corrections set latest = 'null' where document_id = ?", document_id);
  if (rows > 0) record(change, "documents", document_id, { rows }, null);
  return rows;
}

export function withdrawDocument(change: Change, document_id: string): void {
  const rows = withdraw(change, document_id);
  if (rows > 0) audit(change, document_id, { rows });
}

export function expenseIdsOf(sql: SqlStorage, document_ids: string[]): Record<string, string[]> {
  const expense_id = asText("coalesce(parts.expense_id, evidence.expense_id)");
  const linked = `from evidence left join parts on parts.unit_id = match_id
    where document_id = +? and +evidence.expense_id is not null order by id, parts.position`;
  return Object.fromEntries(document_ids.map((id) => [id, [...new Set(selectColumn(sql, expense_id, linked, id))]]));
}

/** The receipts whose total a bank row shows to the cent. */
export function confirmedByBank(sql: SqlStorage, document_ids: string[]): Record<string, { total_cents: number }> {
  const receipt = alias(evidence, "receipt");
  const rows = select(
    sql,
    { id: receipt.id, total_cents: receipt.amount_cents },
    `from json_each(?) cross join evidence as receipt on receipt.id = value
     cross join expenses on expenses.id = receipt.expense_id
     where receipt.kind in ${sqlKinds("purchase")} and not voided and exists (
       select 1 from evidence as paid where paid.expense_id = receipt.expense_id and paid.flow is not null and paid.match_id = receipt.match_id
       and paid.amount_cents = receipt.amount_cents and paid.currency = receipt.currency)`,
    JSON.stringify(document_ids),
  );
  return Object.fromEntries(rows.map(({ id, total_cents }) => [id, { total_cents }]));
}
