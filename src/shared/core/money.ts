// How an amount is written. The pages' script is bundled with this file, so it imports nothing.

/** Ten billion dollars: above any real expense, and far enough under 2^53 that sums stay exact. */
export const MAX_CENTS = 1_000_000_000_000;

/** An amount in running text. `start` and `end` span its digits. */
export type FoundAmount = {
  cents: number;
  start: number;
  end: number;
  /** The currency sign or code printed against it, in upper case. */
  sign: string | null;
  /** Printed with no cents, and known as money only by its sign. */
  whole: boolean;
};

export const CURRENCY_CODES: readonly string[] = (
  "USD EUR GBP CAD AUD NZD SGD HKD MYR CHF JPY CNY INR MXN BRL SEK NOK DKK PLN CZK HUF ZAR THB IDR PHP KRW AED ILS " +
  "KES NGN TWD VND"
).split(" ");

const CODES = CURRENCY_CODES.join("|");
const SIGN = `(?:(?<![A-Z])(?:US|CA|AU|NZ|HK|MX|SG|[CASR]))?\\$|[€£¥￥₹₩₱฿₪]|(?<![A-Z])(?:${CODES}|RM|R[SP]\\.?)`;
const BEFORE = new RegExp(`(\\()?([-−–])?(?:(${SIGN}) {0,2})?(\\()?([-−–])?$`, "i");
const AFTER = new RegExp(
  `^(?: ?([€£₹₩](?! ?\\d)|[원円元]|(?:EUROS?|ZŁ|KČ)(?![A-Z])|\\$(?! ?[\\d.])|(?:${CODES}|RM)(?![A-Z]| ?\\d)))?(\\)|[-−](?![-\\d])| ?CR(?![A-Z]))?`,
  "i",
);
const DIGITS = /(?:(?<![.,\d])\.)?\d+(?:[.,'’\u00a0\u202f]\d+)*/g;
const GROUPED = /^(?:\d*|[1-9]\d{0,2}(?:[.,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})$/;

function toCents(units: string, fraction: string): number | null {
  if (units.length > 20 || !GROUPED.test(units)) return null;
  const cents = Number(units.replace(/\D/g, "")) * 100 + Number(fraction.padEnd(2, "0"));
  return cents <= MAX_CENTS ? cents : null;
}

/** The marks around a number: its currency sign, whether it is negative, and how many characters they take. */
function marks(text: string, start: number, end: number): { sign: string | null; negative: boolean; length: number } {
  const lead = text.slice(Math.max(0, start - 9), start);
  const before = BEFORE.exec(lead);
  const after = AFTER.exec(text.slice(end, end + 10));
  const closer = after?.[2];
  const opened = Boolean(before?.[1] ?? before?.[4]);
  // A dash that ends a row of dashes, or joins a range, is not a minus.
  const joined = /[-\d]/.test(lead[(before?.index ?? 0) - 1] ?? "");
  const minus = before?.[2] ? !joined && !before[5] : Boolean(before?.[5]);
  return {
    sign: (before?.[3] ?? after?.[1])?.toUpperCase() ?? null,
    negative: minus || (closer === ")" ? opened : closer !== undefined),
    length: (before?.[0].length ?? 0) + (after?.[0].length ?? 0),
  };
}

/** Every amount in a line of text: a number with two decimals, or a whole one that has a currency sign. */
export function findAmounts(text: string): FoundAmount[] {
  const found: FoundAmount[] = [];
  for (const match of text.matchAll(DIGITS)) {
    // The dot of "Rs.120.00" or "Total.12.50" belongs to the word.
    const stray = match[0].startsWith(".") && match[0].length !== 3 ? 1 : 0;
    const digits = match[0].slice(stray);
    const start = match.index + stray;
    const end = start + digits.length;
    if (/^ ?%|^[/:]\d/.test(text.slice(end, end + 2))) continue;
    const whole = !/[.,]\d\d$/.test(digits.slice(-3));
    const { sign, negative } = marks(text, start, end);
    // "$1.999" is a price to a tenth of a cent, not thousands.
    if (whole && (sign === null || (digits.includes(".") && /^(?:US)?\$$|£|RM/.test(sign)))) continue;
    const cents = whole ? toCents(digits, "") : toCents(digits.slice(0, -3), digits.slice(-2));
    if (cents !== null) found.push({ cents: negative ? 0 - cents : cents, start, end, sign, whole });
  }
  return found;
}

export type DecimalMark = "." | ",";

/**
 * What is known of a field's marks, which settles what "1.250" is.
 * - A decimal mark: the file has shown it, or a program wrote the field.
 * - `printed`: a receipt's. Money has no third decimal, so three digits after any mark are thousands.
 * - `typed`: a person's or a model's. "1,250" is thousands, but "12.505" is as likely a slip, and is refused.
 */
export type Notation = DecimalMark | "printed" | "typed";

const NUMBER = /(?:(?<![A-Z])[.,])?\d+(?:[.,'’\s]\d+)*/i;
/** What may follow the cents: zeros, or the noise of binary floating point, as in 0.30000000000000004. */
const NO_FRACTION_OF_A_CENT = /^(?:0*$|0{6}|9{6})/;

/** The decimal mark that this spelling proves; 1,234 and 12 prove none. */
export function provenDecimal(field: string): DecimalMark | null {
  const digits = NUMBER.exec(field)?.[0] ?? "";
  const at = Math.max(digits.lastIndexOf("."), digits.lastIndexOf(","));
  if (at < 0) return null;
  const [last, other] = digits[at] === "." ? ([".", ","] as const) : ([",", "."] as const);
  if (digits.length - at !== 4 || digits.includes(other) || !/^[1-9]\d{0,2}[.,]/.test(digits)) return last;
  return digits.indexOf(last) < at ? other : null;
}

/** The units and the fraction. */
function splitDigits(digits: string, notation: Notation): string[] {
  if (notation === "printed") return /^(.*)[.,](\d\d?)$/.exec(digits)?.slice(1) ?? [digits];
  return digits.split(notation === "typed" ? (provenDecimal(digits) ?? ".") : notation);
}

/**
 * The cents of a field that holds one amount and nothing else, or null. Brackets, a minus on either side and CR all
 * make it negative, as on a bill. A fraction of a cent is no amount, unless it is to be rounded.
 */
export function parseAmount(
  field: string | number,
  notation: Notation = "printed",
  { round = false } = {},
): number | null {
  // By its digits, since 19.99 * 100 is not 1999. A double keeps fifteen of the number as it was written.
  if (typeof field === "number")
    return parseAmount(Math.abs(field) < 1e-6 ? "0" : field.toPrecision(15), ".", { round });
  const text = field
    .trim()
    .replace(/^\+ ?/, "")
    .replace(/^([-−–]) /, "$1");
  const match = text.length > 40 ? null : NUMBER.exec(text);
  if (!match) return null;
  const { negative, length } = marks(text, match.index, match.index + match[0].length);
  const [units = "", fraction = "", extra] = splitDigits(match[0], notation);
  if (length + match[0].length !== text.length || extra !== undefined || /\D/.test(fraction)) return null;
  const beyond = fraction.slice(2);
  if ((notation === "typed" && beyond.length === 1) || !(round || NO_FRACTION_OF_A_CENT.test(beyond))) return null;
  const cents = toCents(units, fraction.slice(0, 2));
  if (cents === null) return null;
  const size = cents + Number(/^[5-9]/.test(beyond));
  return negative ? 0 - size : size;
}

export function formatCents(cents: number): string {
  const size = Math.abs(cents);
  return `${cents < 0 ? "-" : ""}${Math.trunc(size / 100)}.${String(size % 100).padStart(2, "0")}`;
}

/** What a statement's rows take out and bring in, both as positive amounts. */
export function moneyOutAndIn(rows: readonly { amount_cents: number }[]): {
  money_out_cents: number;
  money_in_cents: number;
} {
  const sum = (sign: number): number => rows.reduce((total, row) => total + Math.max(0, sign * row.amount_cents), 0);
  return { money_out_cents: sum(-1), money_in_cents: sum(1) };
}

export const addUp = (amounts: readonly number[]): number => amounts.reduce((total, cents) => total + cents, 0);
export const sum = (entries: readonly { cents: number }[]): number =>
  entries.reduce((all, { cents }) => all + cents, 0);
