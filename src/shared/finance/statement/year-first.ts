// Swedish and East Asian banks write 4 March 2026 as 26-03-04, which would otherwise pass for 26 March 2004.
import { daysBetween } from "../../core/dates.ts";
import type { DateReader } from "./cell-date.ts";
import { acceptDoubt, type Doubt, quoted } from "./outcome.ts";

const SHORT_DATE = /^\d\d([-/.])\d\d\1\d\d(?!\d)/;
const YEAR_DAYS = 365;
/** No bank offers rows this old beside this year's. */
const OLDEST_DAYS = 10 * YEAR_DAYS;

/** The reader for a table whose column of dates has these cells. Its rows lie close together under the right reading. */
export function settleYearFirst(
  cells: string[],
  readDate: DateReader,
  today: string,
): { readDate: DateReader; doubt: Doubt | null } {
  const yearFirst: DateReader = (cell, serials) => readDate(SHORT_DATE.test(cell) ? `20${cell}` : cell, serials);
  const written = [...new Set(cells)].filter((cell) => SHORT_DATE.test(cell));
  const daysBy = (read: DateReader): string[] => written.flatMap((cell) => read(cell)?.readings.DMY ?? []).sort();
  const span = (days: string[]): number => daysBetween(days[0] ?? today, days.at(-1) ?? today);
  const isPast = (days: string[]): boolean => daysBetween(today, days.at(-1) ?? today) <= 31;
  const [usual, turned] = [daysBy(readDate), daysBy(yearFirst)];
  const isCloser = span(usual) >= YEAR_DAYS && span(turned) * 2 < span(usual);
  if (!isCloser || turned.length < written.length || !isPast(turned)) return { readDate, doubt: null };
  if (!isPast(usual) || daysBetween(usual[0] ?? today, today) > OLDEST_DAYS) {
    return { readDate: yearFirst, doubt: null };
  }
  const fault = `Dates such as ${quoted(written[0] ?? "")} were read with the year last, but it may come first, which years of four digits would show`;
  return { readDate, doubt: acceptDoubt(fault) };
}
