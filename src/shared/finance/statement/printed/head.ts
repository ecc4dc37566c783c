import { calendarDate, daysBetween, parseDate } from "../../../core/dates.ts";
import { type DateOrder, utcDay } from "../../../core/time.ts";
import type { Statement } from "../../contracts/statement.ts";
import type { TextLine } from "../../contracts/text.ts";
import { type Day, endingIn, findDays, inYear, isDay, leadingDay, MONTH, nearest, provenOrder } from "./days.ts";
import type { Draft } from "./gather.ts";
import { asBalance, leadingFigures, splitFigures } from "./lines.ts";
import { readOpening } from "./rows.ts";
import type { Settled } from "./settle.ts";
import { CARD_PAYMENT, CLOSING } from "./wording.ts";

/** A card purchase is dated when it was made, which can be well before the period in which it posts. */
const DAYS_BEFORE = 45;
const DAYS_AFTER = 5;

export function isOutside(date: string, period: Statement["period"]): boolean {
  return period !== null && (daysBetween(date, period.from) > DAYS_BEFORE || daysBetween(period.to, date) > DAYS_AFTER);
}

/** No total catches a misread date, but the period and the table of daily balances often do. */
export function misreadDate(
  { part, amounts }: Settled,
  dateOf: (day: Day) => string,
  statement: Statement,
): string | null {
  const { period, account_type } = statement;
  const card = account_type === "card";
  const posted = part.drafts.map(({ days }) => days.map(dateOf).sort().at(-1) ?? "");
  const stray = part.drafts.find(({ days }, at) => {
    const date = posted[at] ?? "";
    return period && (!card || days.length > 1) && (daysBetween(date, period.from) > DAYS_AFTER || date > period.to);
  });
  if (stray) return `Line ${stray.line + 1} is dated outside the statement's period.`;
  const { opening } = part;
  const off = part.daily.slice(0, 366).find(({ day, balance }) => {
    const date = dateOf(day);
    const moved = amounts.reduce((sum, cents, at) => ((posted[at] ?? "") <= date ? sum + cents : sum), 0);
    return opening && asBalance(opening, card) + moved !== asBalance(balance, card);
  });
  if (off) return `The rows up to ${off.day.text} do not give the daily balance on line ${off.line + 1}.`;
  const listed = new Set(part.daily.map(({ day }) => dateOf(day)));
  const unlisted = listed.size > 1 ? part.drafts.find((_, at) => !listed.has(posted[at] ?? "")) : undefined;
  return unlisted ? `Line ${unlisted.line + 1} is dated on a day that has no daily balance.` : null;
}

/**
 * A date that OCR could not confirm, unless the statement does: by a table of daily balances, which `misreadDate`
 * tries it against, or by the same date on the rows above and below it.
 */
export function faintDate({ part }: Settled, lines: TextLine[]): string | null {
  if (part.opening && part.daily.length > 1) return null;
  const printed = (draft: Draft | undefined): string | undefined => draft?.days.map(({ text }) => text).join();
  const isSure = ({ line }: Draft): boolean => !lines[line]?.unsure;
  const faint = part.drafts.find((draft, at) => {
    const beside = [part.drafts[at - 1], part.drafts[at + 1]];
    return !isSure(draft) && !beside.every((other) => other && isSure(other) && printed(other) === printed(draft));
  });
  return faint ? `The date on line ${faint.line + 1} is hard to make out.` : null;
}

/** Rows with no year take the statement's, so one faint digit in its date would move them all. */
export function faintYear(days: Day[], dating: Dating, lines: TextLine[]): string | null {
  const own = dating.range?.[1] ?? dating.issued;
  if (!own?.year || days.every(({ year }) => year !== null)) return null;
  const isSure = lines.some(({ text, unsure }) => !unsure && findDays(text).some(({ year }) => year === own.year));
  const faint = isSure ? -1 : lines.findIndex(({ text, unsure }) => unsure && text.includes(own.text));
  return faint < 0
    ? null
    : `The statement's date on line ${faint + 1}, which gives the rows their year, is hard to make out.`;
}

