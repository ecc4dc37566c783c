import type { Line } from "../lines.ts";
import { TITLE_ROWS } from "../purchase-date.ts";
import { reckonAccount, reckonSummary, withoutSettled } from "./account.ts";
import { type Bill, type FootEntry, isAdjustment, isAnchor, toBill } from "./bill.ts";
import { cellsOf } from "./cells.ts";
import { type Entry, pairLabels } from "./entries.ts";
import { inEnglish } from "./glossary.ts";
import { labelKey, type Vocabulary } from "./labels.ts";
import { isRemainder, leadsTo } from "./rivals.ts";
import { withoutShipments } from "./runs.ts";
import { MAX_TERMS } from "./sums.ts";
import {
  columnWitness,
  itemsWitness,
  paymentWitness,
  subtotalWitness,
  type Testimony,
  taxTableWitness,
} from "./witnesses.ts";

export type Witnesses = Partial<Record<"subtotal" | "items" | "payment" | "taxTable" | "column", Testimony>>;
/** The amount most likely to be the total, and what the rest of the document says of it. */
export type TotalFinding = {
  /** Negative for a refund. */
  cents: number;
  entry: FootEntry;
  /** Where `entry` is in the bill's foot. */
  at: number;
  bill: Bill;
  witnesses: Witnesses;
  /** The arithmetic of an account or a summary, which takes in the whole document and needs no other witness. */
  reckoned?: Testimony;
  skewed: boolean;
  score: number;
};

/** Real receipts offer a handful of different amounts; the cap keeps a huge document linear. */
const MAX_CANDIDATES = 16;
const STANCE_SCORES = { proves: 3, repeats: 2, allows: 1, strains: 1, denies: -0.5 };
const REFUND_LABEL = /(?<!no)refund(?!able)|^totalcredit$|^credittotal$|^(?:amount)?credited/;
const REFUND_HEADING =
  /^(?:(?:(?:transaction)?type|customer|sales?|merchandise|cash|card)?(?:refund|return)(?:refund|return|receipt|slip|transaction|confirmation|issued|processed)?|gutschrift)$|^(?:tax|type)?credit(?:note|memo)|(?:yourrefund(?:of|has|is|was)|wehaverefunded|weverefunded|beenrefunded)/;
/** A shop's message that money is on its way back. Small print says the same after "once" or "when". */
const REFUND_NEWS =
  /^(?:we(?:have|ve)?(?:issued|processed|sent)(?:your|a)(?:refund|return)|(?:your)?(?:refund|return)(?:hasbeen|was|is)(?:issued|processed|complete|approved))/;

/** The title, with at most the letters of its number and its date. */
const CREDIT_TITLE = /^credit(?:note|memo)\p{L}{0,8}$/u;

function labelScore({ role, plain, taught, key, cents }: Entry): number {
  if (role === "total" && taught) return 30;
  if (role === "total")
    return cents === 0 && key !== "grandtotal"
      ? 1
      : !plain
        ? 4
        : /grand|final|payable|rounded|net|due/.test(key)
          ? 7
          : 6;
  if (cents === 0) return -1;
  if (role === "tender" || role === "subtotal") return 1;
  return role === "other" ? 0 : -1;
}

function assess(bill: Bill, size: number, places: number[], skewed: boolean): Omit<TotalFinding, "cents"> | undefined {
  const { foot } = bill;
  const totals = places.filter((index) => foot[index]?.role === "total");
  const fallback = places.find((index) => foot[index]?.role !== "subtotal") ?? places.at(-1) ?? 0;
  const hearings = (totals.length > 0 ? totals.slice(0, 4) : [fallback]).map((at) => ({
    at,
    subtotal: subtotalWitness(bill, size, at),
  }));
  const weight = (testimony: Testimony | undefined): number => (testimony ? STANCE_SCORES[testimony.stance] : 0);
  // A later copy of the total must not hide a sum that fails above the first.
  const { at, subtotal } = hearings.find((hearing) => hearing.subtotal?.stance === "proves") ??
    hearings.find((hearing) => hearing.subtotal) ??
    hearings.at(-1) ?? { at: fallback, subtotal: undefined };
  const entry = foot[at];
  if (!entry) return undefined;
  const witnesses = {
    subtotal,
    items: itemsWitness(bill, size, at),
    payment: paymentWitness(bill, size),
    taxTable: taxTableWitness(bill, size),
    column: skewed ? columnWitness(bill, size) : undefined,
  };
  const last = totals.at(-1) ?? at;
  const next = foot.slice(last + 1, last + 1 + MAX_TERMS);
  // A tip or a card's fee is added under the total, and only the line of the payment may show the sum.
  const adds = (added: FootEntry, later: FootEntry): boolean =>
    added.role === "tip" || (added.role === "charge" && later.role === "tender");
  const superseded = next.some(
    (later, offset) =>
      (isAnchor(later) || next.slice(0, offset).some((added) => adds(added, later))) &&
      leadsTo(bill, last, last + 1 + offset),
  );
  const remainder = foot
    .slice(Math.max(0, at - MAX_TERMS), at)
    .some((above) => above.role === "total" && isRemainder(bill, at, above.cents) && above.cents > size);
  const unfinished = entry.role === "subtotal" && next[0] !== undefined && isAdjustment(next[0]) && next[0].cents > 0;
  const selfPaid = entry.role === "tender" && witnesses.payment?.stance === "repeats";
  const score =
    Math.max(...places.slice(0, MAX_TERMS).map((index) => labelScore(foot[index] ?? entry))) +
    Math.max(weight(subtotal), weight(witnesses.column) || -1) +
    (witnesses.column?.entries.some(({ role }) => role === "total") ? 6 : 0) +
    (selfPaid ? 0.5 : weight(witnesses.payment)) +
    (weight(witnesses.items) + weight(witnesses.taxTable)) / 3 -
    (superseded || remainder ? 8 : 0) -
    (unfinished ? 1 : 0);
  return { entry, at, bill, witnesses, skewed, score };
}

