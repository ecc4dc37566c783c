import { sum } from "../../../core/money.ts";
import type { Entry } from "./entries.ts";
import type { Role } from "./labels.ts";

/**
 * How a base and the lines under it come to a total. `exact` uses every line; `near` skips a discount that may
 * already be in the base, or rounds to the coin; `loose` skips or borrows some other line, or is a cent or two out.
 */
type Fit = "exact" | "near" | "loose" | "none";
export type Reach = { fit: Fit /** What the lines come to, read plainly. */; expected: number; terms: FootEntry[] };

/** More lines than any real foot has between a subtotal and its total; it bounds the search. */
export const MAX_TERMS = 12;

const INCLUDED = /incl|inkl|inc(?:gst|vat|tax)|with(?:gst|tax|vat)|enth|dont|ofwhich/;

export function reaches(base: number, choices: number[][]): Set<number> {
  let sums = new Set([base]);
  for (const options of choices) sums = new Set([...sums].flatMap((so) => options.map((option) => so + option)));
  return sums;
}

function plainValue({ role, cents, negative }: FootEntry): number {
  if (role === "discount" || role === "tender") return -cents;
  return negative && role !== "tax" ? -cents : cents;
}

/** The amounts that a line may fairly add: a sign may be lost, and a tax may already be in the prices. */
function fairValues(term: FootEntry, terms: FootEntry[], total: number, baseKey: string, bill: Bill): number[] {
  const { role, cents, key } = term;
  const value = plainValue(term);
  const restates = cents === sum(terms.filter((other) => other.role === role && other.row < term.row));
  if (role === "rounding") return [cents, -cents];
  if (role === "note") return [0, -cents];
  if (role === "other") {
    // With many unnamed lines, some choice of signs would reach any total.
    const few = terms.filter((other) => other.role === "other").length <= 2;
    return cents === total ? [0, value] : few ? [value, -value] : [value];
  }
  if (role === "tax") {
    const atRate = bill.rates.some((rate) => Math.abs((total * rate) / (100 + rate) - cents) <= 1);
    if (atRate || INCLUDED.test(key) || INCLUDED.test(baseKey)) return [value, 0];
  }
  // A deposit above the total reduces it; a payment under a total settles it.
  if (role === "tender")
    return bill.foot.slice(0, 2 * MAX_TERMS).some((above) => above.role === "total" && above.row < term.row)
      ? [0]
      : [value, 0];
  return restates ? [value, 0] : [value];
}

/** Whether `base`, with the foot's lines from `from` up to `to`, comes to `total`. */
export function reach(
  bill: Bill,
  base: { cents: number; key: string },
  from: number,
  to: number,
  total: number,
): Reach {
  if (to - from > 2 * MAX_TERMS) return { fit: "none", expected: base.cents, terms: [] };
  const terms = bill.foot
    .slice(from, to)
    .filter((entry) => entry.cents > 0 && (isAdjustment(entry) || ["other", "tender", "note"].includes(entry.role)))
    .filter(({ role, key }) => role !== "note" || key.includes("sav"));
  const counted = terms.filter(({ role, cents }) => role !== "note" && role !== "tender" && cents !== total);
  const expected = counted.reduce((all, term) => all + plainValue(term), base.cents);
  const result = (fit: Fit): Reach => ({ fit, expected, terms });
  if (terms.length > MAX_TERMS) return result(expected === total ? "exact" : "none");

  const fair = terms.map((term) => fairValues(term, terms, total, base.key, bill));
  if (reaches(base.cents, fair).has(total)) return result("exact");
  const skipping = (roles: string[]): number[][] =>
    fair.map((options, index) => (roles.includes(terms[index]?.role ?? "") ? [...options, 0] : options));
  if (reaches(base.cents, skipping(["discount", "other"])).has(total)) return result("near");

  const later = bill.foot.slice(to, to + 4).filter(({ role }) => role === "tax" || role === "charge");
  if (later.length > 0 && expected + sum(later) === total) return result("exact");
  const cash = bill.foot.slice(from, to + 4).some(({ role, key }) => role === "rounding" || key.includes("cash"));
  if (cash && total % 5 === 0 && Math.abs(expected - total) <= 2) return result("near");
  const loose = reaches(base.cents, skipping(["discount", "other", "tax", "charge", "tip"]));
  const slack = total % 5 === 0 ? [0, 1, -1, 2, -2] : [0, 1, -1];
  return result(slack.some((off) => loose.has(total + off)) ? "loose" : "none");
}

/** A receipt in its two parts. Amounts in `foot` are sizes; `negative` remembers which were printed with a minus. */
export type Bill = {
  items: Entry[];
  foot: FootEntry[];
  /** What the items may come to, with and without the lines that only look like items. */
  itemSums: number[];
  /** Each item is a name and a price on one line, with nothing between them and the foot. */
  cleanItems: boolean;
  /** The tax percentages printed anywhere. */
  rates: number[];
};
export type FootEntry = Entry & { negative: boolean };

