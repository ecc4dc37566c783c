import { MAX_CENTS } from "./cents.ts";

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

/**
 * A field that holds one amount and nothing else, or null. Three digits after a lone separator are thousands.
 * Brackets, a minus on either side and CR all make it negative, as on a bill.
 */
export function parseAmount(field: string): number | null {
  const text = field
    .trim()
    .replace(/^\+ ?/, "")
    .replace(/^([-−–]) /, "$1");
  if (text.length > 40) return null;
  const match = /(?:(?<![A-Z])[.,])?\d+(?:[.,'’\s]\d+)*/i.exec(text);
  if (!match) return null;
  const { negative, length } = marks(text, match.index, match.index + match[0].length);
  if (length + match[0].length !== text.length) return null;
  const parts = /^(.*)[.,](\d\d?)$/.exec(match[0]);
  const cents = parts ? toCents(parts[1] ?? "", parts[2] ?? "") : toCents(match[0], "");
  return cents !== null && negative ? 0 - cents : cents;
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
