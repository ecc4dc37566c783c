// What a person set outlasts the document that it was stored on. It passes to what remains of the expense, and is set
// aside for the day that the document is read again.

import { eq } from "drizzle-orm";
import { TEXT_FIELDS } from "../../../src/shared/books/contracts/expenses.ts";
import { isPartOf, isPurchase, isRow } from "../../../src/shared/finance/matching/claims.ts";
import type { Change } from "../change.ts";
import { type Evidence, evidenceBy, OVERLAYS, type Vouchable } from "../evidence.ts";
import { expenseRows } from "../expenses.ts";
import { revise } from "../matching/attachments.ts";
import { ranked } from "../matching/derive.ts";
import { partsBy } from "../matching/parts.ts";
import { columnsOf, dbOf, select } from "../query.ts";
import { setAside } from "../tables.ts";
import { itemisedAmong } from "./line-items.ts";

const SET_ASIDE = columnsOf(setAside);

const NAMING: Vouchable[] = ["vendor_key", "category", ...TEXT_FIELDS];
const EVERY_FIELD: Vouchable[] = [...NAMING, "date", "amount_cents"];

const hasSay = ({ vouched, decided }: Evidence): boolean => Object.keys({ ...vouched, ...decided }).length > 0;

/** The later of two edits stands. A corrected figure is the document's own word, and goes with the document. */
function withEdits(heir: Evidence, from: Evidence, fields: Vouchable[]): Evidence {
  const edited = { ...heir, vouched: { ...heir.vouched }, decided: { ...heir.decided } };
  for (const field of fields) {
    const turn = from.vouched[field] ?? 0;
    if (turn <= (heir.vouched[field] ?? 0)) continue;
    const overlay = OVERLAYS.find((each) => each === field && from.decided[each] !== undefined);
    if (overlay) Object.assign(edited.decided, { [overlay]: from.decided[overlay] });
    else if (field === "category") edited.category = from.category;
    else if (field === "vendor_key" && (isRow(from) || from.decided.read_key !== undefined)) {
      edited.decided = { read_key: heir.vendor_key, ...edited.decided };
      edited.vendor_key = from.vendor_key;
      if (!heir.vouched.category) Object.assign(edited, { category: from.category, filing: from.filing });
    } else continue;
    edited.vouched[field] = turn;
  }
  return edited;
}

/** For another record of the very same row or purchase. */
function withDecisions(heir: Evidence, from: Evidence): Evidence {
  const { date: _, amount_cents: __, description: ___, read_key: ____, ...decisions } = from.decided;
  const apart = [...new Set([from, heir].flatMap(({ decided }) => decided.apart ?? []))];
  return { ...heir, decided: { ...decisions, ...heir.decided, ...(apart.length > 0 && { apart }) } };
}

function renamed(evidence: Evidence, twins: Map<string, Evidence>): Evidence {
  const { paid_by, apart } = evidence.decided;
  const now = (id: string): string => twins.get(id)?.id ?? id;
  const named = { ...(paid_by && { paid_by: now(paid_by) }), ...(apart && { apart: [...new Set(apart.map(now))] }) };
  return { ...evidence, decided: { ...evidence.decided, ...named } };
}

function putAside(sql: SqlStorage, alone: Evidence[]): void {
  const ids = alone.flatMap(({ expense_id }) => expense_id ?? []);
  const voided = new Set(expenseRows(sql, ids).flatMap(({ id, voided }) => (voided ? id : [])));
  const itemised = itemisedAmong(sql, ids);
  for (const evidence of alone) {
    const [document_id, expense_id] = [evidence.document_id ?? "", evidence.expense_id ?? ""];
    if (!hasSay(evidence) && !voided.has(expense_id) && !itemised.has(expense_id)) continue;
    dbOf(sql)
      .insert(setAside)
      .values({ document_id, evidence, voided: voided.has(expense_id) })
      .run();
  }
}

