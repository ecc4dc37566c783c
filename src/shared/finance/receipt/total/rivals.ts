import { type Bill, type FootEntry, isAdjustment, sum } from "./bill.ts";
import { MAX_ROUNDING } from "./roles.ts";
import { MAX_TERMS, reach } from "./sums.ts";

const OWED = /due|bal|payable|topay/;

/** Whether the foot's line `from` is a step on the way to the different amount on its line `to`. */
export function leadsTo(bill: Bill, from: number, to: number): boolean {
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
export function isRemainder({ foot }: Bill, index: number, total: number): boolean {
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
