import { DAY_MS, type DateOrder } from "./time.ts";

export type FoundDate = {
  start: number;
  end: number;
  /** The date under each order. The two are the same where the spelling, or a weekday beside it, leaves no choice. */
  readings: Record<DateOrder, string>;
  /** The order that this spelling proves, as 25/12/2020 proves day-first. */
  proves: DateOrder | null;
  /** A `compact` date is eight bare digits, which may as well be a reference number. */
  form: "named" | "iso" | "numeric" | "compact";
};

const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
const WEEKDAY = `(${WEEKDAYS.join("|")})(?:S|R|RS|NES|UR)?(?:DAY)?`;
/** The bar stands where the date was. */
const WEEKDAY_BESIDE = new RegExp(`(?<![A-Z])${WEEKDAY}[ ,.]*\\||\\|[ ,(]*${WEEKDAY}(?![A-Z])`);
/** English, then the German, French, Spanish, Malay, Italian, Portuguese and Dutch names that differ. */
const MONTH_NAMES = [
  "JANUARY JAN JANUAR JANVIER JANV ENERO ENE JANUARI GENNAIO JANEIRO",
  "FEBRUARY FEB FEBRUAR FÉVRIER FÉVR FEBRERO FEBRUARI FEBBRAIO FEVEREIRO FEVRIER",
  "MARCH MAR MÄRZ MARS MARZO MARÇO MAART MRZ MÄR",
  "APRIL APR AVRIL AVR ABRIL ABR APRILE",
  "MAY MAI MAYO MEI MAGGIO MAIO",
  "JUNE JUN JUNI JUIN JUNIO GIUGNO JUNHO",
  "JULY JUL JULI JUILLET JUIL JULIO JULAI LUGLIO JULHO",
  "AUGUST AUG AOÛT AGOSTO OGOS AUGUSTUS AOUT",
  "SEPTEMBER SEPT SEP SEPTEMBRE SEPTIEMBRE SETTEMBRE SETEMBRO",
  "OCTOBER OCT 0CT OKTOBER OKT OCTOBRE OCTUBRE OTTOBRE OUTUBRO",
  "NOVEMBER NOV N0V NOVEMBRE NOVIEMBRE NOVEMBRO",
  "DECEMBER DEC DEZEMBER DEZ DÉCEMBRE DÉC DICIEMBRE DIC DISEMBER DICEMBRE DEZEMBRO DECEMBRE",
];
const MONTHS = new Map(MONTH_NAMES.flatMap((names, index) => names.split(" ").map((name) => [name, index + 1])));

const MONTH = `(?<month>${[...MONTHS.keys()].join("|")})(?![A-Z])`;
const DAY = "(?<day>\\d\\d?)(?:ST|ND|RD|TH|ER)?";
const GAP = "[-/., ]{0,3}";
const TIME = "\\d\\d?:\\d\\d";
const LONG_YEAR = "(?:19|20)\\d\\d";
/** A time may be glued to the year; an hour or an amount that follows a day is not a year. */
const YEAR = `(?<year>${LONG_YEAR}(?=${TIME}|(?!\\d))|\\d\\d(?=\\d\\d:\\d\\d|(?!\\d|[:'’]\\d|[.,]\\d\\d(?![\\d:])|[-/]\\d)))`;
const START = "(?<!\\d|\\d[./])";

const SPELLINGS: [FoundDate["form"], RegExp][] = [
  ["iso", `${START}(?<year>${LONG_YEAR})(?<by>[-/.])(?<month>\\d\\d?)\\k<by>(?<day>\\d\\d?)(?=${TIME}|(?!\\d))`],
  ["iso", "(?<year>\\d{4}) ?[年년] ?(?<month>\\d\\d?) ?[月월] ?(?<day>\\d\\d?) ?[日일]"],
  ["named", `${START}(?<year>${LONG_YEAR})(?<by>[-/ ])${MONTH}\\k<by>${DAY}(?![\\d:]|,? ?\\d{4})`],
  ["named", `${MONTH}${GAP}${DAY}${GAP}(?=${LONG_YEAR})${YEAR}`],
  ["named", `${MONTH}${GAP}${DAY}(?:, ?| ?['’] ?|[-/])${YEAR}`],
  ["named", `(?<![\\d:]|\\d[./])${DAY}${GAP}(?:OF |DE )?${MONTH}${GAP}(?:DE |['’])?${YEAR}`],
  ["named", `${MONTH} {1,2}${DAY} ${TIME}:\\d\\d (?:[A-Z]{3} )?(?=${LONG_YEAR})${YEAR}`],
  ["named", `${MONTH} ${DAY} ${YEAR}`],
  ["numeric", `${START}(?<!\\d{3}-(?=\\d\\d?-))(?<a>\\d\\d?) ?(?<by>[-/.]) ?(?<b>\\d\\d?) ?\\k<by> ?${YEAR}`],
  ["numeric", `${START}(?<a>\\d\\d?)[-/., ] ?(?<b>\\d\\d)[-/.,] ?(?=20\\d\\d)${YEAR}`],
  ["numeric", `${START}(?<a>\\d\\d?)/(?<b>\\d\\d?) ?['’]${YEAR}`],
  ["compact", `(?<!\\d)(?<year>20\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)(?!\\d|[.,]\\d)`],
  ["compact", `(?<!\\d)(?<a>\\d\\d)(?<b>\\d\\d)(?<year>20\\d\\d)(?!\\d|[.,]\\d)`],
].map(([form, pattern]) => [form as FoundDate["form"], new RegExp(pattern ?? "", "gi")]);