/** Call before `leaving` is removed. Gives the evidence that takes over from it, to be saved in the same revision. */
export function bequeath(sql: SqlStorage, leaving: Evidence[]): Evidence[] {
  const document_id = leaving[0]?.document_id;
  const staying = (column: "unit_id" | "expense_id" | "id", ids: (string | null)[]): Evidence[] =>
    evidenceBy(sql, column, new Set(ids)).filter((each) => each.document_id !== document_id);
  const beside = (column: "unit_id" | "expense_id"): Map<string | null, Evidence[]> => {
    const ids = leaving.map((each) => each[column]);
    return Map.groupBy(ranked(staying(column, ids)), (each) => each[column]);
  };
  const [units, expenses] = [beside("unit_id"), beside("expense_id")];
  const twins = new Map(
    leaving.flatMap(
      ({ id, unit_id }) =>
        units
          .get(unit_id)
          ?.slice(0, 1)
          .map((twin) => [id, twin] as const) ?? [],
    ),
  );

  const heirs = new Map<string, Evidence>();
  const update = (evidence: Evidence, how: (now: Evidence) => Evidence): void =>
    void heirs.set(evidence.id, how(heirs.get(evidence.id) ?? evidence));
  for (const from of leaving.filter(hasSay)) {
    const twin = twins.get(from.id);
    if (twin) update(twin, (now) => withDecisions(withEdits(now, from, EVERY_FIELD), from));
    if (twin || Object.keys(from.vouched).length === 0) continue;
    const rest = expenses.get(from.expense_id) ?? [];
    const paysOthers = ({ unit_id }: Evidence): boolean =>
      partsBy(sql, "unit_id", [unit_id]).some(({ expense_id }) => expense_id && expense_id !== from.expense_id);
    if (isRow(from) && paysOthers(from)) continue;
    // The date and the amount of a whole are not those of its parts.
    const purchase = rest.find(isPurchase);
    const isInParts =
      new Set([from, ...rest].filter(isRow).map(({ unit_id }) => unit_id)).size > 1 ||
      (purchase !== undefined && isPartOf(purchase, from)) ||
      rest.some((invoice) => isPartOf(from, invoice));
    for (const heir of purchase ? [purchase] : rest.filter((each) => isRow(each) && !paysOthers(each)))
      update(heir, (now) => withEdits(now, from, isInParts ? NAMING : EVERY_FIELD));
  }

  const shunned = leaving.flatMap(({ decided }) => decided.apart ?? []);
  for (const other of [...staying("id", shunned), ...[...expenses.values()].flat()]) {
    const { paid_by = "", apart = [] } = other.decided;
    if ([paid_by, ...apart].some((id) => twins.has(id))) update(other, (now) => renamed(now, twins));
  }
  putAside(
    sql,
    leaving.filter(({ id }) => !twins.has(id)),
  );
  return [...heirs.values()];
}

function restored({ sql, directory }: Change, read: Evidence, old: Evidence): Evidence {
  const { kept: _, ...decided } = old.decided;
  const vendor_key = directory.vendor(old.vendor_key)?.vendor_key ?? null;
  const category = directory.get().categories.find(({ key }) => key === old.category)?.key ?? null;
  const isSameSum = read.amount_cents === old.amount_cents;
  if (!isSameSum) {
    delete decided.split;
    if (decided.income?.some(({ amount_cents }) => amount_cents !== undefined)) delete decided.income;
    if (Math.sign(read.amount_cents) !== Math.sign(old.amount_cents) && decided.flow !== "transfer")
      delete decided.flow;
  }
  const from = { ...old, filing: old.filing ?? null, vendor_key, category, decided };
  // Its lines are still on its old expense, which it may have again unless that lives on without it.
  const [home] = expenseRows(sql, old.home_id ? [old.home_id] : []);
  const home_id = home && home.merged_into === home.id ? home.id : null;
  return { ...withDecisions(withEdits(read, from, isSameSum ? EVERY_FIELD : [...NAMING, "date"]), from), home_id };
}

export interface Rereading {
  /** New evidence, with what a person had set on its earlier reading. */
  restore(read: Evidence): Evidence;
  /** Call once all of it is saved. */
  finish(): void;
}

/** Another answer may change a row's date, its sign, its wording or its place in the file, but seldom two of them. */
const likenessesOf = ({ id, date, amount_cents, description }: Evidence, mayBeReworded = true): string[] => [
  JSON.stringify([id, description]),
  JSON.stringify([date, amount_cents, description]),
  ...(mayBeReworded ? [JSON.stringify([id, date, amount_cents])] : []),
];

/** Call after the document is withdrawn. `rows` are those of a statement's new reading. */
export function reread(change: Change, document_id: string, rows?: Pick<Evidence, "description">[]): Rereading {
  const { sql } = change;
  const aside = select(sql, SET_ASIDE, "from set_aside where document_id = ?", document_id);
  if (aside.length > 0) dbOf(sql).delete(setAside).where(eq(setAside.document_id, document_id)).run();
  const waiting = new Set(aside);
  // A row whose wording is still in the file may have moved, and left its place to another of the same sum.
  const wordings = new Set(aside.length > 0 ? rows?.map(({ description }) => description) : []);
  const isReworded = ({ description }: Evidence): boolean => rows !== undefined && !wordings.has(description);
  const byLikeness = new Map(
    aside.flatMap((old) => likenessesOf(old.evidence, isReworded(old.evidence)).map((key) => [key, old] as const)),
  );
  const voided: string[] = [];
  return {
    restore(read) {
      const old = waiting.size > 0 && likenessesOf(read).flatMap((key) => byLikeness.get(key) ?? [])[0];
      if (!old || !waiting.delete(old)) return read;
      if (old.voided) voided.push(read.id);
      return restored(change, read, old.evidence);
    },
    finish() {
      for (const { id, expense_id } of evidenceBy(sql, "id", voided)) {
        const linked = evidenceBy(sql, "expense_id", [expense_id]);
        // With other documents it is no longer the expense that she voided.
        if (expense_id && linked.every((each) => each.id === id))
          revise(change, { save: linked, voiding: { expense_id, voided: true } });
      }
    },
  };
}
