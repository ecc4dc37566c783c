// A lesson or an approved rule says which line is the total. This checks that line against the document's own sums,
// under the judge's fixed labels, so that neither can loosen the arithmetic.

import { formatCents } from "../../../core/money.ts";
import type { Check } from "../../../core/verdict.ts";
import type { Line } from "../lines.ts";
import { isBrought, mayOpen } from "../total/account.ts";
import { isAdjustment, isAnchor, reaches, toBill } from "../total/bill.ts";
import { agrees, BUDGET_PAYMENT, objection, proves, totalCheck } from "../total/check-total.ts";
import { type Entry, pairLabels } from "../total/entries.ts";
import { FIXED_RULES, labelKey, type Meaning, meaningOf, vocabularyOf } from "../total/labels.ts";
import { assess, findRival, findSecondSale, showsRefund, type TotalFinding } from "../total/total.ts";
import { type PrintedAmount, printedAmounts } from "./figures.ts";

/** Words by which a line says that it is what the reader owes, which no item's name does. */
export const OWED =
  /\b(?:due|payable|pay|owed?|owing|remit\w*|settled?|billed|install?ment|copay)\b|\b(?:share|portion|part|responsibility)$|^(?:this|current|net|invoice)\b|\bthis (?:month|period|invoice|bill|order|delivery|visit)/;
const MEANS_OF_PAYMENT =
  /cash(?!req|need)|tend|visa|master|amex|discover|card|gift|voucher|ebt|^(?:check|cheque|debit|credit)$/;
/** What one of these pays is no spending of the reader's. */
const OTHER_PAYER = /insur|medica(?:re|id)|grant|scholarship|subsid|sponsor|thirdparty/;
const SENTENCE_GOES_ON = /^ \p{Ll}+ \p{Ll}+ \p{Ll}/u;
/** More would let some choice of signs reach any figure. */
const MAX_STEPS = 6;
const MAX_TOTALS = 4;

const sizeOf = ({ cents }: Entry): number => Math.abs(cents);
export const fixedMeaning = (label: string): Meaning => meaningOf(label, vocabularyOf(FIXED_RULES).total);

/** The document's amounts, with each column of the figure's row apart, and where the figure is among them. */
export function entriesAround(lines: Line[], figure: PrintedAmount): { entries: Entry[]; at: number } {
  const { printed } = pairLabels(lines, vocabularyOf(FIXED_RULES).total);
  const columns = printedAmounts(lines).filter(({ row }) => row === figure.row);
  // A label on the row above has taken the amount to its own row.
  const isOwn = ({ row, line }: Entry): boolean =>
    row === figure.row || (row === figure.row - 1 && line.amounts === figure.line.amounts);
  const isNote = printed.some((entry) => isOwn(entry) && entry.role === "note");
  const own = columns.map(({ labels, cents, line, row }): Entry => {
    const meaning = fixedMeaning(labels[0] ?? "");
    return { ...meaning, ...(isNote && { role: "note" }), cents, line, row };
  });
  const others = printed.filter((entry) => !isOwn(entry));
  const above = others.filter(({ row }) => row < figure.row);
  return { entries: [...above, ...own, ...others.slice(above.length)], at: above.length + figure.column };
}

/** What the rest of these entries say of one of them as their total. */
function hear(entries: Entry[], entry: Entry): Omit<TotalFinding, "cents"> | undefined {
  const total: Entry = { ...entry, role: "total", plain: true, taught: true };
  const bill = toBill(entries.map((each) => (each === entry ? total : each)));
  return assess(bill, sizeOf(entry), [bill.foot.findIndex(({ taught }) => taught)], false);
}

/** The later amount that a run of lines with this one in it adds up to. */
function sumWith(entries: Entry[], at: number): Entry | undefined {
  const starts = new Set<number>();
  let [running, terms] = [0, 0];
  for (const [index, entry] of entries.entries()) {
    if (terms > 1 || (terms === 1 && at > 0)) {
      const isSum = entry.role !== "note" && entry.role !== "change" && starts.has(running - entry.cents);
      if (isSum && sizeOf(entry) !== sizeOf(entries[at] as Entry) && entry.cents !== 0) return entry;
    }
    if (index <= at) starts.add(running);
    if (index !== at && (isAnchor(entry) || ["note", "tender", "change", "row"].includes(entry.role))) continue;
    running += entry.role === "discount" ? -sizeOf(entry) : entry.cents;
    if (index >= at) terms += 1;
  }
  return undefined;
}