function bestOf(entries: Entry[], skewed: boolean): Omit<TotalFinding, "cents"> | undefined {
  const bill = toBill(entries);
  if (bill.foot.length === 0) {
    const last = entries.findLast(({ role }) => role !== "note");
    if (!last) return undefined;
    Object.assign(bill, toBill(entries.filter((entry) => entry !== last)));
    bill.foot.push({ ...last, cents: Math.abs(last.cents), negative: last.cents < 0 });
  }
  const barred = new Set(bill.foot.filter(({ role, taught }) => taught && role === "note").map(({ cents }) => cents));
  const places = Map.groupBy(bill.foot.keys(), (index) => bill.foot[index]?.cents ?? 0);
  const sizes = bill.foot
    .filter((entry) => entry.role === "total" || (!barred.has(entry.cents) && (skewed || labelScore(entry) >= 0)))
    .sort((left, right) => labelScore(right) - labelScore(left))
    .map(({ cents }) => cents);
  return [...new Set(sizes)]
    .slice(0, MAX_CANDIDATES)
    .flatMap((size) => assess(bill, size, places.get(size) ?? [], skewed) ?? [])
    .sort((left, right) => right.score - left.score || right.at - left.at)[0];
}

/** Whether words on the document, and not only a minus, say that money came back. */
export function saysRefund(lines: Line[], { entry, bill }: Pick<TotalFinding, "entry" | "bill">): boolean {
  if (bill.foot.some(({ key, cents }) => cents === entry.cents && REFUND_LABEL.test(key))) return true;
  return lines.slice(0, entry.row + 1).some((line, row) => {
    const key = labelKey(line.text.slice(0, 120));
    if (REFUND_HEADING.test(key) || REFUND_NEWS.test(key)) return true;
    return (
      row < TITLE_ROWS &&
      line.amounts.length === 0 &&
      cellsOf(line).some((cell) => CREDIT_TITLE.test(labelKey(inEnglish(cell))))
    );
  });
}

/** A label that the wrapper learned is its word on which line is meant, so nothing is worked out past it. */
function reckonedTotal(lines: Line[], entries: Entry[]): TotalFinding | undefined {
  if (entries.some(({ role, taught }) => role === "total" && taught)) return undefined;
  const found = reckonAccount(entries) ?? reckonSummary(entries);
  if (!found) return undefined;
  const entry = { ...found.entry, cents: Math.abs(found.cents), negative: found.cents < 0 };
  const finding = {
    entry,
    at: 0,
    bill: toBill(entries),
    witnesses: {},
    reckoned: found.proof,
    skewed: false,
    score: 0,
  };
  return { ...finding, cents: saysRefund(lines, finding) ? 0 - entry.cents : found.cents };
}

export function findTotal(lines: Line[], totals: Vocabulary): TotalFinding | undefined {
  const { printed, slipped, skewed } = pairLabels(lines, totals);
  const reckoned = reckonedTotal(lines, printed);
  if (reckoned) return reckoned;
  let best = bestOf(withoutShipments(withoutSettled(printed)), skewed);
  for (const entries of slipped) {
    const other = bestOf(entries, skewed);
    // Labels are moved off their lines only when the sums then come out.
    const { subtotal, payment } = other?.witnesses ?? {};
    const proven = subtotal?.stance === "proves" || (skewed && payment?.stance === "proves");
    if (other && proven && other.score > (best?.score ?? 0) + 0.5) best = other;
  }
  if (!best) return undefined;
  const { entry, bill } = best;
  // In an exchange the returned items carry the minus, so a total without one is money paid.
  const exchange = bill.items.some(({ cents }) => cents < 0) && bill.items.some(({ cents }) => cents > 0);
  const minus = entry.negative && entry.role !== "tender";
  const returned = bill.foot.findLast(({ role }) => role === "subtotal")?.negative ?? false;
  const refund = minus || returned || (!exchange && saysRefund(lines, best));
  return { ...best, cents: refund ? 0 - entry.cents : entry.cents };
}
