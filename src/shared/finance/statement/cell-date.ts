import { daysBetween, type FoundDate, findDates } from "../../core/dates.ts";
import { DAY_MS, type DateOrder, utcDay } from "../../core/time.ts";

export type CellDate = Pick<FoundDate, "readings" | "proves"> & { yearless: boolean };

const TIME = /(?:T|,? +)\d\d?:\d\d(?::\d\d(?:[.:]\d+)?)? ?(?:[AP]M)? ?(?:[A-Z]{1,4})? ?(?:[-+]\d\d:?(?:\d\d)?)?$/i;
const YEARLESS = /^(?:\d\d?[-/]\d\d?|\d\d?\.\d\d?\.|\d\d?[- ]\p{L}{3,9}|\p{L}{3,9}\.?[- ]\d\d?)$/u;
/** As OFX writes one, which some banks keep in their tables. */
export const TIMESTAMP = /^(20\d{6})\d{6}(?:\.\d+)?(?:\[.{0,20}\])?$/;
const SERIAL = /^[345]\d{4}(?:[.,]\d+)?$/;
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);
/** Dutch, Italian, Portuguese and Scandinavian months, where they differ from those that `findDates` knows. */
const MONTHS: [RegExp, string][] = Object.entries({
  JAN: "gen|gennaio|janeiro",
  FEB: "fev|fév|febbraio|fevereiro",
  MAR: "mrt|maart|mrz|mär|março",
  MAY: "mag|maggio|maio|maj",
  JUN: "giu|giugno|junho",
  JUL: "lug|luglio|julho",
  AUG: "ago|augustus|augusti",
  SEP: "set|settembre|setembro",
  OCT: "ott|ottobre|out|outubro",
}).map(([month, names]) => [new RegExp(`(?<!\\p{L})(?:${names})(?!\\p{L})`, "iu"), month]);

function read(cell: string): CellDate | null {
  const yearless = YEARLESS.test(cell);
  // A leap year stands in, so that 29 February is a date until its own year is known.
  const dated = yearless ? `${cell.replace(/\.$/, "")}${/[-/.]/.exec(cell)?.[0] ?? " "}2000` : cell;
  const text = MONTHS.reduce((spelt, [name, month]) => spelt.replace(name, month), dated)
    .replace(TIMESTAMP, "$1")
    .replace(/^(\d{4})(?::|\. )(\d\d)(?::|\. )(\d\d)/, "$1-$2-$3");
  const [date] = findDates(text);
  if (!date) return null;
  const rest = text.slice(0, date.start) + text.slice(date.end);
  return /^[\s,.(']*(?:\p{L}{2,3}|\p{L}+(?:day|tag))?[\s,.)]*$/u.test(rest) ? { ...date, yearless } : null;
}

export function serialDay(cell: string): string | null {
  if (!SERIAL.test(cell)) return null;
  return utcDay(EXCEL_EPOCH + Number(cell.slice(0, 5)) * DAY_MS);
}

export type DateReader = (cell: string, serials?: boolean) => CellDate | null;

/** Reads cells that hold a date and nothing else. It remembers them, as a long statement has few distinct days. */
export function dateReader(): DateReader {
  const seen = new Map<string, CellDate | null>();
  return (cell, serials = false) => {
    if (cell.length > 60 || cell.length < 3) return null;
    const counted = serialDay(cell);
    if (counted) return serials ? { readings: { MDY: counted, DMY: counted }, proves: null, yearless: false } : null;
    const day = cell.replace(TIME, "");
    if (!seen.has(day)) seen.set(day, read(day));
    return seen.get(day) ?? null;
  };
}

/** The order under which five or more days run one way, when they do not under the other. */
export function sortedOrder(dates: CellDate[]): DateOrder | null {
  const fits = (["MDY", "DMY"] as const).filter((order) => {
    const days = dates.map((date) => date.readings[order]);
    const steps = new Set(days.slice(1).map((day, index) => Math.sign(daysBetween(days[index] ?? day, day))));
    return new Set(days).size >= 5 && !(steps.has(1) && steps.has(-1));
  });
  return fits.length === 1 ? (fits[0] ?? null) : null;
}

/** Gives years to days that lack them, from the latest row's. A jump of over half a year is a New Year. */
export function withYears(days: string[], year: number): string[] {
  let offset = 0;
  const offsets = days.map((day, index) => {
    const step = daysBetween(days[index - 1] ?? day, day);
    if (Math.abs(step) > 183) offset -= Math.sign(step);
    return offset;
  });
  const latest = offsets.reduce((most, value) => Math.max(most, value), 0);
  return days.map((day, index) => `${year + (offsets[index] ?? 0) - latest}${day.slice(4)}`);
}
