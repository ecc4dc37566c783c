import { shift } from "../../../src/shared/books/accounts/balances.ts";
import { daysBetween } from "../../../src/shared/core/dates.ts";
import { comparePurchases } from "../../../src/shared/finance/duplicates.ts";
import { invoiceNumbersOf } from "../../../src/shared/finance/matching/claims.ts";
import { likeVendor } from "../../../src/shared/finance/vendors.ts";
import { type Evidence, selectEvidence, unitOf } from "../evidence.ts";
import { asText, selectColumn } from "../query.ts";
import { cluesToFind } from "./clues.ts";

const WINDOW_DAYS = 90;

/** More equal amounts than this are a crowd. Comparing each with all the others would take quadratic time. */
const CROWD = 50;
const NEAREST = 8;

/** Purchases of the same amount within 90 days; from a crowd, the nearest in date for each clue that they share. */
export function candidatesFor(sql: SqlStorage, evidence: Evidence): Evidence[] {
  const { amount_cents, date } = evidence;
  const [from, to] = [shift(date, -WINDOW_DAYS), shift(date, WINDOW_DAYS)];
  const ids = (query: string, ...bindings: SqlStorageValue[]): string[] =>
    selectColumn(sql, asText("id"), `from (${query})`, amount_cents, ...bindings);
  const nearest = (rows: string, ...clue: string[]): string[] => [
    ...ids(`${rows} and date between ? and ? order by date desc limit ${NEAREST}`, ...clue, from, date),
    ...ids(`${rows} and date > ? and date <= ? order by date limit ${NEAREST}`, ...clue, date, to),
  ];
  const byAmount = ["purchase", "invoice"].map(
    (side) => `select id from evidence where side = '${side}' and amount_cents = ?`,
  );
  const byClue = "select evidence_id as id from evidence_clues where amount_cents = ? and clue = ?";

  const equal = byAmount.flatMap((rows) => ids(`${rows} and date between ? and ? limit ${CROWD + 1}`, from, to));
  const found =
    equal.length <= CROWD
      ? equal
      : [
          ...byAmount.flatMap((rows) => nearest(rows)),
          ...cluesToFind(evidence).flatMap((clue) => nearest(byClue, clue)),
        ];
  if (found.length === 0) return [];
  return selectEvidence(sql, "where id in (select value from json_each(?))", JSON.stringify(found));
}

/** Strongest first. An invoice and its receipt are counterparts: two documents of one purchase, but no duplicates. */
const RELATIONS = ["exact", "counterpart", "likely_counterpart", "fuzzy", "different"] as const;
export type Relation = (typeof RELATIONS)[number];

export interface Match {
  relation: "exact" | "counterpart" | "fuzzy";
  expense_id: string;
  unit_id: string;
}

/** An invoice and its receipt each have a time and numbers of their own; only two invoice numbers tell them apart. */
const byInvoiceNumber = (evidence: Evidence): Evidence => ({
  ...evidence,
  marks: { numbers: invoiceNumbersOf(evidence), times: [] },
});

const compare = (a: Evidence, b: Evidence): ReturnType<typeof comparePurchases> =>
  comparePurchases({ ...a, total_cents: a.amount_cents }, { ...b, total_cents: b.amount_cents });

function sameVendor(a: Evidence, b: Evidence): boolean {
  if (a.vendor_key && b.vendor_key) return a.vendor_key === b.vendor_key;
  return a.vendor !== null && b.vendor !== null && likeVendor(a.vendor, b.vendor);
}

export function relate(a: Evidence, b: Evidence): Relation {
  // A person who types an expense twice means two.
  if (a.kind === "entry" && b.kind === "entry") return "different";
  if (a.decided.apart?.includes(b.id) || b.decided.apart?.includes(a.id)) return "different";
  const compared = compare(a, b);
  if (a.kind === b.kind) return compared;
  if (compared === "exact") return "counterpart";
  if (!sameVendor(a, b)) return compared;
  const alike = compared === "fuzzy" || compare(byInvoiceNumber(a), byInvoiceNumber(b)) !== "different";
  return alike ? "likely_counterpart" : "different";
}

/** The purchase, other than its own, that this evidence is or may be about. */
export function findMatch(sql: SqlStorage, evidence: Evidence): Match | null {
  const hasKind = (unit_id: string, { kind }: Evidence): boolean =>
    unitOf(sql, unit_id).some((linked) => linked.kind === kind);

  const found = candidatesFor(sql, evidence)
    .flatMap((other) => {
      const { expense_id, unit_id } = other;
      if (expense_id === null || unit_id === evidence.unit_id) return [];
      const relation = relate(evidence, other);
      if (relation === "different") return [];
      // An invoice that has its receipt is settled: another receipt is compared with that receipt instead.
      const settled = other.kind !== evidence.kind && (hasKind(unit_id, evidence) || hasKind(evidence.unit_id, other));
      return settled ? [] : [{ relation, expense_id, unit_id, days: Math.abs(daysBetween(other.date, evidence.date)) }];
    })
    .sort((a, b) => RELATIONS.indexOf(a.relation) - RELATIONS.indexOf(b.relation) || a.days - b.days);

  const [best] = found;
  if (!best) return null;
  const { relation, expense_id, unit_id } = best;
  if (relation === "exact" || relation === "fuzzy") return { relation, expense_id, unit_id };
  // Two equally good candidates go to a person.
  const tied = found.some((other) => other.relation === relation && other.unit_id !== unit_id);
  return { relation: tied ? "fuzzy" : "counterpart", expense_id, unit_id };
}