/** The order that the statement itself settles: by a day past the 12th, or by which way its rows fit its period. */
export function ownOrder(days: Day[], dating: Dating): DateOrder | null {
  const proven = provenOrder(days) ?? provenOrder([...(dating.range ?? []), ...(dating.issued ? [dating.issued] : [])]);
  if (proven) return proven;
  const fitting = (["MDY", "DMY"] as const).filter((order) => {
    const period = periodOf(dating, order);
    return period && days.every((day) => !isOutside(nearest(day, order, period.to) ?? period.to, period));
  });
  return fitting.length === 1 ? (fitting[0] ?? null) : null;
}

/** The date of each day, null for one that does not exist; or null for all when nothing gives a year. */
export function datesOf(
  days: Day[],
  dating: Dating,
  order: DateOrder,
  year: number | undefined,
): Map<Day, string | null> | null {
  if (days.length === 0) return new Map();
  const middle = year === undefined ? middleOf(dating, order) : null;
  if (middle) return new Map(days.map((day) => [day, nearest(day, order, middle)]));
  const last = days.findLast((day) => day.year !== null);
  const known = year ?? last?.year;
  if (!known) return null;
  const dates = endingIn(days, order, known);
  return new Map(days.map((day, at) => [day, dates[at] ?? null]));
}

/** What a statement says about its own dates. */
type Dating = { range: [Day, Day] | null; issued: Day | null; month: string | null; other: Day | null };

const CARD =
  /minimum (?:payment|amount due)|credit (?:limit|line)|payment due date|total amount due|(?:credit card|visa|mastercard|card ?member|card) (?:account )?statement|^(?:business )?credit card\b/i;
