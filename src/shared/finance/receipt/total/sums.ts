import { type Bill, type FootEntry, isAdjustment, sum } from "./bill.ts";

/**
 * How a base and the lines under it come to a total. `exact` uses every line; `near` skips a discount that may
 * already be in the base, or rounds to the coin; `loose` skips or borrows some other line, or is a cent or two out.
 */
export type Fit = "exact" | "near" | "loose" | "none";
export type Reach = { fit: Fit /** What the lines come to, read plainly. */; expected: number; terms: FootEntry[] };

/** More lines than any real foot has between a subtotal and its total; it bounds the search. */
export const MAX_TERMS = 12;

const INCLUDED = /incl|inkl|inc(?:gst|vat|tax)|with(?:gst|tax|vat)|enth|dont|ofwhich/;

function reaches(base: number, choices: number[][]): Set<number> {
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
