// A person's edits, each made as evidence, so that the expense is still worked out from its evidence alone.

import type { ReferenceField, TextField } from "../../../src/shared/books/contracts/expenses.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import {
  type Evidence,
  evidenceBy,
  evidenceOf,
  getEvidence,
  newEvidence,
  nextTurn,
  OVERLAYS,
  selectEvidence,
  type Vouchable,
} from "../evidence.ts";
import { currentRow, expenseRows } from "../expenses.ts";
import { filed, filedUnder } from "../lessons/filing.ts";
import { revise } from "../matching/attachments.ts";
import { fieldOf, ranked, repricingOf } from "../matching/derive.ts";
import { findMatch } from "../posting/duplicates.ts";

export interface Entry {
  /** The id that its expense should have. The same id again adds nothing. */
  id?: string;
  date: string;
  amount_cents: number;
  currency: string;
  description: string | null;
  vendor_key: string | null;
  category: string | null;
}

export type Vouched = Partial<
  Pick<Entry, "date" | "amount_cents" | "vendor_key" | "category"> & Record<TextField, string>
>;

/** With `match` false it joins nothing now; a receipt or a row that comes later may still join it. */
export function addEntry(change: Change, { id, ...entry }: Entry, { match }: { match: boolean }): string {
  const { sql } = change;
  const home_id = id ?? change.newId("exp");
  const evidence_id = `entry:${home_id}`;
  const known = getEvidence(sql, evidence_id)?.expense_id;
  if (known) return known;
  if (expenseRows(sql, [home_id]).length > 0) throw new Refusal(409, `There is already an expense ${home_id}.`);

  const turn = nextTurn(sql);
  const given = Object.entries(entry).filter(([, value]) => value !== null && value !== "");
  const evidence = newEvidence({
    ...entry,
    id: evidence_id,
    kind: "entry",
    document_id: null,
    home_id,
    vendor: change.directory.vendor(entry.vendor_key)?.name ?? entry.description,
    vouched: Object.fromEntries(given.map(([field]) => [field, turn])),
  });
  const same = match ? findMatch(sql, evidence) : null;
  if (same && same.relation !== "fuzzy") evidence.unit_id = same.unit_id;
  revise(change, { save: [filed(change.directory, evidence)], match });
  return getEvidence(sql, evidence_id)?.expense_id ?? home_id;
}

export function addReference(change: Change, expense_id: string, document_id: string, field: ReferenceField): void {
  const { id, date, amount_cents, currency } = currentRow(change.sql, expense_id);
  const linked = evidenceOf(change.sql, id);
  if (linked.some((evidence) => evidence.document_id === document_id && fieldOf(evidence) === field)) return;
  const figures = { date, amount_cents, currency };
  const reference = newEvidence({ id: change.newId("ref"), kind: "reference", document_id, field, ...figures });
  const position = (linked.at(-1)?.position ?? 0) + 1;
  revise(change, { save: [{ ...reference, expense_id: id, position }], match: false });
}

/** Moves every reference to a document from one field to another, and gives the expenses. It overwrites nothing. */
export function moveReference(
  change: Change,
  document_id: string,
  from: ReferenceField,
  to: ReferenceField,
  only: (expense_id: string) => boolean = () => true,
): string[] {
  const references = selectEvidence(change.sql, "where document_id = ? and field = ?", document_id, from).filter(
    ({ expense_id }) => only(expense_id ?? ""),
  );
  const save = references.map((reference) => {
    const last = evidenceOf(change.sql, reference.expense_id ?? "").at(-1)?.position ?? 0;
    return { ...reference, field: to, position: last + 1 };
  });
  revise(change, { save, match: false });
  return references.flatMap(({ expense_id }) => expense_id ?? []);
}

/**
 * An edit goes on the purchase, and on a row only where there is none: a row may come to pay other purchases too. It
 * lies over what the document says, but a typed expense that stands alone has no document, and is itself changed.
 */
function vouchedFor(change: Change, linked: Evidence[], now_cents: number, values: Vouched, turn: number): Evidence[] {
  const speakers = linked.filter((evidence) => isPurchase(evidence) || isRow(evidence));
  const [first] = speakers;
  if (!first) return [];
  const lead = { ...first, vouched: { ...first.vouched }, decided: { ...first.decided } };
  const isTyped = lead.kind === "entry" && speakers.length === 1 && lead.amount_cents === now_cents;
  const { vendor_key, category, amount_cents } = values;

  for (const field of OVERLAYS.filter((each) => values[each] !== undefined)) {
    delete lead.decided[field];
    const isFigure = field === "date" || field === "amount_cents";
    Object.assign(isTyped && isFigure ? lead : lead.decided, { [field]: values[field] });
  }
  if (amount_cents !== undefined && isRow(lead)) {
    // The expense may be only a part of the row.
    lead.decided.amount_cents = lead.amount_cents + repricingOf(speakers) + amount_cents - now_cents;
  }
  if (vendor_key !== undefined && !isTyped) lead.decided = { read_key: lead.vendor_key, ...lead.decided };
  if (category !== undefined) lead.category = category;
  for (const [field, value] of Object.entries(values)) if (value !== undefined) lead.vouched[field as Vouchable] = turn;
  const isRefiled = category !== undefined || (vendor_key ?? lead.vendor_key) !== lead.vendor_key;
  return [isRefiled ? filedUnder(change.directory, lead, vendor_key ?? lead.vendor_key) : lead];
}

/** Sets what a person says of these expenses, in one revision however many they are. */
export function vouch(change: Change, expense_ids: string[], values: Vouched): void {
  const turn = nextTurn(change.sql);
  const linked = Map.groupBy(
    evidenceBy(change.sql, "expense_id", new Set(expense_ids)),
    ({ expense_id }) => expense_id,
  );
  const save = expenseRows(change.sql, new Set(expense_ids)).flatMap(({ id, amount_cents }) =>
    vouchedFor(change, ranked(linked.get(id) ?? []), amount_cents, values, turn),
  );
  const match = [values.date, values.amount_cents, values.vendor_key].some((value) => value !== undefined);
  revise(change, { save, match });
}

/** Leaves an expense to the lessons and its guess again. */
export function unvouchCategory(change: Change, expense_id: string): void {
  const save = evidenceOf(change.sql, expense_id).flatMap(({ vouched: { category, ...vouched }, ...evidence }) =>
    category ? filed(change.directory, { ...evidence, vouched, category: null }) : [],
  );
  revise(change, { save, match: false });
}

/** A voided expense leaves lists and totals. It keeps its evidence, so a repeated row does not make it again. */
export function setVoided(change: Change, expense_id: string, voided: boolean): void {
  const { id } = currentRow(change.sql, expense_id);
  revise(change, { save: evidenceOf(change.sql, id), voiding: { expense_id: id, voided } });
}
