import { addUp, formatCents, sum } from "../../../core/money.ts";
import type { Line } from "../lines.ts";
import { type Bill, type FootEntry, isAdjustment, isAnchor, MAX_TERMS, type Reach, reach } from "./bill.ts";
import type { Entry } from "./entries.ts";
import { MAX_ROUNDING } from "./labels.ts";

/** A pump prints its volume and its price to three decimals. A slip has one sale, and so few such figures. */
const THOUSANDTHS = /(?<![\d.,])\d{1,3}\.\d{3}(?![\d.,])/g;
const MAX_FIGURES = 4;

/** A fuel slip often prints its total once, with no subtotal. The volume times the price confirms it. */
export function pumpWitness(lines: Line[], total: number): Testimony | undefined {
  const figures = lines.flatMap(({ text }) => text.match(THOUSANDTHS) ?? []).slice(0, MAX_FIGURES);
  for (const [index, one] of figures.entries()) {
    const other = figures.slice(index + 1).find((figure) => Math.round(100 * Number(one) * Number(figure)) === total);
    if (other) return { stance: "proves", says: `${one} times ${other} comes to that`, entries: [] };
  }
  return undefined;
}

/**
 * What one part of a receipt says of a total. It `proves` it by arithmetic, `repeats` it, `allows` it if something
 * else agrees, `strains` to fit it, or `denies` it. `says` is a clause for a person.
 */
export type Testimony = {
  stance: "proves" | "repeats" | "allows" | "strains" | "denies";
  says: string;
  entries: Entry[];
};

const FITS = ["exact", "near", "loose", "none"];
const QUOTED_ITEMS = 12;
const closest = <T extends Reach>(tries: T[]): T | undefined =>
  tries.toSorted((left, right) => FITS.indexOf(left.fit) - FITS.indexOf(right.fit))[0];

function testify({ fit, expected, terms }: Reach, subject: string, total: number, entries: Entry[]): Testimony {
  const stance = ({ exact: "proves", near: "allows", loose: "strains", none: "denies" } as const)[fit];
  const gives = formatCents(fit === "exact" ? total : expected);
  const says =
    terms.length > 0 && !subject.endsWith(` ${gives}`)
      ? `${subject}, which the lines below bring to ${gives}`
      : subject;
  return { stance, says, entries: [...entries, ...terms] };
}

type Base = { entry: FootEntry; from: number };

/** A bill in sections, by tax rate or by guest, totals each: two of those, or all of them, may be the base. */
function sectionSums({ items }: Bill, anchors: Base[]): Base[] {
  const early = items.filter(isAnchor).slice(-3);
  const sections = anchors.filter(({ entry }) => isAnchor(entry) && !entry.plain).slice(-4);
  return sections.flatMap((base, index) => {
    const signed = ({ entry }: Base): number => (entry.negative ? -entry.cents : entry.cents);
    const before = [...early.map(({ cents }) => cents), ...sections.slice(0, index).map(signed)];
    const sums = before.length > 1 ? [...before, addUp(before)] : before;
    return sums.map((cents) => ({ ...base, entry: { ...base.entry, cents: Math.abs(cents + signed(base)) } }));
  });
}

/** The subtotal, or failing that an earlier total, and the tax and other lines between it and the foot's line `at`. */
export function subtotalWitness(bill: Bill, total: number, at: number): Testimony | undefined {
  const first = Math.max(0, at - 2 * MAX_TERMS);
  const anchors = bill.foot
    .slice(first, at)
    .map((entry, index) => ({ entry, from: first + index + 1 }))
    .filter(({ entry }) => entry.cents > 0 && (isAnchor(entry) || /^(?:amount|amt)$/.test(entry.key)));
  const subtotals = anchors.filter(({ entry }) => entry.role === "subtotal");
  const bases = subtotals.length > 0 ? [...subtotals] : anchors.filter(({ entry }) => entry.plain || !isAnchor(entry));
  bases.push(...sectionSums(bill, anchors));
  const last = subtotals.at(-1);
  if (last && subtotals.length > 1) {
    bases.push({ ...last, entry: { ...last.entry, cents: sum(subtotals.map(({ entry }) => entry)) } });
  }
  const tries = bases.map(({ entry, from }) => ({ ...reach(bill, entry, from, at, total), entry }));
  const best = closest(tries.toSorted((a, b) => Number(a.entry.cents === total) - Number(b.entry.cents === total)));
  if (!best || (!last && best.fit === "none" && !best.terms.some(isAdjustment))) return undefined;
  const name = best.entry.role === "subtotal" ? "the subtotal" : "an earlier sum";
  const testimony = testify(best, `${name} is ${formatCents(best.entry.cents)}`, total, [best.entry]);
  return best.fit === "exact" && best.entry.cents === total ? { ...testimony, stance: "repeats" } : testimony;
}

