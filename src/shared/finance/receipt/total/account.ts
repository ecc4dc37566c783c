import { findDates } from "../../../core/dates.ts";
import { formatCents, sum } from "../../../core/money.ts";
import { isAnchor } from "./bill.ts";
import type { Entry } from "./entries.ts";
import { BROUGHT_FORWARD } from "./labels.ts";
import type { Testimony } from "./witnesses.ts";

/** How far a section's own sum may stand from the first or last of its lines. */
const SECTION_LINES = 40;

const signed = (entry: Entry): Entry =>
  entry.role === "discount" ? { ...entry, cents: -Math.abs(entry.cents) } : entry;

/** How many of the first `lines` come to `cents`, if at least `fewest` do; else 0. */
function runOf(lines: Entry[], cents: number, fewest: number): number {
  let so = 0;
  return (
    lines.findIndex((line, index) => {
      so += line.cents;
      return so === cents && index + 1 >= fewest;
    }) + 1
  );
}

/** Each section's lines give way to its own sum, which may follow them or head them. Null if a subtotal is not their sum. */
function sections(lines: Entry[]): Entry[] | null {
  const kept: Entry[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    if (!line) break;
    const summing = isAnchor(line) || line.key.endsWith("charges");
    const above = runOf(kept.slice(-SECTION_LINES).reverse(), line.cents, summing ? 1 : 2);
    const below = above ? 0 : runOf(lines.slice(at + 1, at + 1 + SECTION_LINES), line.cents, 2);
    if (line.role === "subtotal" && !above && !below && kept.length > 0) return null;
    kept.splice(kept.length - above, above, line);
    at += below;
  }
  return kept;
}

/** Whether a list of charges, which may hold the sums of its own sections, comes to `cents`. */
function addsUp(entries: Entry[], cents: number): boolean {
  const lines = entries.filter((entry) => entry.cents !== 0).map(signed);
  return [lines.some(isAnchor) ? null : lines, sections(lines)].some((terms) => terms?.length && sum(terms) === cents);
}

/**
 * An order sent in several shipments totals each under the same words, and then the whole. Where those totals make the
 * whole, the shipments' lines are left out, and their totals stand as items unless the order has a subtotal of its own.
 */
export function withoutShipments(entries: Entry[]): Entry[] {
  const totals = entries.filter(({ role }) => role === "total");
  const wholes = new Map(totals.filter(({ plain }) => plain).map((entry) => [entry.cents, entry.key]));
  const parts = [...Map.groupBy(totals, ({ key }) => key)].find(([key, group]) => {
    const whole = wholes.get(sum(group));
    return group.filter(({ cents }) => cents > 0).length > 1 && whole !== undefined && whole !== key;
  })?.[1];
  const last = parts?.at(-1);
  if (!parts || !last) return entries;
  const end = entries.indexOf(last) + 1;
  const [whole, after] = [sum(parts), entries.slice(end)];
  const heading = entries.slice(0, end).filter(({ role, cents }) => role === "total" && cents === whole);
  const items = after.some(({ role }) => role === "subtotal") ? [] : parts;
  return [...heading, ...items.map((part): Entry => ({ ...part, role: "other", plain: false })), ...after];
}

/** A total that the whole document's arithmetic proves. `entry` is the line that states it, or that it follows from. */
type Reckoning = { cents: number; entry: Entry; proof: Testimony };
type Account = Reckoning & { figures: number[] };

/** A bill states its balance in the summary, on the stub and at the top of each page. */
const MAX_TRIES = 6;
/** More lines than a month's folio has; it keeps a huge document linear. */
const MAX_LINES = 200;
/** More letters than these are small print. */
const LABEL_LETTERS = 30;
const QUOTED_LINES = 12;

export const OWED = /due|bal|payable|topay|pay(?:this|now)|pleasepay/;
const NEW_BALANCE = /^(?:total|your)?(?:new|account|current|closing|ending)bal|^balance$/;
const EITHER_BALANCE =
  /outstanding|unpaid|overdue|remainingbal|^bal(?:ance)?(?:asof|on|at|remaining)|(?:brought|carried)forward|from(?:your)?(?:last|prev|prior)|^(?:prev(?:ious)?|prior)(?:amount|amt|total|due|month)/;
const NEW_CHARGES =
  /(?:current|new|this(?:month|period)s?)\p{L}{0,16}(?:charges|activity|bill)|this(?:bill|invoice|period|month)/u;
