import type { Purchase, ReceiptMarks } from "../../src/shared/contracts/books.ts";
import { type Change, record } from "./change.ts";
import { indexClues } from "./clues.ts";

export type Vouchable = "date" | "amount_cents" | "currency" | "vendor_key" | "category";

/** What one document says about one purchase. An expense is worked out from the evidence linked to it. */
export type Evidence = {
  /** A receipt or an invoice speaks of one purchase, so its evidence has the document's own id. */
  id: string;
  document_id: string;
  kind: Purchase["kind"];
  expense_id: string | null;
  /** The order of linking within the expense. */
  position: number;
  date: string;
  amount_cents: number;
  currency: string;
  /** As printed. */
  vendor: string | null;
  vendor_key: string | null;
  category: string | null;
  marks: ReceiptMarks;
  /** The fields that a person set, each with a number that is greater the later it was set. */
  vouched: Partial<Record<Vouchable, number>>;
};

type EvidenceRow = Omit<Evidence, "marks" | "vouched"> & { marks: string; vouched: string };

/** `clause` is SQL written in this folder; values go in `bindings`. */
export const selectEvidence = (sql: SqlStorage, clause: string, ...bindings: SqlStorageValue[]): Evidence[] =>
  sql
    .exec<EvidenceRow>(`select evidence.* from evidence ${clause}`, ...bindings)
    .toArray()
    .map((row) => ({ ...row, marks: JSON.parse(row.marks), vouched: JSON.parse(row.vouched) }));

export const getEvidence = (sql: SqlStorage, id: string): Evidence | null =>
  selectEvidence(sql, "where id = ?", id)[0] ?? null;

export const evidenceOf = (sql: SqlStorage, expense_id: string): Evidence[] =>
  selectEvidence(sql, "where expense_id = ? order by position", expense_id);

export const evidenceWithoutVendor = (sql: SqlStorage, printed: string): Evidence[] =>
  selectEvidence(sql, "where vendor_key is null and vendor = ?", printed);

export const evidenceWithoutCategory = (sql: SqlStorage, vendor_key: string): Evidence[] =>
  selectEvidence(sql, "where category is null and vendor_key = ?", vendor_key);

export const unknownVendorNames = (sql: SqlStorage): string[] =>
  sql
    .exec<{ vendor: string }>("select distinct vendor from evidence where vendor_key is null and vendor is not null")
    .toArray()
    .map(({ vendor }) => vendor);

/** For attachments.ts alone, which brings the expense up to date afterwards. */
export function saveEvidence(change: Change, evidence: Evidence): void {
  if (!record(change, "evidence", evidence.id, getEvidence(change.sql, evidence.id), evidence)) return;
  change.sql.exec(
    `insert or replace into evidence
       (id, document_id, kind, expense_id, position, date, amount_cents, currency, vendor, vendor_key, category, marks, vouched)
     values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    evidence.id,
    evidence.document_id,
    evidence.kind,
    evidence.expense_id,
    evidence.position,
    evidence.date,
    evidence.amount_cents,
    evidence.currency,
    evidence.vendor,
    evidence.vendor_key,
    evidence.category,
    JSON.stringify(evidence.marks),
    JSON.stringify(evidence.vouched),
  );
  indexClues(change.sql, evidence);
}