/** On an image, the last "item" may be a subtotal whose label was misread, if the tax under it makes the total. */
export function garbledSubtotalWitness(bill: Bill, total: number, at: number): Testimony | undefined {
  const last = bill.items.at(-1);
  if (!last || last.cents >= total || bill.items.some(({ cents }) => cents > last.cents)) return undefined;
  const tried = reach(bill, last, 0, at, total);
  if (tried.expected !== total || !tried.terms.some(({ role }) => role === "tax")) return undefined;
  return testify(tried, `the amount before tax is ${formatCents(last.cents)}`, total, [last]);
}

export function itemsWitness(bill: Bill, total: number, at: number): Testimony | undefined {
  const from = Math.max(
    0,
    bill.foot.findIndex(({ row }) => row >= (bill.items.at(-1)?.row ?? 0)),
  );
  const tries = bill.itemSums.map((cents) => ({ ...reach(bill, { cents, key: "" }, from, at, total), cents }));
  const best = closest(tries);
  if (!best) return undefined;
  const quoted = bill.items.slice(-QUOTED_ITEMS);
  const testimony = testify(best, `the items add up to ${formatCents(best.cents)}`, total, quoted);
  if (best.fit !== "none") return testimony;
  // Items that make up a printed subtotal have no quarrel of their own with the total.
  const subtotalled = bill.foot.some(({ role, cents }) => role === "subtotal" && bill.itemSums.includes(cents));
  return subtotalled ? undefined : testimony;
}

const CASH = /cash|tender|tunai|^bar$/;
const PAID = /paid|received/;
const EXACT_MEANS = /visa|master|amex|discover|card|debit|credit|check|cheque|paypal|online|transfer/;

/** Only cash is handed over in a larger sum. Any other payment above the total has a tip or a fee in it, or is another bill's. */
const mayBeNotes = ({ key, cents }: Entry): boolean =>
  CASH.test(key) || (PAID.test(key) && !EXACT_MEANS.test(key) && cents % 100 === 0);

/** What was handed over, less change. One payment is often printed twice, and a bill may be split between several. */
export function paymentWitness({ foot }: Bill, total: number): Testimony | undefined {
  const withRole = (wanted: string): FootEntry[] => foot.filter(({ role, cents }) => role === wanted && cents > 0);
  const firstTotal = foot.find(({ role }) => role === "total")?.row ?? -1;
  const all = withRole("tender");
  // The amount above a tip, or a gift card above the total, is a term of the total and not its payment.
  const tenders = all.filter(({ row, cents }) => row >= firstTotal || cents >= total || all.length > 1);
  const tips = withRole("tip").map(({ cents }) => cents);
  if (tenders.length === 0) return undefined;
  const [change] = withRole("change");
  const [cashback] = withRole("cashback");
  const returned = [change, cashback].filter((entry) => entry !== undefined);
  const distinct = [...new Set(tenders.map(({ cents }) => cents))];
  const running = tenders.slice(0, MAX_TERMS).map((_, index) => sum(tenders.slice(0, index + 1)));
  const handed = [...distinct, ...running, addUp(distinct)];
  const backs = [sum(returned), ...returned.map(({ cents }) => cents)];
  // A till may leave cash back out of the card line, and print it again as the change.
  if (cashback && change?.cents === cashback.cents) backs.push(0);
  const nets = handed.flatMap((cents) => backs.map((back) => cents - back));
  const entries = [...tenders.slice(0, MAX_TERMS), ...returned];
  const subject = returned.length > 0 ? "the payment less change" : "the payment";
  const testimony = (stance: Testimony["stance"], cents: number): Testimony => ({
    stance,
    says: `${subject} is ${formatCents(cents)}`,
    entries,
  });
  if (nets.includes(total)) {
    return testimony(returned.length === 0 && distinct.includes(total) ? "repeats" : "proves", total);
  }
  const cash = tenders.some(({ key }) => CASH.test(key) || PAID.test(key));
  const rounded = nets.find((net) => net % 5 === 0 && Math.abs(net - total) < 5);
  if (rounded !== undefined && (cash || withRole("rounding").length > 0)) return testimony("allows", rounded);
  const owed = foot.some(({ role, cents }) => role === "total" && nets.includes(total - cents));
  // A tip written on the slip is added after the card was run.
  if (owed || tips.some((tip) => nets.includes(total - tip))) return testimony("allows", total);
  const changeUnprinted = !change && tenders.some((tender) => tender.cents > total && mayBeNotes(tender));
  return changeUnprinted && !foot.some(({ role }) => role === "change") ? undefined : testimony("denies", nets[0] ?? 0);
}