const ADJUSTMENTS: Role[] = ["tax", "charge", "tip", "discount", "rounding"];
const UNIT_PRICE =
  /@ ?\D{0,3}[\d.,]+\)?$|\d ?(?:\/ ?[a-z]|ea(?:ch)?\b|per\b)\D*$|^\W*(?:was|reg|(?:room|nightly|daily|hourly) rate)/i;

/** A restaurant may print these sums in place of a subtotal. */
const DEPARTMENT = /^(?:food|(?:na)?bev(?:erages?)?|drinks|liquor|beer|wine|bar|alcohol|retail|sales|items)(?:total)?$/;

export const isAdjustment = ({ role }: Entry): boolean => ADJUSTMENTS.includes(role);
export const isAnchor = ({ role }: Entry): boolean => role === "total" || role === "subtotal";

function footStart(entries: Entry[]): number {
  const priced = entries.findIndex(({ role }) => role === "other");
  // An invoice may open with the amount due; its foot still follows the items.
  const finds: ((entry: Entry, index: number) => boolean)[] = [
    (entry, index) => index > priced && ((entry.plain && entry.role === "total") || entry.role === "subtotal"),
    (entry, index) => index > priced && isAnchor(entry),
    (entry, index) => index > priced && (entry.role === "tender" || entry.role === "tax"),
  ];
  let start = finds.map((find) => entries.findIndex(find)).find((index) => index >= 0) ?? entries.length;
  if (entries[start]?.role === "subtotal") return start;
  // A balance of nothing closes a bill whose amount is the payment above it.
  if (entries[start]?.cents === 0) while (entries[start - 1]?.role === "tender") start -= 1;
  for (let above = entries[start - 1]; above && isAdjustment(above); above = entries[start - 1]) start -= 1;
  return start;
}

/** The count on a line that may give only the price of one. */
function quantity({ line }: Entry): number {
  const count = /^(\d{1,3}) ?[x@ ]|\b(\d{1,3}) ?[x@] ?\D?\d|\bx ?(\d{1,3}) /i.exec(line.printed);
  return Number(count?.[1] ?? count?.[2] ?? count?.[3] ?? 1);
}

function itemSums(items: Entry[], foot: Entry[]): number[] {
  const signed = items
    .filter(({ role }) => role !== "note")
    .map((item) => (item.role === "discount" ? { ...item, cents: -Math.abs(item.cents) } : item));
  const priced = signed.filter(({ line }) => !UNIT_PRICE.test(line.text.slice(-40)));
  const subtotals = foot.filter(({ role }) => role === "subtotal").map(({ cents }) => cents);
  const choices = [
    signed,
    priced,
    priced.filter(({ cents }) => cents > 0),
    priced.filter(({ key }) => DEPARTMENT.test(key)),
    sum(priced) === 2 * (priced.at(-1)?.cents ?? 0) && priced.length > 2 ? priced.slice(0, -1) : [],
    signed.map((item) => ({ cents: item.cents * quantity(item) })),
    priced.filter(({ role }) => role !== "total"),
    priced.filter(({ role, key }) => role !== "total" && !(role === "tender" && /paid|payment/.test(key))),
    // A product may be named like a discount; only a subtotal that counts it as a product says so.
    subtotals.includes(sum(items)) ? items : [],
    priced.filter(({ key, line }) => key !== "" || line.amounts.length > 1),
    priced.filter(({ line }) => line.amounts.length > 1),
    priced.filter(({ line }) => /^ ?[A-Z*]{1,3}$/.test(line.tail)),
    [...priced, ...items.filter(({ role, cents }) => role === "note" && cents < 0)],
  ];
  return [...new Set(choices.filter((choice) => choice.length > 0).map((choice) => Math.abs(sum(choice))))];
}

export function toBill(entries: Entry[]): Bill {
  const start = footStart(entries);
  const priced = entries.findIndex(({ role }) => role === "other");
  // An order's page may give all of its sums before the items.
  const opening = entries.slice(0, Math.max(0, priced));
  const summed = opening.some(({ role }) => role === "subtotal") && opening.some(({ role }) => role === "total");
  const inFoot = (entry: Entry, index: number): boolean =>
    index >= start ||
    (index === 0 && entry.key === "paid") ||
    (index < priced && (summed || entry.plain || (start === entries.length && entry.role === "tender")));
  const items = entries.filter((entry, index) => !inFoot(entry, index));
  const foot = entries
    .filter(inFoot)
    .map((entry) => ({ ...entry, cents: Math.abs(entry.cents), negative: entry.cents < 0 }));
  const firstRow = items[0]?.row ?? 0;
  const cleanItems =
    items.length > 0 &&
    (entries[start]?.row ?? 0) === firstRow + items.length &&
    items.every(({ role, key, row }, index) => role !== "note" && key.length > 2 && row === firstRow + index);
  const rates = foot
    .slice(0, 40)
    .flatMap(({ line }) => line.printed.match(/(?<![\d.,])\d\d?(?:[.,]\d{1,3})?(?= ?%)/g) ?? [])
    .map((rate) => Number(rate.replace(",", ".")));
  return { items, foot, itemSums: itemSums(items, foot), cleanItems, rates: [...new Set(rates)] };
}