/** An item, a subtotal, a tax, the cash handed over or a suggested tip may be claimed once, but is no vendor's total. */
function isPart(entries: Entry[], at: number, label: string, proven: boolean): boolean {
  const entry = entries[at] as Entry;
  const { role, key, line } = entry;
  const owed = OWED.test(label);
  const whole = sumWith(entries, at);
  if (whole && (!owed || entries.slice(at + 1, entries.indexOf(whole)).some(isAdjustment))) return true;
  const others = entries.filter((other) => sizeOf(other) !== sizeOf(entry) && other.cents !== 0);
  const totalled = others.some((other) => other.role === "total");
  const larger = others.filter((other) => sizeOf(other) > sizeOf(entry) && other.role !== "note");
  if (role === "total") return false;
  if (role === "change" || role === "cashback") return true;
  if (role === "note") return line.text.includes("%") || (!owed && others.length > 0 && !proven);
  if (role === "tender")
    return MEANS_OF_PAYMENT.test(key) ? totalled || !proven : entries[at + 1]?.role === "change" && !proven;
  if (role === "subtotal") return totalled || others.some((other) => other.row > entry.row && isAdjustment(other));
  if (owed || proven) return false;
  if (role !== "other") return totalled || larger.some((other) => other.role !== "tender");
  const listed = [entries[at - 1], entries[at + 1]].some((other) => other?.role === "other");
  return (
    listed &&
    !SENTENCE_GOES_ON.test(line.tail) &&
    larger.some((other) => other.row > entry.row || (other === entries[0] && isAnchor(other)))
  );
}

/**
 * Whether the lines under another total lead from it to the figure, as a grant or an insurer's share does. A payment
 * may be her own, and an unknown addition an earlier bill, so each is a step only where she has `allowed` it.
 */
function leadsFrom(entries: Entry[], from: number, at: number, allowed: (step: Entry) => boolean): boolean {
  const [start, end] = [sizeOf(entries[from] as Entry), sizeOf(entries[at] as Entry)];
  const steps = entries.slice(from + 1, from < at ? at : undefined).filter(({ cents }) => cents !== 0);
  const choices = steps.map((step) => {
    const size = sizeOf(step);
    if (step.role === "discount") return [-size];
    if (step.role === "tender" || step.role === "note")
      return allowed(step) || OTHER_PAYER.test(step.key) ? [0, -size] : [0];
    if (size === end) return [0, -size];
    if (step.role !== "other") return [0, size];
    return allowed(step) ? [size, -size] : [-size];
  });
  return steps.length <= MAX_STEPS && reaches(start, choices).has(end);
}

/** A subtotal, a tax or a payment always counts. */
export const mayStandAside = ({ role, key }: Meaning): boolean =>
  role === "other" || role === "total" || (role === "tender" && !MEANS_OF_PAYMENT.test(key));

export interface Pointer {
  label: string;
  /** The labels of amounts that have no part in the total. */
  aside: readonly string[];
  /** The labels of payments and additions that may lead to it from another total. */
  steps?: readonly string[] | undefined;
  /** A rule may pass over another total only if nothing adds up to that one. */
  by: "lesson" | "rule";
}

export type CheckedLine = { finding: TotalFinding; check: Check };

