import { calendarDate, daysBetween, findDates } from "../../../core/dates.ts";
import type { DateOrder } from "../../../core/time.ts";
import type { StatementOptions } from "../../contracts/statement.ts";
import type { WrittenDate } from "../../date-order.ts";
import { type SettledOrder, settleOrder } from "../../date-order.ts";
import { recently } from "../../memo.ts";

/** A date as printed, often with no year. Month and day under each order; null where that order gives no day. */
export type Day = { text: string; year: number | null; readings: Record<DateOrder, string | null> };

export const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\\.?";
const NUMBER = "\\d\\d?(?:st|nd|rd|th)?";
const YEAR = "(?:19|20)\\d\\d(?![\\d/]|[.,]\\d)";
const DATED = [
  "(?:19|20)\\d\\d[-/.]\\d\\d?[-/.]\\d\\d?",
  "\\d\\d?[-/.]\\d\\d?[-/.](?:\\d{4}|\\d\\d)",
  `${MONTH}[ -]?${NUMBER}(?:(?:, ?|[ -])${YEAR}|(?:, ?'?|-| ')\\d\\d(?![\\d/]|[.,]\\d))`,
  `${NUMBER}[ -]?${MONTH},?[ -]?${YEAR}`,
  `${NUMBER}(?:-${MONTH}-|${MONTH})\\d\\d`,
  `${NUMBER} ${MONTH} [23]\\d(?= (?!${MONTH}))`,
].join("|");
const YEARLESS = `\\d\\d?[-/]\\d\\d?|\\d\\d\\.\\d\\d\\.|${MONTH}[ -]{0,2}${NUMBER}|${NUMBER}[ -]?${MONTH}`;
const END = "(?![\\da-z/]|[-.,]\\d)";
const LEADING = new RegExp(`^(?:(${DATED})|${YEARLESS})${END}`, "i");
const ANYWHERE = new RegExp(`(?<![\\da-z/$]|\\d[-.,])(?:(${DATED})|${YEARLESS})${END}`, "gi");
/** A leap year, so that 02/29 is a day. */
const ANY_YEAR = 2000;

/** A statement prints the same few days on row after row, and each line is asked about several times. */
const readDay = recently((text: string, dated: string | undefined): Day => {
  const bare = text.replace(/\.$/, "");
  const joint = /[a-z]/i.test(bare) ? " " : (/[-/.]/.exec(bare)?.[0] ?? "/");
  const found = findDates(dated ?? `${bare}${joint}${ANY_YEAR}`)[0];
  const under = (order: DateOrder): string | null =>
    found && (found.proves ?? order) === order ? found.readings[order].slice(5) : null;
  const year = dated && found ? Number(found.readings.MDY.slice(0, 4)) : null;
  return { text, year, readings: { MDY: under("MDY"), DMY: under("DMY") } };
});

const toDay = ([text, dated]: RegExpExecArray): Day => readDay(text, dated);

export const isDay = ({ readings }: Day): boolean => readings.MDY !== null || readings.DMY !== null;

/** What is shaped like a date at the start of `text`, even if it is no day, so that 13/45 is reported and not skipped. */
export function leadingDay(text: string): Day | null {
  const match = LEADING.exec(text);
  return match && toDay(match);
}

export function findDays(text: string): (Day & { start: number })[] {
  return [...text.matchAll(ANYWHERE)].map((match) => ({ ...toDay(match), start: match.index }));
}

/** The order that most of the telling dates prove, or null when none tells. */
export function provenOrder(days: Day[]): DateOrder | null {
  const lead = days.reduce((sum, { readings }) => sum + Number(!readings.DMY) - Number(!readings.MDY), 0);
  return lead === 0 ? null : lead > 0 ? "MDY" : "DMY";
}

export function inYear(day: Day, order: DateOrder, year: number): string | null {
  const reading = day.readings[order];
  return reading === null ? null : calendarDate(year, Number(reading.slice(0, 2)), Number(reading.slice(3)));
}

const asWritten = (day: Day): WrittenDate =>
  day.year === null
    ? day
    : { text: day.text, readings: { MDY: inYear(day, "MDY", day.year), DMY: inYear(day, "DMY", day.year) } };

/** The day in its own year, else in the year that puts it closest to `near`. */
export function nearest(day: Day, order: DateOrder, near: string): string | null {
  if (day.year !== null) return inYear(day, order, day.year);
  const year = Number(near.slice(0, 4));
  const distance = (date: string): number => Math.abs(daysBetween(date, near));
  const dates = [year, year - 1, year + 1].flatMap((each) => inYear(day, order, each) ?? []);
  return dates.sort((a, b) => distance(a) - distance(b))[0] ?? null;
}

/** Dates for a run of days whose last falls in `year`: each lies nearest to the one after it. */
export function endingIn(days: Day[], order: DateOrder, year: number): (string | null)[] {
  let next: string | null = null;
  return days
    .toReversed()
    .map((day) => {
      const date: string | null = next === null ? inYear(day, order, day.year ?? year) : nearest(day, order, next);
      next = date ?? next;
      return date;
    })
    .reverse();
}

/** The order in which to read a page's days. `shown` is what the page itself says of it. */
export function settleDays(
  days: Day[],
  shown: DateOrder | null,
  { answer, date_order, today }: StatementOptions,
): SettledOrder {
  return settleOrder({ dates: days.map(asWritten), answered: answer.date_order, shown, outside: date_order, today });
}