const BANK = /\b(?:checking|chequing|savings|current account|money market|deposits|withdrawals|bank statement)\b/i;
const ACCOUNT =
  /\b(?:account|acct|a\/c|card|visa|checking|savings)\b\.?(?: (?:number|num|no))?(?: ending(?: in| with)?)?[ .:#(-]{0,40}((?:[\dx*•.]{1,40}[ -]){0,8}[\dx*•.]{0,40}\d{3})(?![\d/]|[.,]\d)/i;
const ISSUED =
  /\b(?:statement|closing|ending|period end(?:ing|ed)?)(?: end(?:ing)?| closing)? date|\b(?:as of|period end|statement ending)/i;
const MONTH_AND_YEAR = new RegExp(`(?<![a-z]|\\d )(${MONTH}),? (20\\d\\d)(?![\\d.])`, "i");

const TITLE_YEAR =
  /\b(?:statement|transactions|activity|year)(?: for| of| -|:|,)? (20[0-4]\d)$|^(20[0-4]\d) (?:\w+ )?(?:statement|transactions|activity)$/i;

export function isRowLike(line: string): boolean {
  const from = leadingDay(line) ? line.length - readOpening(line).rest.length : 0;
  if (from === 0) return false;
  return splitFigures(line).figures.length > 0 || leadingFigures(line, from).length > 0;
}

export function accountIn(line: string): string | null {
  const number =
    ACCOUNT.exec(line)?.[1] ?? /(?:[x*•]{4}[ -]?|\b[3-6]\d{3}(?:-\d{4}){2}-)(\d{4})\b/i.exec(line)?.[1] ?? "";
  const digits = number.replace(/^.*[x*•.]/i, "").replace(/\D/g, "");
  return digits.length >= 4 ? digits.slice(-4) : null;
}

/** Rows are left out: a bank account's row may well pay a credit card. */
export function accountType(lines: string[]): Statement["account_type"] {
  const rest = lines.filter((line) => line.length < 160 && !leadingDay(line));
  const bankTotals = rest.some((line) =>
    /^(?:total )?(?:deposits|withdrawals)\b|(?:beginning|ending) balance/i.test(line),
  );
  const owed = rest.some((line) => /minimum payment/i.test(line));
  const carded = rest.some((line) => CARD.test(line) && !/debit card/i.test(line));
  if (carded && (owed || !bankTotals)) return "card";
  if (bankTotals || rest.some((line) => BANK.test(line))) return "bank";
  return rest.some((line) => /\bnew balance/i.test(line)) || lines.some((line) => CARD_PAYMENT.test(line))
    ? "card"
    : null;
}

export function rangeIn(line: string): [Day, Day] | null {
  // "03/01/25-03/31/25" has no space to end its first date.
  const text = line.replace(/(\/\d{2,4}|[ ,]20\d\d) ?-(?=\d\d?\/| ?[a-z]{3})/i, "$1 - ");
  const short = new RegExp(`(${MONTH}) (\\d\\d?) ?(?:-|to|through) ?(\\d\\d?, ?20\\d\\d)`, "i");
  const spelled = text.replace(short, "$1 $2 - $1 $3");
  const days = findDays(spelled).filter(isDay);
  for (const [index, from] of days.entries()) {
    const to = days[index + 1];
    if (!to?.year) continue;
    const between = spelled.slice(from.start + from.text.length, to.start);
    if (/^ *(?:-+|to:?|through|thru|until) *$/i.test(between)) return [from, to];
  }
  return null;
}

export function readDating(lines: string[]): Dating {
  const dating: Dating = { range: null, issued: null, month: null, other: null };
  for (const [index, line] of lines.entries()) {
    if (dating.range) break;
    if (isRowLike(line) && !ISSUED.test(lines[index - 1] ?? "")) continue;
    // The period for which a fee was worked out is often the month before.
    dating.range = /\b(?:fee|analysis|yield|rewards?)\b.{0,30}\d/i.test(line) ? null : rangeIn(line);
    const label = ISSUED.exec(line) ?? CLOSING.exec(line);
    const dated = (text: string): Day | null => findDays(text).find((day) => day.year !== null) ?? null;
    // A row of labels may stand over its values.
    const under = label?.index === 0 && !/\d/.test(line) ? (lines[index + 1] ?? "") : "";
    if (label && !/rewards|points|available/i.test(line))
      dating.issued ??= dated(line.slice(label.index)) ?? (leadingDay(under) && dated(under));
    if (index > 40) continue;
    const month = MONTH_AND_YEAR.exec(line);
    if (month && !/since|expir|effective/i.test(line)) dating.month ??= parseDate(`${month[1]} 1, ${month[2]}`, "MDY");
    if (!/since|opened|expir|effective/i.test(line)) dating.other ??= dated(line);
  }
  return dating;
}

/** The year of a title that gives nothing more, such as "Statement for 2025". */
export function titleYear(lines: string[]): number | undefined {
  const years = lines.slice(0, 10).flatMap((line) => TITLE_YEAR.exec(line)?.slice(1).filter(Boolean) ?? []);
  return new Set(years).size === 1 ? Number(years[0]) : undefined;
}

export function periodOf({ range }: Dating, order: DateOrder): Statement["period"] {
  if (!range?.[1].year) return null;
  const [first, last] = range;
  const year = range[1].year;
  const to = inYear(last, order, year);
  const starts = (first.year ? [first.year] : [year, year - 1]).flatMap((each) => inYear(first, order, each) ?? []);
  const from = starts.find((date) => to !== null && date <= to);
  return from && to ? { from, to } : null;
}

/** A date that the rows lie within half a year of, from which they take their year. */
function middleOf(dating: Dating, order: DateOrder): string | null {
  const period = periodOf(dating, order);
  if (period) return utcDay((Date.parse(period.from) + Date.parse(period.to)) / 2);
  const own = (day: Day | null): string | null => (day?.year ? inYear(day, order, day.year) : null);
  const end = own(dating.issued) ?? dating.month ?? own(dating.other);
  if (end === null) return null;
  // Rows come before the statement that lists them, so the window leans back.
  const months = Number(end.slice(0, 4)) * 12 + Number(end.slice(5, 7)) - 4;
  return calendarDate(Math.floor(months / 12), (months % 12) + 1, 15);
}
