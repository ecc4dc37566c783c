import { daysBetween, type FoundDate, findDates } from "../../core/dates.ts";
import type { DateOrder } from "../../core/time.ts";
import type { Check } from "../../core/verdict.ts";
import type { OrderFinding } from "../contracts/receipt.ts";
import { countryOrder, isDotted } from "../country.ts";
import { describeTwoWay, isTwoWay, pastOrder, type WrittenDate } from "../date-order.ts";
import { oncePer } from "../memo.ts";
import type { Line } from "./lines.ts";
import { cellsOf } from "./total/entries.ts";
import { inEnglish } from "./total/glossary.ts";
import { labelKey, matchLabel, type Vocabulary } from "./total/labels.ts";

export type OrderOptions = {
  /** The order that the books know, for a document that shows none; null when they know none either. */
  date_order: DateOrder | null;
  today?: string;
  /** The dates beside the words of a vendor's lesson. No other is then the purchase's. */
  taught?: PrintedDate[] | undefined;
};

const written = ({ line, start, end, readings }: PrintedDate): WrittenDate => ({
  text: line.text.slice(start, end),
  readings,
});

/** By a day past the 12th, by one date that is also spelled out, or by a printed pattern such as dd/mm/yyyy. */
function provenOrders(lines: Line[], dates: PrintedDate[]): Set<DateOrder> {
  const proven = new Set<DateOrder>();
  const spelled = new Set(dates.filter(({ form }) => form === "named" || form === "iso").map((d) => d.readings.MDY));
  for (const { proves, readings, form } of dates) {
    if (form !== "numeric") continue;
    if (proves) proven.add(proves);
    else if (spelled.has(readings.MDY) !== spelled.has(readings.DMY))
      proven.add(spelled.has(readings.MDY) ? "MDY" : "DMY");
  }
  for (const { text } of lines) {
    if (/dd[-/.]mm[-/.]yy|tt\.mm\.jj|jj\/mm\/aa/i.test(text)) proven.add("DMY");
    if (/mm[-/.]dd[-/.]yy/i.test(text)) proven.add("MDY");
  }
  return proven;
}

/** The order that a receipt shows by itself, if it does. One with no date in numbers shows none, wherever it is from. */
export function documentOrder(lines: Line[]): DateOrder | null {
  const printed = printedDates(lines);
  const dates = printed.filter((date) => !isCode(date));
  const [proven = null, rival] = provenOrders(lines, dates);
  if (proven && !rival) return proven;
  const open = (dates.length > 0 ? dates : printed).map(written).filter(isTwoWay);
  if (open.length === 0) return null;
  const dotted = open.every(({ text }) => isDotted(text));
  return countryOrder(lines.map((line) => line.printed).join("\n"), dotted);
}

const shownOrder = oncePer(documentOrder);

/** The dates that may be the purchase's, likeliest first, each read in the order that the evidence settles. */
export function purchaseDates(
  lines: Line[],
  labels: Vocabulary,
  { date_order, today, taught }: OrderOptions,
): { dates: RankedDate[]; finding: OrderFinding } {
  const shown = shownOrder(lines);
  function ranked(order: DateOrder): RankedDate[] {
    const all = taught?.map((date) => ({ ...date, date: date.readings[order], rank: RANK.taught }));
    const dates = all ?? rankDates(lines, labels, order);
    return dates[0]?.rank === RANK.taught ? dates.filter(({ rank }) => rank === RANK.taught) : dates;
  }
  const dates = ranked(shown ?? date_order ?? "MDY");
  const example = dates.slice(0, 1).map(written).find(isTwoWay) ?? null;
  const finding = { shown, assumed: example && !shown ? date_order : null, open: false, example };
  // A bill can be dated ahead, so against a known order a future date is held, not turned round.
  if (!example || shown || date_order) return { dates, finding };
  const past = today ? pastOrder([example], today) : null;
  return past ? { dates: ranked(past), finding } : { dates, finding: { ...finding, open: true } };
}

/** The doubt that stands in for the check of a date whose order nothing settles, whichever way it was read. */
export function checkOrder({ open, example }: OrderFinding, dates: RankedDate[]): Check | null {
  if (!open || !example) return null;
  const detail = `${describeTwoWay(example)} Give its date, or set the date order in the settings.`;
  return { name: "date_order", result: "doubt", detail, evidence: dates.slice(0, 1).map(({ line }) => line.printed) };
}

