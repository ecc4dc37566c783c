import { sum } from "../../../core/money.ts";
import { oncePer } from "../../memo.ts";
import type { Line } from "../lines.ts";
import { TITLE_ROWS } from "../purchase-date.ts";
import { reckonAccount, reckonSummary, withoutSettled, withoutShipments } from "./account.ts";
import { type Bill, type FootEntry, isAdjustment, isAnchor, MAX_TERMS, reach, toBill } from "./bill.ts";
import { cellsOf, type Entry, pairLabels } from "./entries.ts";
import { inEnglish } from "./glossary.ts";
import { labelKey, MAX_ROUNDING, type Vocabulary } from "./labels.ts";
import {
  columnWitness,
  itemsWitness,
  paymentWitness,
  subtotalWitness,
  type Testimony,
  taxTableWitness,
} from "./witnesses.ts";

const OWED = /due|bal|payable|topay/;

/** Whether the foot's line `from` is a step on the way to the different amount on its line `to`. */
function leadsTo(bill: Bill, from: number, to: number): boolean {
  const [start, end] = [bill.foot[from], bill.foot[to]];
  if (!start || !end || from >= to || start.cents === end.cents || (end.cents === 0 && end.key !== "grandtotal"))
    return false;
  if (to - from > 2 * MAX_TERMS) return false;
  const between = bill.foot.slice(from + 1, to);
  const tip = between.findLast(({ role }) => role === "tip");
  if (tip && start.cents + tip.cents === end.cents) return true;
  if (between.some(({ role, cents }) => role === "tender" && cents > 0)) return false;
  const rounds = between.some(({ role }) => role === "rounding") || end.key.includes("round");
  if (rounds && end.cents % 5 === 0 && Math.abs(start.cents - end.cents) < 5) return true;
  const { fit, terms, expected } = reach(bill, start, from + 1, to, end.cents);
  // Unnamed lines alone could be the items of a second receipt, unless they plainly add up.
  return (
    (fit === "exact" || fit === "near") &&
    terms.length > 0 &&
    (expected === end.cents || terms.every(({ role }) => role !== "other"))
  );
}

/** Whether a total line shows what is left to pay of `total`, after the payments above it. */
function isRemainder({ foot }: Bill, index: number, total: number): boolean {
  const entry = foot[index];
  if (!entry) return false;
  const paid = foot.slice(Math.max(0, index - MAX_TERMS), index).filter(({ role }) => role === "tender");
  if (entry.cents === 0) return OWED.test(entry.key);
  // An invoice may give what is left to pay at its top, above the payments.
  const later = index === 0 && OWED.test(entry.key) ? foot.filter(({ role }) => role === "tender") : [];
  paid.push(...later.slice(0, MAX_TERMS));
  return paid.length > 0 && Math.abs(total - sum(paid)) === entry.cents;
}

const settles = ({ role, cents }: FootEntry): boolean => (role === "tender" || role === "change") && cents > 0;

/** The subtotal or the change of another sale: one on the far side of a payment, which this total cannot explain. */
export function findSecondSale({ foot }: Bill, total: number, at: number): FootEntry | undefined {
  const before = foot.slice(0, at).findLastIndex(settles);
  const after = foot.findIndex((entry, index) => index >= at && settles(entry));
  const isOwn = (index: number): boolean => index > before && (after < 0 || index <= after);
  const own = new Set(foot.filter((_, index) => isOwn(index)).map(({ cents }) => cents));
  const taxes = foot.filter(({ role }) => role === "tax").slice(0, MAX_TERMS);
  const ownSubtotal = foot.some(({ role }, index) => role === "subtotal" && isOwn(index));
  const foreign = foot.find(({ role, cents }, index) => {
    if (role !== "subtotal" || cents === 0 || isOwn(index) || own.has(cents)) return false;
    // A slip's tip, or an invoice's deposit, may stand between its own subtotal and total.
    if (
      index < at &&
      !ownSubtotal &&
      !foot
        .slice(index, at)
        .slice(0, MAX_TERMS)
        .some((entry) => entry.role === "other")
    )
      return false;
    return ![...taxes, { cents: sum(taxes) }].some((tax) => Math.abs(cents + tax.cents - total) <= MAX_ROUNDING);
  });
  const changes = foot.filter(({ role, cents }) => role === "change" && cents > 0);
  const paidEarlier = ownSubtotal && foot[before + 1]?.role === "other" && !own.has(foot[before]?.cents ?? 0);
  return (
    foreign ?? (paidEarlier ? foot[before] : undefined) ?? changes.find(({ cents }) => cents !== changes[0]?.cents)
  );
}

