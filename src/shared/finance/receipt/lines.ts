import { CURRENCY_CODES, type FoundAmount, findAmounts, parseAmount } from "../../core/money.ts";
import type { ReceiptInput } from "../contracts/receipt.ts";
import { recently } from "../memo.ts";
import { inEnglish } from "./total/glossary.ts";

/** An amount with the words printed between it and the amount before. */
type LabelledAmount = FoundAmount & { label: string };
export type Line = {
  /** As printed, for quoting. */
  printed: string;
  /** With split and misread numbers mended. */
  text: string;
  amounts: LabelledAmount[];
  /** What follows the last amount: the whole line where there is none. */
  tail: string;
};

/** Longer than any real label; it keeps the work for one amount constant. */
const LABEL_LENGTH = 80;
const QUOTE_LENGTH = 200;
const MEASURE = /^ ?(?:oz|lbs?|kg|ml|gal|ltr|lit(?:re|er)s?|[ap]m|hrs?|hours?|miles|km|kwh)(?![a-z])/i;
const CURRENCY_WORD = new RegExp(`(?<![A-Z])(?:RM|${CURRENCY_CODES.join("|")})(?![A-Z])`, "gi");
const LOOKALIKES: Record<string, string> = { O: "0", o: "0", S: "5", l: "1", I: "1", B: "8" };

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
const TILL_DATE = new RegExp(
  `(?<=(?<![a-z])${MONTH}[. ]?\\d\\d)(?: ?[:;"\`°*] ?|(?<!20))(?=\\d\\d +\\d\\d?:\\d\\d)`,
  "i",
);
/** The word with one letter misread. */
const NEARLY_TOTAL = /(?<=^|[^a-z]|sub)(?:[^t\W]otal|t[^o\W]tal|to[^t\Wn]al|tot[^a\W]l|tota[^l\W])(?![a-z])/i;

/** Thin marks are the first to fade: a dollar's bar, a decimal point, the apostrophe of a year, a time's colons. */
const mendPicture = (printed: string): string =>
  printed
    .replace(/(?<=^|[ :+])S(?=\d{1,5}[., ]\d\d(?![\w.,/-]))/g, "$")
    .replace(/(?<=(?:\S {2}|\$)\d{1,4})[ :-](?=\d\d(?: {1,2}[A-Z]{1,2})?$)/, (mark, at: number, text: string) =>
      mark === " " || /\$\d+$/.test(text.slice(Math.max(0, at - 5), at)) ? "." : mark,
    )
    .replace(/(?<![a-z])Ju[1I](?=[. ]?\d\d)/i, "Jul")
    .replace(NEARLY_TOTAL, "total")
    .replace(/(?<![a-z])s\wb(?=[ -]?total)/i, "sub")
    .replace(/(?<=(?:^|[ $:])\d{1,6}\.)[\dCQ]{2}(?![\w.])/gi, (cents) => cents.replace(/\D/g, "0"))
    .replace(/(?<![\d:/])(\d\d)(?:[:;]?(\d\d)\/|\/(\d\d)[:;]?)(?=20\d\d(?!\d))/, "$1/$2$3/")
    .replace(TILL_DATE, "'")
    .replace(/(?<=20\d\d-\d\d-\d\d)(?=[0-2]\d ?[0-5]\d)/, " ");