/** An older date is likelier a misread year than a receipt that still needs booking. */
const MAX_AGE_YEARS = 20;
/** The shop's clock may be a day ahead of ours. */
const DAYS_AHEAD = 1;

/** A bill that was opened in the evening and closed in the small hours. */
const LATE = /(?<![\d:])(?:(?:19|2[0-3]):\d\d|(?:[7-9]|1[01]):[\d:]{2,5} ?pm)/i;
const EARLY = /(?<![\d:])(?:0[0-4]:[\d:]{2,5}(?![\d:]| ?pm)|(?:12|[1-4]):[\d:]{2,5} ?am)/i;

function check(result: Check["result"], detail: string, dates: RankedDate[]): Check {
  return { name: "date", result, detail, evidence: [...new Set(dates.map(({ line }) => line.printed))] };
}

const misread = (detail: string, dates: RankedDate[]): Check => ({ ...check("fail", detail, dates), code: "misread" });

function competes(best: RankedDate, other: RankedDate, ocr: boolean): boolean {
  if (other.date === best.date || other.rank < RANK.bare) return false;
  if (other.rank === best.rank) return true;
  const isPastMidnight =
    daysBetween(best.date, other.date) === 1 && LATE.test(best.line.text) && EARLY.test(other.line.text);
  if (isPastMidnight) return false;
  if (ocr) {
    // Either may be a misreading of the other, unless they are far apart and their words or a time tell them apart.
    const unlike = [...best.date].filter((digit, index) => digit !== other.date[index]).length;
    if (unlike > 2 && other.rank === RANK.bare) return false;
    return unlike === 1 || best.rank < RANK.specific || !/\p{L}{3}/u.test(other.label);
  }
  // A bill opened before midnight may be closed after it; a copy is printed and an invoice paid later.
  if (/paid|payment|print|post|service/i.test(other.label)) return false;
  const stamped = other.rank === RANK.timed && best.rank === RANK.labelled;
  return stamped && Math.abs(daysBetween(best.date, other.date)) > 1;
}

export function checkDate(dates: RankedDate[], claimed: string | null, today: string, ocr: boolean): Check {
  const [best] = dates;
  if (!best) {
    return claimed === null
      ? check("doubt", "No purchase date was found on the document.", [])
      : misread(`The date was read as ${claimed}, but the document shows no purchase date.`, []);
  }
  const rival = dates.find((other) => competes(best, other, ocr));
  if (claimed !== best.date && claimed !== rival?.date) {
    const read = claimed === null ? "No date was read" : `The date was read as ${claimed}`;
    return misread(`${read}, but the document is dated ${best.date}.`, [best]);
  }
  if (rival) {
    return check("doubt", `The document shows two dates, ${best.date} and ${rival.date}.`, [best, rival]);
  }
  const age = daysBetween(best.date, today);
  if (age < -DAYS_AHEAD) return check("fail", `The date ${best.date} is after today, ${today}.`, [best]);
  if (age > MAX_AGE_YEARS * 365.25) {
    return check("doubt", `The date ${best.date} is over ${MAX_AGE_YEARS} years ago; its year may be misread.`, [best]);
  }
  if (best.rank < RANK.bare && dates.some(({ date }) => date !== best.date)) {
    return check("doubt", `The document shows a period from ${best.date}, but no date of purchase.`, [best]);
  }
  return check("pass", `The document is dated ${best.date}.`, [best]);
}

/** A date on the document, and the words that introduce it. */
export type PrintedDate = FoundDate & { label: string; line: Line };
/** `rank` is how strongly it claims to be the date of purchase; 0 is not at all. */
export type RankedDate = PrintedDate & { date: string; rank: number };

type Title = "invoice" | "credit" | "order";