const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const isLeap = (year: number): boolean => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
const padded = (part: number, digits: number): string => String(part).padStart(digits, "0");

/** `YYYY-MM-DD`, or null when there is no such day. Readers ask on every line, and a `Date` is slow to print. */
export function calendarDate(year: number, month: number, day: number): string | null {
  const last = month === 2 && isLeap(year) ? 29 : (DAYS_IN_MONTH[month - 1] ?? 0);
  const exists =
    Number.isInteger(year) && year >= 0 && year <= 9_999 && Number.isInteger(day) && day >= 1 && day <= last;
  return exists ? `${padded(year, 4)}-${padded(month, 2)}-${padded(day, 2)}` : null;
}

/** The days from `from` to `to`; negative when `to` is the earlier. */
export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

/** Two-digit years run from 1970 to 2069. */
export const fullYear = (year: number): number => year + (year < 70 ? 2000 : 1900);

function weekdayBeside(text: string, start: number, end: number): number {
  const around = `${text.slice(Math.max(0, start - 12), start)}|${text.slice(end, end + 13)}`.toUpperCase();
  const match = WEEKDAY_BESIDE.exec(around);
  return WEEKDAYS.indexOf(match?.[1] ?? match?.[2] ?? "");
}

function interpret(text: string, match: RegExpExecArray, form: FoundDate["form"]): FoundDate | null {
  const { year: printed = "", month = "", day, a, b } = match.groups ?? {};
  const year = printed.length === 4 ? Number(printed) : fullYear(Number(printed));
  const place = { start: match.index, end: match.index + match[0].length, form };
  if (a === undefined) {
    const date = calendarDate(year, MONTHS.get(month.toUpperCase()) ?? Number(month), Number(day));
    return date ? { ...place, readings: { MDY: date, DMY: date }, proves: null } : null;
  }
  const MDY = calendarDate(year, Number(a), Number(b));
  const DMY = calendarDate(year, Number(b), Number(a));
  let fits = [MDY, DMY].filter((date) => date !== null);
  if (fits.length === 2) {
    const weekday = weekdayBeside(text, place.start, place.end);
    const onWeekday = fits.filter((date) => new Date(date).getUTCDay() === weekday);
    if (onWeekday.length === 1) fits = onWeekday;
  }
  const [first, second] = fits;
  if (!first) return null;
  const proves = second ? null : first === MDY ? "MDY" : "DMY";
  return { ...place, readings: { MDY: first, DMY: second ?? first }, proves };
}

/** Every date in a line of text, from left to right. */
export function findDates(text: string): FoundDate[] {
  if (!/\d\d/.test(text)) return [];
  const found: FoundDate[] = [];
  let taken: Uint8Array | undefined;
  for (const [form, pattern] of SPELLINGS) {
    // Not matchAll, which copies the pattern for every line.
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const date = interpret(text, match, form);
      if (!date || taken?.subarray(date.start, date.end).includes(1)) continue;
      taken ??= new Uint8Array(text.length);
      taken.fill(1, date.start, date.end);
      found.push(date);
    }
  }
  return found.sort((left, right) => left.start - right.start);
}

/** The first date in a field, read in `order` where its own spelling leaves a choice. */
export function parseDate(text: string, order: DateOrder): string | null {
  return findDates(text)[0]?.readings[order] ?? null;
}

/** A date in a format that puts the year first, as written: applying its time zone could move a row to another month. */
export function isoDate(field = ""): string | null {
  const parts = /^((?:19|20)\d\d)-?(\d\d)-?(\d\d)/.exec(field);
  return parts && calendarDate(Number(parts[1]), Number(parts[2]), Number(parts[3]));
}

/** A timestamp's day as it was written; any other text as it is. */
export const withoutTime = (text: string): string => text.replace(/(?:(?<=\d)T|(?<=^\d{4}-\d\d-\d\d)[t ])\d.*/, "");