export function checkLine(
  lines: Line[],
  figure: PrintedAmount,
  { label, aside, steps, by }: Pointer,
  ocr: boolean,
): CheckedLine | undefined {
  const { entries, at } = entriesAround(lines, figure);
  const entry = entries[at] as Entry;
  const size = sizeOf(entry);
  const asideKeys = new Set(aside.map(labelKey));
  const isAside = (other: Entry): boolean => other !== entry && asideKeys.has(other.key) && mayStandAside(other);
  const heard = hear(
    entries.filter((other) => !isAside(other)),
    entry,
  );
  if (!heard) return undefined;
  const refund = showsRefund(lines, heard);
  const finding = { ...heard, cents: refund || entry.cents < 0 ? 0 - size : size };
  const { witnesses, bill } = finding;
  const says = `The amount beside "${label}" is ${formatCents(finding.cents)}`;
  const end = (result: Check["result"], rest: string, quoted: Entry[] = []): CheckedLine => ({
    finding,
    check: totalCheck(result, `${says}${rest}.`, [entry, ...quoted]),
  });

  const proven = proves(witnesses.subtotal) || proves(witnesses.items);
  if (size === 0) return end("doubt", ", so it may not be what was spent");
  if (isPart(entries, at, label, proven || proves(witnesses.payment)))
    return end("doubt", ", but on this document that line is not the whole purchase");
  if (entry.cents < 0 && !refund) return end("doubt", ", but nothing else marks a refund");
  const second = findSecondSale(bill, size, finding.at);
  if (second) return end("doubt", ", but the document seems to hold a second receipt", [second]);
  const isAllowed = (step: Entry): boolean => steps?.includes(step.key) ?? false;
  const isArrears = (other: Entry): boolean =>
    isBrought(other) || (other.role === "other" && other !== entry && mayOpen(other) && !isAside(other));
  const brought = entries.find((other) => isArrears(other) && other.cents !== 0);
  const paidOff = brought && entries.some((other) => other.role === "tender" && sizeOf(other) === sizeOf(brought));
  // One that passes for an item, or a credit, may be in the very sum that proves the figure.
  const leftOut = proven && brought?.role === "note" && !entries.some(({ cents }) => cents === size - brought.cents);
  if (brought && !paidOff && !leftOut && !entries.some(({ cents }) => cents === size + brought.cents))
    return end("doubt", `, and may include an earlier balance of ${formatCents(brought.cents)}`, [brought]);

  const totals = entries.filter((other) => other.role === "total" && other.cents !== 0 && sizeOf(other) !== size);
  const paidInFull = entries.find(
    (other) =>
      other.role === "tender" &&
      MEANS_OF_PAYMENT.test(other.key) &&
      !isAllowed(other) &&
      !entries.some(({ role, cents }) => role === "change" && cents !== 0) &&
      totals.some((total) => sizeOf(total) === sizeOf(other)),
  );
  if (paidInFull) return end("doubt", `, but ${formatCents(sizeOf(paidInFull))} was paid`, [paidInFull]);
  let [explained, derived] = [false, false];
  for (const other of totals.slice(-MAX_TOTALS)) {
    const from = entries.indexOf(other);
    const sums = hear([...entries.slice(0, from).filter((each) => each !== entry && !isAside(each)), other], other);
    const summed = agrees(sums?.witnesses.subtotal) || proves(sums?.witnesses.items);
    const passedOver = by === "rule" ? !summed && from === at - 1 : summed && isAside(other);
    const leads = leadsFrom(entries, from, at, isAllowed);
    if (!leads && leadsFrom(entries, from, at, () => true))
      return end("doubt", `, but a payment or an addition parts it from the total of ${formatCents(other.cents)}`, [
        other,
      ]);
    if (!leads && !(passedOver && (size < sizeOf(other) || BUDGET_PAYMENT.test(entry.key)))) continue;
    const against = sums && objection({ ...sums, cents: other.cents }, ocr);
    if (against)
      return end("fail", `, but the total is ${formatCents(other.cents)} and ${against.says}`, against.entries);
    explained = true;
    derived ||= leads;
  }
  if (!explained) {
    // The payment of another total that she set aside says nothing of this one.
    const paysOther = witnesses.payment?.entries.some(({ cents }) => totals.some((other) => other.cents === cents));
    const payment = paysOther && totals.some(isAside) ? undefined : witnesses.payment;
    const against = objection({ ...finding, witnesses: { ...witnesses, payment } }, ocr);
    if (against) return end("fail", `, but ${against.says}`, against.entries);
    const rival = findRival(bill, size, finding.at, proven);
    if (rival && !(by === "rule" && rival.role === "total" && (proven || rival.row > entry.row)))
      return end(
        "doubt",
        `, but the document also shows ${formatCents(rival.cents)}, which its sums do not account for`,
        [rival],
      );
  }

  const support = Object.values(witnesses).filter(
    (one) => one && agrees(one) && one.entries.some(({ row }) => row !== entry.row || entry.line.amounts.length > 1),
  );
  const repeated = entries.some((other) => other !== entry && sizeOf(other) === size);
  if (ocr && support.length === 0 && !repeated && !derived)
    return end("doubt", ", but it was read once from an image, and no other line confirms its digits");
  const source = by === "rule" ? "An approved rule names" : "A correction of this vendor's named";
  return end(
    "pass",
    `. ${source} that line as the total, and the sums do not contradict it`,
    support.flatMap((one) => one?.entries ?? []),
  );
}