const RANK = { bare: 1, timed: 2, cited: 2.5, labelled: 3, specific: 5, issued: 6, credited: 7, taught: 9 };
/** The date of an item, a night or a service, or either end of a period. */
const PART = RANK.bare / 2;
const LABEL_LENGTH = 40;
const TIME = /\d:[0-5]\d|\d ?[ap]m\b/i;
const RANGE = /^ ?(?:[-–~]|to|thru|through|until) ?$/i;
/** Dates of the same purchase that yield to its main one. */
const SECONDARY = /paid|payment|print|closed|settle|posted|entry/;
const TITLE = /^(?:tax|vat|sales|digital)?(?<title>invoice|credit(?=note|memo)|order)(?:note|memo)?(?<rest>.*)/;
const ISSUED = /(?:invoice|bill(?:ing)?|issue)date|dateof(?:invoice|issue)/;
export const TITLE_ROWS = 20;
const HEADING = /(?:(?:\p{L}+ )?(?:date(?: (?:of \p{L}+|due|issued|paid))?)|\bdue\b|\bissued\b)/giu;

/** The headings on a line that stand over dates. One over the dates of a table's items is not the document's. */
function dateHeadings(line: Line): string[] {
  if (/descr|activity|qty|quantity|^date\b.*(?:item|charges)/i.test(line.printed)) return [];
  const cells = cellsOf(line).map((cell) => inEnglish(cell).replace(/(?:amount|total|balance) due/gi, ""));
  const headings = cells.flatMap((cell) => cell.match(HEADING) ?? []);
  return cells.length > 1 || headings.length > 1 ? headings : [];
}

/** A date with no words of its own takes those of the line above: a label, a row of headings, or a broken sentence. */
function labelAbove(above: Line | undefined, position: number, count: number): string {
  if (!above || /\d[/.-]\d|\d{4}/.test(above.text.slice(-LABEL_LENGTH))) return "";
  const headings = dateHeadings(above);
  if (headings.length === count) return headings[position] ?? "";
  const introduces = /(?:date|due|issued?|:|\b(?:on|by|before|until|thru|through|expires?|ends))\W{0,3}$/i;
  return introduces.test(above.text.slice(-LABEL_LENGTH)) ? above.text.slice(-LABEL_LENGTH) : "";
}

export const printedDates = oncePer((lines: Line[]): PrintedDate[] =>
  lines.flatMap((line, row) =>
    findDates(line.text).map((found, position, all) => {
      const from = Math.max(all[position - 1]?.end ?? 0, found.start - LABEL_LENGTH);
      const own = line.text.slice(from, found.start);
      const inCell = cellsOf(line).includes(line.text.slice(found.start, found.end)) && !/:\s*$/.test(own);
      const inRow = (all.length > 1 || inCell) && !/date|due/i.test(inEnglish(line.printed));
      const wordless = !/\p{L}{2}/u.test(own) || inRow;
      return { ...found, line, label: (wordless && labelAbove(lines[row - 1], position, all.length)) || own };
    }),
  ),
);

const isTimed = ({ line, start, end }: PrintedDate): boolean =>
  TIME.test(line.text.slice(Math.max(0, start - 24), end + 24));