function mend(printed: string, ocr: boolean): string {
  const digits = (text: string): string => text.replace(/[OoSlIB]/g, (letter) => LOOKALIKES[letter] ?? letter);
  const text = (ocr ? mendPicture(printed) : printed)
    .replace(/[^\S\u00a0\u202f]+/g, " ")
    .replace(/：/g, ":")
    .replace(/(?<=(?:^|[^\d.,]|\d,)\d{1,6})(?:\. | \. |, )(?=\d\d(?: ?[A-Z*-]{1,2})?$)/, ".")
    .replace(/(?<=(?:[$:]|RM|total|cash|change) ?\d{1,6}) \.(?=\d\d$)/i, ".")
    // Only the decimal comma's countries group thousands with a space; elsewhere "1 234.56" is a quantity and a price.
    .replace(/(?<=[\p{L}:€] \d{1,3}) (?=\d{3},\d\d(?!\d))/u, "\u00a0")
    .replace(/(?<=^|[ $:]|RM)[\dOo]{1,6}[.,][\dOo]{2}(?![\w.])/g, (word) => (/\d/.test(word) ? digits(word) : word));
  // A spreadsheet or a person drops the last zero; on an image the digit may have been lost.
  if (!ocr) return text.replace(/(?<=(?:\$|^(?:sub ?|grand )?(?:total|amount|tax|tip):? )\d{1,6}\.\d)$/i, "0");
  return text
    .replace(/(?<=^|[ $:]|RM)[\dOoSlIB]{1,6}[.,] ?[\dOoSlIB]{2}(?![\w./-])/g, (word) =>
      /\d/.test(word) && /^[^ ]+$|^\D/.test(word) ? digits(word).replace(" ", "") : word,
    )
    .replace(/(?<=[\d/-])[Oo](?=[\d/-])|(?<![A-Za-z])O(?=\d[/-])/g, "0");
}

/** "Total 45" or "Cake 5,300" is an amount on a document that prints no cents anywhere, or where a person typed it. */
function bareAmount(text: string): FoundAmount[] {
  const match = /(?<=\p{L}[: ]{1,3})-?\d[\d,.]{0,12}$/u.exec(text);
  const label = inEnglish(text.slice(0, match?.index ?? 0).slice(-LABEL_LENGTH));
  const isMoney = /(?:total|amount|due|paid|tax|tip|cash|change)[: ]{0,3}$/i.test(label) || /\d,\d{3}$/.test(text);
  const cents = match && isMoney ? parseAmount(match[0]) : null;
  return match && cents !== null ? [{ cents, start: match.index, end: text.length, sign: null, whole: true }] : [];
}

export const withoutCurrency = (label: string): string => label.replace(CURRENCY_WORD, " ");

function parseLines(document: string, source: ReceiptInput["source"]): Line[] {
  const rows = document
    .split(/[\r\n]+/)
    .map((row) => row.trim())
    .filter((row) => /[\p{L}\d]/u.test(row))
    .map((printed) => {
      const text = /\d/.test(printed) ? mend(printed, source === "ocr") : printed;
      const found = findAmounts(text).filter(({ end, sign }) => sign || !MEASURE.test(text.slice(end, end + 8)));
      return { printed, text, found };
    });
  const printsCents = rows.some(({ found }) => found.some(({ whole }) => !whole));
  const totalled = rows.some(({ text, found }) => found.length > 0 && /(?<!sub ?)total|due|balance/i.test(text));
  const typed = totalled ? /^\W{0,2}tip:? \d{1,3}$/i : /^(?:tip|total):? \d{1,6}$/i;
  return rows.map(({ printed, text, found }, row) => {
    // Above an amount that stands alone, the number is a count of items.
    const isTyped = source !== "ocr" && typed.test(text) && !/^\W{0,2}[\d.,]+$/.test(rows[row + 1]?.text ?? "");
    // Among prices with cents, "$5" inside a line is part of a name or an offer.
    const kept = printsCents
      ? found.filter(({ whole, end }) => !whole || (found.length === 1 && text.length - end < 5 && source !== "ocr"))
      : found;
    let from = 0;
    const amounts = ((printsCents && !isTyped) || kept.length > 0 ? kept : bareAmount(text)).map((amount) => {
      const label = withoutCurrency(text.slice(Math.max(from, amount.start - LABEL_LENGTH), amount.start));
      from = amount.end;
      return { ...amount, label };
    });
    return { printed: printed.slice(0, QUOTE_LENGTH), text, amounts, tail: text.slice(from, from + LABEL_LENGTH) };
  });
}

const recentLines = recently(parseLines);

export const toLines = ({ text, source }: ReceiptInput): Line[] => recentLines(text, source);
