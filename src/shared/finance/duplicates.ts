import { distance } from "fastest-levenshtein";
import { daysBetween } from "../core/dates.ts";
import type { ReceiptMarks } from "./contracts/marks.ts";
import type { Claim } from "./matching/claims.ts";
import { likeVendor } from "./vendors.ts";
import { shapeOf } from "./words.ts";

type Comparable = Pick<Claim, "vendor" | "vendor_key" | "date" | "currency" | "marks"> & { total_cents: number };
type Likeness = "exact" | "fuzzy" | "different";

/** Dates this close may be one purchase; a weekly order is outside. */
export const NEAR_DAYS = 3;
/** A shorter number starts again every day, so two purchases may share it. */
const LONG_NUMBER = 5;
/** A till issues up to this many numbers in a minute. */
const NEIGHBOURS = 5;

type Numbered = { series: string; value: string };
/** How the marks of two documents stand to each other. */
type Agreement = {
  shared: Numbered[];
  clashes: [Numbered, Numbered][];
  time: "same" | "mixed" | "slip" | "other" | "unknown";
};

function parseNumber(mark: string): Numbered {
  const colon = mark.indexOf(":");
  const value = shapeOf(mark.slice(colon + 1).toLowerCase());
  return { series: mark.slice(0, Math.max(colon, 0)), value: value.replace(/^0+/, "") };
}

function isSameTime(x: string, y: string): boolean {
  return x.startsWith(y) || y.startsWith(x);
}

function compareTimes(a: string[], b: string[]): Agreement["time"] {
  const pairs = a.flatMap((x) => b.map((y) => [x, y] as const));
  if (pairs.length === 0) return "unknown";
  const isAllIn = (ours: string[], theirs: string[]): boolean =>
    ours.every((x) => theirs.some((y) => isSameTime(x, y)));
  if (isAllIn(a, b) || isAllIn(b, a)) return "same";
  // The time that they share may be a closing time, printed on every receipt.
  if (pairs.some(([x, y]) => isSameTime(x, y))) return "mixed";
  return pairs.some(([x, y]) => distance(x, y) === 1) ? "slip" : "other";
}

function compareMarks(a: ReceiptMarks, b: ReceiptMarks): Agreement {
  const [ours, theirs] = [a.numbers.map(parseNumber), b.numbers.map(parseNumber)];
  // Under another label, a short number is equal by chance: table 12 and order 12.
  const isIn = (x: Numbered, others: Numbered[]): boolean =>
    others.some((y) => x.value === y.value && (x.series === y.series || x.value.length >= 4));
  const theirsAlone = theirs.filter((y) => !isIn(y, ours));
  return {
    shared: [...ours.filter((x) => isIn(x, theirs)), ...theirs.filter((y) => isIn(y, ours))],
    clashes: ours
      .filter((x) => !isIn(x, theirs))
      .flatMap((x) => theirsAlone.filter((y) => y.series === x.series).map((y): [Numbered, Numbered] => [x, y])),
    time: compareTimes(a.times, b.times),
  };
}

/** One character apart, and not because one was issued just after the other. */
function isMisread([x, y]: [Numbered, Numbered]): boolean {
  if (Math.min(x.value.length, y.value.length) < LONG_NUMBER || distance(x.value, y.value) !== 1) return false;
  const count = ({ value }: Numbered): number => Number(value.replace(/\D/g, "").slice(-9));
  return Math.abs(count(x) - count(y)) > NEIGHBOURS;
}

function byMarks({ shared, clashes, time }: Agreement, days: number): Likeness {
  const [clash] = clashes;
  if (clash) {
    if (clashes.length > 1 || !isMisread(clash) || days > 0) return "different";
    if (time === "same") return "exact";
    return shared.length > 0 && time !== "other" ? "fuzzy" : "different";
  }
  const long = shared.filter(({ value }) => value.length >= LONG_NUMBER);
  // A reference may be the customer's own, and an unlabelled number the shop's, printed on every receipt.
  const isUnique = long.some(({ series }) => series !== "reference" && series !== "till");
  if (days === 0) {
    // A reprint and a card slip carry the sale's number and a later time.
    if (shared.length > 0) return time !== "other" || isUnique ? "exact" : "fuzzy";
    if (time === "unknown" || time === "mixed") return "fuzzy";
    return time === "same" ? "exact" : "different";
  }
  if (shared.some(({ series }) => series === "invoice" || series === "")) return "exact";
  // With the same number and time, it is the date that was misread.
  if (isUnique) return time === "same" ? "exact" : "fuzzy";
  return days <= NEAR_DAYS && (time === "same" || time === "unknown") ? "fuzzy" : "different";
}

/** Whether a number or a time that somebody gives, with no label, is of another purchase than the one with these marks. */
export function contradicts(marks: ReceiptMarks, number: string | null, time: string | null, days: number): boolean {
  const { value } = parseNumber(number?.replace(/[^a-z\d]/gi, "") ?? "");
  const known = marks.numbers.map(parseNumber);
  const same = known.filter((mark) => mark.value === value);
  const rivals = same.length > 0 ? same : known.filter(({ series }) => series !== "reference" && series !== "till");
  const given = { numbers: value ? rivals.map(({ series }) => `${series}:${value}`) : [], times: time ? [time] : [] };
  return byMarks(compareMarks(given, marks), days) === "different";
}

/** Null when one of them names no vendor. */
function isLikeVendor(a: Comparable, b: Comparable): boolean | null {
  if (a.vendor_key && b.vendor_key) return a.vendor_key === b.vendor_key;
  const [ours, theirs] = [a, b].map(({ vendor, vendor_key }) => [vendor, vendor_key].flatMap((name) => name || []));
  if (!ours?.length || !theirs?.length) return null;
  return ours.some((x) => theirs.some((y) => likeVendor(x, y)));
}

/** Whether two documents record one purchase. `fuzzy` means that nothing on them settles it. Symmetric. */
export function comparePurchases(a: Comparable, b: Comparable): Likeness {
  if (a.total_cents !== b.total_cents || a.currency !== b.currency) return "different";
  const days = Math.abs(daysBetween(a.date, b.date));
  const agreement = compareMarks(a.marks, b.marks);
  const likeness = byMarks(agreement, days);
  const isLike = isLikeVendor(a, b);
  if (isLike || likeness === "different") return likeness;
  // A logo is what a scan misreads most, so the marks may outweigh the name, but only together.
  if (days > 0) return "different";
  if (agreement.shared.length > 0 && agreement.time === "same") return "exact";
  const isLong = agreement.shared.some(({ value }) => value.length > LONG_NUMBER);
  return isLike === null || isLong ? "fuzzy" : "different";
}