const PAYMENT =
  /pay|paid|pmt|charged|thank|received|deposit|^(?:cash|check|cheque|eft|ach)$|visa|master|amex|express|discover|debit/;
const MASKED_CARD = /(?:[*•#]|xx) ?\d{4}\b/i;

export const isBrought = ({ role, key }: Entry): boolean => role === "note" && BROUGHT_FORWARD.test(key);
/** Some words serve for the balance before a bill and for the one after it. Only the arithmetic tells which. */
export const mayOpen = (entry: Entry): boolean =>
  isBrought(entry) || (EITHER_BALANCE.test(entry.key) && !isPayment(entry));
const isClosing = ({ role, key, plain }: Entry): boolean =>
  role === "total" ? plain || OWED.test(key) : role === "note" && NEW_BALANCE.test(key);
const isPayment = ({ role, key, cents, line }: Entry): boolean =>
  role === "tender"
    ? PAYMENT.test(key) || MASKED_CARD.test(line.text)
    : role !== "discount" && cents < 0 && (PAYMENT.test(key) || MASKED_CARD.test(line.text));

/** Where the last column is a running balance, each line's own amount is the one before it. */
function movements(entries: Entry[]): Entry[] {
  let balance = 0;
  return entries.map((entry) => {
    const [own, last] = entry.line.amounts.slice(-2).map(({ cents }) => cents);
    const step = entry.cents - balance;
    const runs = own !== undefined && last === entry.cents && Math.abs(step) === Math.abs(own);
    const clears = entry.role === "tender" && own !== undefined && last === 0;
    balance = clears ? 0 : runs || isBrought(entry) ? entry.cents : balance + entry.cents;
    return runs && !isClosing(entry) && !isBrought(entry) ? { ...entry, cents: step } : entry;
  });
}

const paymentsIn = (entries: Entry[]): number =>
  entries.filter(isPayment).reduce((paid, { cents }) => paid + Math.abs(cents), 0);

/** A line such as "Total credits" that only adds up the payments above it is not one more. */
function withoutPaymentTotals(entries: Entry[]): Entry[] {
  let paid = 0;
  return entries.filter((entry) => {
    if (/^total(?:credits|pay|paid)/.test(entry.key) && Math.abs(entry.cents) === paid) return false;
    paid += paymentsIn([entry]);
    return true;
  });
}

/** What `closing` leaves for this bill's own charges after `opening` and the payments, if the document bears it out. */
function reckon(all: Entry[], opening: Entry | undefined, closing: Entry): Account | undefined {
  const [from, at] = [opening ? all.indexOf(opening) + 1 : 0, all.indexOf(closing)];
  // The amount due may head the summary, and not be repeated under it.
  const heads = at < from && opening && isBrought(opening) && !all.slice(from).some(isClosing);
  const to = heads ? all.length : at;
  if (to < from || to - from > MAX_LINES) return undefined;
  // After other charges, a bare "Brought forward" is their sum.
  const isPageSum = opening && /^(?:brought|carried)/.test(opening.key);
  if (isPageSum && all.slice(0, from - 1).some(({ role }) => role === "other")) return undefined;
  const between = all.slice(from, to);
  const carried = (opening?.cents ?? 0) - paymentsIn(between);
  const cents = closing.cents - carried;
  // A purchase lowers the balance of a gift card or a prepaid account, and is no refund.
  if (cents === 0 || (cents < 0 && !closing.key.includes("due"))) return undefined;

  const isCarried = (entry: Entry): boolean => (mayOpen(entry) || entry.key.includes("bal")) && entry.cents === carried;
  const charges = (lines: Entry[]): Entry[] =>
    lines.filter((entry) => entry.role !== "note" && !isPayment(entry) && !isCarried(entry));
  const above = all.slice(Math.max(0, to - MAX_LINES), to).filter((entry) => !isClosing(entry) && entry !== opening);
  // A folio dates each charge, and its head may give a nightly rate.
  const dated = between.filter(({ line }) => findDates(line.printed)[0]?.start === 0);
  const listed = [between, above, dated].map(charges).find((lines) => addsUp(lines, cents));
  const stated = all.find(
    (entry) =>
      entry !== closing &&
      entry.cents === cents &&
      (NEW_CHARGES.test(entry.key) || (entry.role === "total" && entry.plain && carried !== 0)),
  );
  const proof = listed ?? (opening && stated && [stated]);
  if (!proof) return undefined;
  const before = opening
    ? `the earlier balance less payments is ${formatCents(carried)}`
    : `${formatCents(-carried)} was paid`;
  const says = `${before}, and charges of ${formatCents(cents)} bring the balance to ${formatCents(closing.cents)}`;
  const entries = [...(opening ? [opening] : []), ...between.filter(isPayment), ...proof].slice(-QUOTED_LINES);
  const lines = [...(opening ? [opening] : []), ...between.filter((entry) => !isClosing(entry)), ...proof, closing];
  const figures = [carried, ...lines.map((line) => line.cents)];
  return {
    cents,
    figures,
    entry: stated ?? closing,
    proof: { stance: "proves", says, entries: [...entries, closing] },
  };
}

/** Whether every other total and payment repeats a figure of this account. One that does not may be a second bill's. */
function isAlone({ cents, figures }: Account, entries: Entry[]): boolean {
  const known = new Set([cents, 0, ...figures].map(Math.abs));
  const claims = (entry: Entry): boolean =>
    (entry.role === "total" ? isClosing(entry) : isPayment(entry)) &&
    (entry.plain || entry.key.length <= LABEL_LETTERS);
  return entries.every((entry) => known.has(Math.abs(entry.cents)) || !claims(entry));
}

/**
 * This period's charges, on a bill that is kept as an account: one with a balance brought forward, or a folio that
 * its payments bring to nothing. The earlier balance was the earlier bill's expense.
 */
export function reckonAccount(printed: Entry[]): Reckoning | undefined {
  const entries = withoutPaymentTotals(movements(printed));
  const openings = entries.filter(mayOpen).slice(0, MAX_TRIES);
  const closings = entries.filter(isClosing);
  // Where a balance was brought forward, a plain "Total" is as likely to be this bill's alone.
  const owed = closings.filter(({ key }) => OWED.test(key));
  const ends = (owed.length > 0 ? owed : closings).slice(0, MAX_TRIES);
  const paidUp = entries.some(isBrought) ? [] : owed.filter(({ cents }) => cents === 0).slice(0, MAX_TRIES);
  const found = [
    ...ends.flatMap((end) => openings.flatMap((start) => reckon(entries, start, end) ?? [])),
    ...paidUp.flatMap((end) => reckon(entries, undefined, end) ?? []),
  ];
  const [first] = found;
  if (!first || found.some(({ cents }) => cents !== first.cents)) return undefined;
  return isAlone(first, entries) ? first : undefined;
}

/** The lines of an earlier bill and of the payments that settled it, which have no part in this bill's sums. */
export function withoutSettled(entries: Entry[]): Entry[] {
  const start = entries.findIndex(isBrought);
  const after = entries.slice(start + 1, start + 1 + MAX_TRIES).filter(isPayment);
  const count = after.findIndex((_, index) => paymentsIn(after.slice(0, index + 1)) === entries[start]?.cents) + 1;
  const settled = new Set(count > 0 ? [entries[start], ...after.slice(0, count)] : []);
  return entries.filter((entry) => !settled.has(entry));
}

/** The total that a bill opens with, where the lines straight under it add up to it. Later pages only break those down. */
export function reckonSummary(entries: Entry[]): Reckoning | undefined {
  const [entry, ...rest] = entries.filter(({ role }) => role !== "note");
  if (entry?.role !== "total" || entry.cents <= 0) return undefined;
  const { cents } = entry;
  const start = rest.findIndex((line) => line.cents !== cents);
  const end = rest.findIndex(
    (line, index) => index > start && (isPayment(line) || (line.role === "total" && line.cents === cents)),
  );
  const lines = rest.slice(start, end < 0 ? undefined : end);
  if (start < 0 || lines.length < 2 || lines.length > MAX_LINES || !addsUp(lines, cents)) return undefined;
  const rivalled = rest.some(
    (line) => line.role === "total" && line.cents !== cents && (line.plain || line.cents > cents),
  );
  const payments = rest.filter(isPayment).map((line) => ({ cents: Math.abs(line.cents) }));
  if (rivalled || !(sum(payments) === cents || payments.every((paid) => paid.cents === cents))) return undefined;
  const says = `the lines under it add up to ${formatCents(cents)}`;
  return { cents, entry, proof: { stance: "proves", says, entries: lines.slice(0, QUOTED_LINES) } };
}