/** Digits that only look like a date: a reference number, a product code, a version. */
function isCode(date: PrintedDate): boolean {
  const { line, start, end, form, label } = date;
  if (/date|datum/i.test(label.slice(-16))) return false;
  if (form === "compact") return !isTimed(date) || /(?:#|no|id|ref|[a-z])\W?$/i.test(label);
  if (isTimed(date) || form === "named") return false;
  const short = /^\d[-.]\d\d?[-.]\d\d$|^\d\d[-.]\d[-.]\d\d$/.test(line.text.slice(start, end));
  return (
    short ||
    /[A-Z\d][-/]$/i.test(line.text.slice(Math.max(0, start - 2), start)) ||
    /^[-/]\d/.test(line.text.slice(end, end + 2))
  );
}

/** The kind of paper that `words` name, with at most `letters` more: those of its number, and a word such as "of". */
function titleIn(words: string, letters: number): Title | undefined {
  const { title, rest = "" } = TITLE.exec(labelKey(inEnglish(words)))?.groups ?? {};
  return rest.length <= letters ? (title as Title | undefined) : undefined;
}

/** A title and its number, as in "Invoice No. 2231 of", introduce the document's own date. */
const titleBefore = ({ line, start, label }: PrintedDate): Title | undefined =>
  titleIn(label, 12) ?? titleIn(line.printed.slice(0, start), 12);

function rankOf(
  date: PrintedDate,
  next: PrintedDate | undefined,
  labels: Vocabulary,
  paper: Title | undefined,
): number {
  const learned = matchLabel(date.label, labels);
  if (learned?.taught) return learned.marks ? RANK.taught : 0;
  const label = inEnglish(date.label);
  const match = matchLabel(label, labels);
  const key = labelKey(label);
  const timed = isTimed(date);
  const adjacent = !/\d\s*$/.test(date.label) || /\d:\d\d/.test(date.label);
  // A till's time stamp may share its line with any words at all, so only those next to it count against it.
  if (
    match?.marks === false &&
    (!timed || (adjacent && match.key !== "by" && key.slice(-match.key.length - 6).includes(match.key)))
  )
    return 0;
  const opensRange = next?.line === date.line && RANGE.test(date.line.text.slice(date.end, next.start));
  if (opensRange || (RANGE.test(date.label) && date.start > date.label.length)) return PART;
  // A refund or a credit note cites the sale that it undoes.
  if (/orig(?:inal)?(?:purchase|invoice|order|sale|trans|receipt|date)/.test(key)) return PART;
  const isItem = !match && date.line.amounts.length > 0 && (date.start === 0 || /\d{4}: ?$/.test(date.label));
  if (!timed && (isItem || key.slice(-14).includes("service"))) return PART;
  const title = timed || SECONDARY.test(key) ? undefined : titleBefore(date);
  if (title === "credit" || /(?:credit(?:note|memo)?|refund)date/.test(key)) return RANK.credited;
  // A credit note cites the invoice that it undoes, and an invoice the order that it bills.
  if (ISSUED.test(key.slice(-16)) || (title === "invoice" && (!match || match.key === "issued")))
    return paper === "credit" ? RANK.cited : RANK.issued;
  if (title === "order" || match?.key.startsWith("order")) return paper ? RANK.cited : RANK.specific;
  if (!match?.marks || SECONDARY.test(key.slice(-14))) return timed || match?.marks ? RANK.timed : RANK.bare;
  return match.key.length > 5 ? RANK.specific : RANK.labelled;
}

/** A hotel dates each night's charges; its bill, like a rented car's, belongs to the last day. */
function withoutNights(lines: Line[], dates: RankedDate[]): RankedDate[] {
  const arrival = dates.find(({ label }) => /arriv|checkin|pickup/.test(labelKey(label)));
  const departure = dates.find(({ label }) => /depart|checkout|^return$|dropoff/.test(labelKey(label)));
  if (!arrival || !departure || !lines.some(({ text }) => /\b(?:room|folio|nights?|lodging|rental)\b/i.test(text)))
    return dates;
  const isNight = ({ date }: RankedDate): boolean => date >= arrival.date && date < departure.date;
  return dates.filter((date) => date.rank > RANK.timed || !isNight(date));
}

function withRanks(lines: Line[], labels: Vocabulary): Omit<RankedDate, "date">[] {
  const printed = printedDates(lines);
  const real = printed.filter((date) => !isCode(date) || matchLabel(date.label, labels)?.taught);
  const dates = real.length > 0 ? real : printed.filter((date) => date.form !== "compact" || isTimed(date));
  const titles = lines.slice(0, TITLE_ROWS).flatMap((line) => cellsOf(line).map((cell) => titleIn(cell, 8)));
  const paper = (["credit", "invoice"] as const).find((title) => titles.includes(title));
  return dates.map((date, index) => ({ ...date, rank: rankOf(date, dates[index + 1], labels, paper) }));
}

const ranksOf = oncePer((lines: Line[]) => oncePer((labels: Vocabulary) => withRanks(lines, labels)));

/** The dates that may be the purchase's, likeliest first. `purchaseDates` settles the `order`. */
export function rankDates(lines: Line[], labels: Vocabulary, order: DateOrder): RankedDate[] {
  const ranked = ranksOf(lines)(labels).map((date) => ({ ...date, date: date.readings[order] }));
  return withoutNights(lines, ranked)
    .filter(({ rank }) => rank > 0)
    .sort((left, right) => right.rank - left.rank);
}
