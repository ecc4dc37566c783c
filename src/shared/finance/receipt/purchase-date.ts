import { type FoundDate, findDates } from "../../core/dates.ts";
import type { DateOrder } from "../../core/time.ts";
import type { Line } from "./lines.ts";
import { cellsOf } from "./total/cells.ts";
import { inEnglish } from "./total/glossary.ts";
import { labelKey, matchLabel, type Vocabulary } from "./total/labels.ts";

/** A date on the document, and the words that introduce it. */
export type PrintedDate = FoundDate & { label: string; line: Line };
/** `rank` is how strongly it claims to be the date of purchase; 0 is not at all. */
export type RankedDate = PrintedDate & { date: string; rank: number };

type Title = "invoice" | "credit" | "order";

export const RANK = { bare: 1, timed: 2, cited: 2.5, labelled: 3, specific: 5, issued: 6, credited: 7, taught: 9 };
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

export function printedDates(lines: Line[]): PrintedDate[] {
  return lines.flatMap((line, row) =>
    findDates(line.text).map((found, position, all) => {
      const from = Math.max(all[position - 1]?.end ?? 0, found.start - LABEL_LENGTH);
      const own = line.text.slice(from, found.start);
      const inCell = cellsOf(line).includes(line.text.slice(found.start, found.end)) && !/:\s*$/.test(own);
      const inRow = (all.length > 1 || inCell) && !/date|due/i.test(inEnglish(line.printed));
      const wordless = !/\p{L}{2}/u.test(own) || inRow;
      return { ...found, line, label: (wordless && labelAbove(lines[row - 1], position, all.length)) || own };
    }),
  );
}

const isTimed = ({ line, start, end }: PrintedDate): boolean =>
  TIME.test(line.text.slice(Math.max(0, start - 24), end + 24));

/** Digits that only look like a date: a reference number, a product code, a version. */
export function isCode(date: PrintedDate): boolean {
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

/** The dates that may be the purchase's, likeliest first. `purchaseDates` settles the `order`. */
export function rankDates(lines: Line[], labels: Vocabulary, order: DateOrder): RankedDate[] {
  const printed = printedDates(lines);
  const real = printed.filter((date) => !isCode(date) || matchLabel(date.label, labels)?.taught);
  const dates = real.length > 0 ? real : printed.filter((date) => date.form !== "compact" || isTimed(date));
  const titles = lines.slice(0, TITLE_ROWS).flatMap((line) => cellsOf(line).map((cell) => titleIn(cell, 8)));
  const paper = (["credit", "invoice"] as const).find((title) => titles.includes(title));
  const ranked = dates.map((date, index) => ({
    ...date,
    date: date.readings[order],
    rank: rankOf(date, dates[index + 1], labels, paper),
  }));
  return withoutNights(lines, ranked)
    .filter(({ rank }) => rank > 0)
    .sort((left, right) => right.rank - left.rank);
}