/** A tax summary: each row's net amount and its tax, which together make the total. */
export function taxTableWitness({ foot, rates }: Bill, total: number): Testimony | undefined {
  const rows = foot.filter(({ role, line }) => (role === "row" || role === "tax") && line.amounts.length > 1);
  const pairs = rows.slice(0, MAX_TERMS).flatMap((entry) => {
    const sizes = entry.line.amounts.slice(-4).map(({ cents }) => Math.abs(cents));
    const [largest = 0, ...rest] = sizes.toSorted((left, right) => right - left);
    const [second = 0, third = 0] = rest;
    if (rest.length > 1 && second + third === largest) return [{ entry, net: second, tax: third }];
    if (rest.length > 1 && entry.key.includes("total")) return [];
    const tax = sizes.at(-1) === largest ? (sizes.at(-2) ?? 0) : (sizes.at(-1) ?? 0);
    return largest > 0 ? [{ entry, net: largest, tax }] : [];
  });
  const isAddedOn = (net: number, tax: number): boolean => rates.some((rate) => Math.abs((net * rate) / 100 - tax) < 2);
  const isWithin = (gross: number, tax: number): boolean => isAddedOn(gross - tax, tax);
  const parts = pairs.filter(({ entry }) => !entry.key.includes("total"));
  const grosses = [...pairs.map((pair) => [pair]), parts].flatMap((group) => [
    group.reduce((so, { net, tax }) => so + net + tax, 0),
    group.reduce((so, { net, tax }) => so + net + (isAddedOn(net, tax) && !isWithin(net, tax) ? tax : 0), 0),
  ]);
  const rounding = foot.find(({ role, cents }) => role === "rounding" && cents <= MAX_ROUNDING)?.cents ?? 0;
  const entries = pairs.map(({ entry }) => entry);
  if (total > 0 && grosses.some((gross) => gross === total || Math.abs(gross - total) === rounding)) {
    return { stance: "proves", says: `the tax summary gives ${formatCents(total)}`, entries };
  }
  const gross = grosses.at(-2) ?? 0;
  const taxed = parts.some(({ net, tax }) => tax > 0 && isAddedOn(net, tax));
  if (!taxed || Math.abs(gross - total) <= 2) return undefined;
  return { stance: "denies", says: `the tax summary gives ${formatCents(gross)}`, entries };
}

/** On a skewed scan the labels cannot be trusted, but two or three amounts in a row may still make the next. */
export function columnWitness({ items, foot }: Bill, total: number): Testimony | undefined {
  const column = [...items.slice(-3), ...foot].filter(({ cents }) => cents > 0);
  for (const [index, entry] of column.entries()) {
    if (entry.cents !== total) continue;
    const runs = [2, 3].filter((length) => length <= index).map((length) => column.slice(index - length, index));
    const entries = runs.find((run) => sum(run) === total && (run[0]?.cents ?? 0) > total * 0.7);
    if (entries) return { stance: "proves", says: `the amounts above it add up to ${formatCents(total)}`, entries };
  }
  return undefined;
}
