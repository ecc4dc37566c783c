// Swedish and East Asian banks write 4 March 2026 as 26-03-04, which would otherwise pass for 26 March 2004.
import { daysBetween, type FoundDate, findDates } from "../../core/dates.ts";
import { type DecimalMark, parseAmount, provenDecimal } from "../../core/money.ts";
import { DAY_MS, type DateOrder, utcDay } from "../../core/time.ts";
import { acceptDoubt, type Doubt, quoted } from "./outcome.ts";

/** `mark` is a DR or CR beside the number, which says the direction whatever the file's sign is. */
export type CellAmount = { cents: number; mark: "out" | "in" | null };

const MARKED = /^(DR|CR|DB)\.? ?(?=[^a-z])|(?<=[^a-z]) ?(DR|CR|DB|D|C|S|H|AF|BIJ)\.?$/i;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

/** An ISO 4217 code as the books spell it; null for any other text. Russian banks keep the rouble's old code. */
export const currencyCode = (text: string): string | null =>
  text === "RUR" ? "RUB" : CURRENCIES.has(text) ? text : null;

/** The number that a spreadsheet has saved as 1.2E+04; null for any other text. */
export const scientific = (cell: string): number | null =>
  /^-?\d(?:[.,]\d{1,20})?e[-+]0?\d$/i.test(cell) ? Number(cell.replace(",", ".")) : null;

/** A cell that holds one amount, perhaps with a bank's marks and currencies around it, or null. */
export function readAmount(cell: string, decimal: DecimalMark): CellAmount | null {
  if (cell.length > 40) return null;
  const number = scientific(cell);
  if (number !== null) return readAmount(number.toFixed(8), ".");
  const marked = MARKED.exec(cell);
  const bare = (marked ? cell.replace(MARKED, "") : cell)
    .replace(/(?<![a-z])(?:kr|zł|kč|ft|lei|s?fr|руб)(?![a-z])\.?|[+₽₺]/gi, "")
    .replace(/\b[A-Z]{3}\b/, (code) => (currencyCode(code) && /[.,]\d\d/.test(cell) ? "" : code))
    .replace(/(?<=[-−–(]|[$€£])\s+|\s+(?=[-−)])/g, "")
    .trim();
  const cents = parseAmount(bare, decimal);
  if (cents === null) return null;
  const word = marked?.[1] ?? marked?.[2];
  return { cents, mark: word ? (/^[CHB]/i.test(word) ? "in" : "out") : null };
}

/** An amount in a format that has no thousands separator, so that a lone mark is the decimal one. */
export function fixedAmount(field = ""): number | null {
  const digits = field.replace(/(?<=\d)[.,]$/, "").replace(/^([-+]?)0+(?=\d)/, "$1");
  return readAmount(digits, provenDecimal(digits) ?? (digits.includes(",") ? "," : "."))?.cents ?? null;
}

export const looseAmount = (cell: string): number | null => readAmount(cell, provenDecimal(cell) ?? ".")?.cents ?? null;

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