/** A line that also claims to be the total, with another amount that nothing on the document accounts for. */
export function findRival(bill: Bill, total: number, at: number, proven: boolean): FootEntry | undefined {
  const { foot } = bill;
  const amountsOf = (wanted: (entry: FootEntry) => boolean): Set<number> =>
    new Set(foot.filter(wanted).map(({ cents }) => cents));
  const adjustments = amountsOf(isAdjustment);
  const taxes = amountsOf(({ role }) => role === "tax" || role === "cashback");
  const subtotals = amountsOf(({ role }) => role === "subtotal");
  const remainders = amountsOf(() => false);
  const ends = foot.flatMap(({ cents }, index) => (cents === total ? [index] : [])).slice(0, MAX_TERMS);
  const last = foot.findLastIndex(({ cents, role }) => cents === total && role === "total");
  for (const [index, { role, cents }] of foot.entries()) {
    if (role === "total" && isRemainder(bill, index, total)) remainders.add(cents);
  }

  const paidAt = foot.findIndex((entry, index) => index > at && settles(entry));
  const sameBill = (index: number): boolean =>
    Math.abs(at - index) <= MAX_TERMS && !foot.slice(index, at).some(settles);
  return foot.find((entry, index) => {
    const { role, cents, plain, key } = entry;
    if (role === "tip")
      return index > Math.max(at, last) && cents > 0 && !foot.slice(0, at).some((e) => e.role === "tip");
    if (role !== "total" || cents === total || remainders.has(cents)) return false;
    if (ends.some((end) => leadsTo(bill, index, end))) return false;
    if (foot.some((other) => other.role === "cashback" && other.cents === cents - total)) return false;
    if (!plain) {
      const afterword = paidAt >= 0 && index > paidAt && !/tip|grat|due|amount|payable/.test(key);
      const unpaid = !foot.slice(index, index + 3).some(settles);
      const section = index < at ? cents < total && sameBill(index) : unpaid && (cents < total || afterword);
      return !(cents === 0 || (proven && section) || adjustments.has(cents));
    }
    // A total that is only the tax, or leaves it out, says so by the difference.
    if (cents < total && key !== "total" && (taxes.has(cents) || taxes.has(total - cents))) return false;
    const opens = index < at && sameBill(index) && !foot.slice(index, at).some((later) => later.role === "other");
    const restarts = opens && foot.slice(index, at).some((later) => later.role === "subtotal" && later.cents !== cents);
    if (opens && !restarts && proven && (subtotals.has(cents) || bill.itemSums.includes(cents))) return false;
    const rounding = Math.abs(cents - total) <= MAX_ROUNDING && adjustments.has(Math.abs(cents - total));
    return !(rounding && total % 5 === 0);
  });
}

type Witnesses = Partial<Record<"subtotal" | "items" | "payment" | "taxTable" | "column", Testimony>>;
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

export function assess(
  bill: Bill,
  size: number,
  places: number[],
  skewed: boolean,
): Omit<TotalFinding, "cents"> | undefined {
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

/** Whether the rest of the document makes its total money back. */
export function showsRefund(lines: Line[], finding: Pick<TotalFinding, "entry" | "bill">): boolean {
  const { items, foot } = finding.bill;
  // In an exchange the returned items carry the minus, so a total without one is money paid.
  const exchange = items.some(({ cents }) => cents < 0) && items.some(({ cents }) => cents > 0);
  const returned = foot.findLast(({ role }) => role === "subtotal")?.negative ?? false;
  return returned || (!exchange && saysRefund(lines, finding));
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

function chooseTotal(lines: Line[], totals: Vocabulary): TotalFinding | undefined {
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
  const { entry } = best;
  const refund = (entry.negative && entry.role !== "tender") || showsRefund(lines, best);
  return { ...best, cents: refund ? 0 - entry.cents : entry.cents };
}

const totalsOf = oncePer((lines: Line[]) => oncePer((totals: Vocabulary) => chooseTotal(lines, totals)));

export const findTotal = (lines: Line[], totals: Vocabulary): TotalFinding | undefined => totalsOf(lines)(totals);
