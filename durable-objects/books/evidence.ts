import { TEXT_FIELDS } from "../../src/shared/books/contracts/expenses.ts";
import { isPurchase, sideOf } from "../../src/shared/finance/matching/claims.ts";
import { payeeKey } from "../../src/shared/finance/matching/payees.ts";
import { mayRepay } from "../../src/shared/finance/settlement/items.ts";
import { partsBy } from "./matching/parts.ts";
import { indexClues } from "./posting/clues.ts";
import { asNumber, columnsOf, jsonBatches, only, select, selectColumn, upsert } from "./query.ts";
import { evidence as evidenceTable } from "./tables.ts";

export type { Vouchable } from "./tables.ts";
/** The fields that a person's edit lies over, in `decided`. */
export const OVERLAYS = ["date", "amount_cents", ...TEXT_FIELDS] as const;

/**
 * What one document says about one purchase. An expense is worked out from the evidence linked to it. A receipt or an
 * invoice speaks of one purchase, so its evidence has the document's own id.
 */
export type Evidence = Omit<typeof evidenceTable.$inferSelect, "seq" | "side" | "payee" | "may_repay">;

type Essential = Pick<Evidence, "id" | "kind" | "document_id" | "date" | "amount_cents" | "currency">;

/** Unlinked evidence that says no more than it is given. */
export const newEvidence = (given: Essential & Partial<Evidence>): Evidence => ({
  id: given.id,
  kind: given.kind,
  document_id: given.document_id,
  unit_id: given.unit_id ?? given.id,
  expense_id: null,
  home_id: given.home_id ?? null,
  match_id: null,
  settled: null,
  position: 0,
  date: given.date,
  amount_cents: given.amount_cents,
  currency: given.currency,
  vendor: given.vendor ?? null,
  vendor_key: given.vendor_key ?? null,
  category: given.category ?? null,
  description: given.description ?? null,
  account: given.account ?? null,
  check_number: given.check_number ?? null,
  line: given.line ?? null,
  posted_date: given.posted_date ?? null,
  bank_id: given.bank_id ?? null,
  worded_flow: given.worded_flow ?? null,
  flow: null,
  field: given.field ?? null,
  marks: given.marks ?? { numbers: [], times: [] },
  vouched: given.vouched ?? {},
  decided: given.decided ?? {},
  filing: null,
});

const COLUMNS = columnsOf(evidenceTable, "seq", "side", "payee", "may_repay");

/** `clause` is SQL written in this folder; values go in `bindings`. */
export const selectEvidence = (sql: SqlStorage, clause: string, ...bindings: SqlStorageValue[]): Evidence[] =>
  select(sql, COLUMNS, `from evidence ${clause}`, ...bindings);

/** One indexed look-up for each of `wanted`, which the condition calls `value`. */
export const selectEach = (sql: SqlStorage, condition: string, wanted: Iterable<unknown>): Evidence[] =>
  [...jsonBatches(wanted)].flatMap((batch) =>
    select(sql, COLUMNS, `from json_each(?) cross join evidence ${condition}`, batch),
  );

/** The evidence that has any of these values in an indexed column. */
export const evidenceBy = (sql: SqlStorage, column: keyof Evidence, values: Iterable<string | null>): Evidence[] =>
  selectEach(sql, `on evidence.${column} = value`, values);

export const getEvidence = (sql: SqlStorage, id: string): Evidence | null =>
  selectEvidence(sql, "where id = ?", id)[0] ?? null;

export const evidenceOf = (sql: SqlStorage, expense_id: string): Evidence[] =>
  selectEvidence(sql, "where expense_id = +? order by position", expense_id);

/** With the rows that pay part of it and are another expense's own, and their ledger entries. */
export function evidenceShownOn(sql: SqlStorage, expense_ids: string[]): Map<string | null, Evidence[]> {
  const shown = Map.groupBy(evidenceBy(sql, "expense_id", expense_ids), ({ expense_id }) => expense_id);
  for (const { unit_id, expense_id } of partsBy(sql, "expense_id", expense_ids)) {
    const own = shown.get(expense_id) ?? [];
    if (own.some((evidence) => evidence.unit_id === unit_id)) continue;
    const [row] = unitOf(sql, unit_id);
    const last = Math.max(0, ...own.map(({ position }) => position));
    const shared = evidenceOf(sql, row?.expense_id ?? "").filter(({ match_id }) => match_id === unit_id);
    own.push(...shared.map((evidence, at) => ({ ...evidence, position: last + at + 1 })));
  }
  return shown;
}

export const unitOf = (sql: SqlStorage, unit_id: string): Evidence[] =>
  selectEvidence(sql, "where unit_id = +? order by position", unit_id);

export const evidenceWithoutVendor = (sql: SqlStorage, printed: string): Evidence[] =>
  selectEvidence(sql, "where vendor_key is null and vendor = ?", printed);

/** Whether the payee is a vendor or one that the books made. */
export const evidenceOfPayee = (sql: SqlStorage, key: string): Evidence[] => [
  ...selectEvidence(sql, "where vendor_key = ?", key),
  ...selectEvidence(sql, "indexed by evidence_by_payee where vendor_key is null and filing ->> 'key' = ?", key),
];

/** The next number for `vouched`. */
export const nextTurn = (sql: SqlStorage): number =>
  only(selectColumn(sql, asNumber("coalesce(max(seq), 0) + 1"), "from history"));

/** For attachments.ts alone, which brings the expenses up to date with it. */
export function writeEvidence(sql: SqlStorage, saved: Evidence[], removed: Evidence[]): void {
  for (const ids of jsonBatches(removed.map(({ id }) => id))) {
    sql.exec("delete from evidence_clues where evidence_id in (select value from json_each(?))", ids);
    sql.exec("delete from evidence where id in (select value from json_each(?))", ids);
  }
  const rows = saved.map((evidence) => {
    const side = sideOf(evidence);
    return { ...evidence, side, payee: payeeKey(evidence), may_repay: mayRepay(evidence, side) };
  });
  upsert(sql, evidenceTable, rows);
  for (const evidence of saved) if (isPurchase(evidence)) indexClues(sql, evidence);
}
