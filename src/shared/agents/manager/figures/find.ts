import { CURRENCY_CODES } from "../../../finance/money.ts";
import { COUNTED, inDigits } from "./spelled.ts";

/** A `number` has no unit, and may be money or a count. */
export type Kind = "money" | "percent" | "count" | "number";

export interface Figure {
  written: string;
  kind: Kind;
  /** Cents, for money. It has its sign. */
  hundredths: number;
  /** In hundredths, what it may have been rounded to; 0 when it is given as exact. */
  rounded_to: number;
  /** A code, or "$". */
  currency: string | null;
  /** Its sentence, on either side of it. */
  before: string;
  after: string;
}

const REACH = 160;
const CODE = `${CURRENCY_CODES.join("|")}|usd|eur|gbp`;
const CURRENCIES: Record<string, string> = {
  "€": "EUR",
  euro: "EUR",
  "£": "GBP",
  pound: "GBP",
  dollar: "$",
  buck: "$",
};
const SCALES: Record<string, number> = {
  k: 1e3,
  grand: 1e3,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  bn: 1e9,
  billion: 1e9,
};

const DIGITS = /(?<![\d.,])[1-9]\d{0,2}(?: \d{3}){1,4}(?:[.,]\d\d)?(?!\d)|(?:(?<![\p{L}\d.])\.)?\d+(?:[.,'’]\d+)*/gu;
const SIGN = new RegExp(
  `(?:(?<![\\p{L}\\d])([-−–]))?(?:(?:[A-Z]{0,2}(\\p{Sc})|(?<![\\w-])(${CODE})) ?([-−–])?)?$`,
  "u",
);
const SCALE = /^(?: ?(k|bn|thousand|million|billion|grand)|(m))\b/i;
const UNIT = new RegExp(
  `^ ?(?:(\\p{Sc})(?! ?\\d)|(${CODE})\\b(?! ?\\d)|(?:US )?([Dd]ollar|[Ee]uro|[Pp]ound|buck)s?\\b)`,
  "u",
);
const COUNT = new RegExp(`^ ${COUNTED}`, "i");
const HEDGE = /(?:\b(?:about|around|roughly|approximately|approx\.|nearly|almost|some) |[~≈] ?)$/i;

const MONTH =
  "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b\\.?";
const DAY = "(?:[12]\\d|3[01]|0?[1-9])(?:st|nd|rd|th)?";
const YEAR = "(?:19|20)\\d\\d";
const NAMED =
  "version|revision|id|no\\.|form|line|page|section|step|rule|schedule|part|account|acct|gl|check|cheque|invoice|ending(?: in)?";

/** Digits that name something, and measure nothing. None of these hides a figure that has a currency or a unit. */
const NAMES = [
  /https?:\/\/\S+|\b501\(c\)(?:\(\d\))?|#\d+/g,
  /^[ \t>#]{0,8}\(?\d{1,2}[.)](?= +\S)|(?<= )\(\d\)(?= \p{L})/gmu,
  /\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\b\d\d? ?[ap]\.?m\b|\bv\d+(?:\.\d+){0,3}/gi,
  new RegExp(
    `\\b(?:${YEAR}[-/]\\d\\d?(?:[-/]\\d\\d?)?|\\d\\d?[-/.]\\d\\d?[-/.](?:${YEAR}|\\d\\d)|\\d\\d?/${YEAR})(?!\\d)`,
    "g",
  ),
  /\b(?:on|since|dated|until) \d\d?\/\d\d?\b/gi,
  new RegExp(
    `\\b${DAY}(?: ?[-–] ?${DAY})? (?:of )?${MONTH}|\\b${MONTH} ${DAY}(?: ?[-–] ?${DAY})?\\b(?![.,]\\d| ${COUNTED})(?:,? ${YEAR}\\b)?`,
    "g",
  ),
  new RegExp(
    `(?:\\b${MONTH},?|\\b(?:[Ii]n|[Ss]ince|[Dd]uring|until|before|after|year|FY|Q[1-4])) ${YEAR}(?:[-–/]\\d{2,4})?\\b(?![.,]\\d)`,
    "g",
  ),
  new RegExp(
    `(?<![a-z])(?:(?:${NAMED}) |(?:version|id)"?: ?)\\d+\\b(?![.,]\\d)|\\b(?:version|section) \\d+(?:\\.\\d+){1,3}`,
    "gi",
  ),
];

function namedIn(text: string): Uint8Array {
  const named = new Uint8Array(text.length);
  const hide = ({ index, 0: found }: RegExpExecArray): unknown => named.fill(1, index, index + found.length);
  for (const pattern of NAMES) for (const match of text.matchAll(pattern)) hide(match);
  // An id, an ordinal or a quarter: letters and digits in one word.
  for (const word of text.matchAll(/\w+(?:-\w+)*/g))
    if (/[a-z_]\d|\d[a-z_]|^[A-Z]{2,}-\d/.test(word[0]) || /[A-Z]\d|\d[A-Z]/.test(word[0])) hide(word);
  return named;
}

/** The last separator is the decimal point, unless three digits follow a comma, or it is one of several alike. */
function decimalOf(digits: string): [units: string, fraction: string] {
  const at = Math.max(digits.lastIndexOf("."), digits.lastIndexOf(","));
  const mark = digits[at] ?? "";
  const groups = at < 0 || digits.indexOf(mark) < at || (mark === "," && digits.length - at === 4);
  return groups
    ? [digits.replace(/\D/g, ""), ""]
    : [digits.slice(0, at).replace(/\D/g, ""), digits.slice(at + 1).replace(/\D/g, "")];
}

/** The amounts, counts and percentages of a text, in their order. */
export function figuresIn(given: string): Figure[] {
  const text = inDigits(given.normalize("NFKC").replace(/[*`\\\p{Cf}]|(?<!\w)_{1,3}|_{1,3}(?!\w)/gu, ""));
  const named = namedIn(text);
  return [...text.matchAll(DIGITS)].flatMap(({ 0: digits, index }): Figure[] => {
    const lead = text.slice(Math.max(index - REACH, 0), index);
    const rest = text.slice(index + digits.length, index + digits.length + REACH);
    const [prefix = "", minus, symbol, code, innerMinus] = SIGN.exec(lead.slice(-12)) ?? [];
    const [scaled = "", word, letter] = (/\w$/.test(lead) && !code ? null : SCALE.exec(rest)) ?? [];
    const tail = rest.slice(scaled.length);
    const [unit = "", ...after] = UNIT.exec(tail) ?? [];
    const sign = code ?? after[1] ?? symbol ?? after[0] ?? after[2]?.toLowerCase();
    const cents = /^ ?(?:cents?\b|¢)/i.exec(tail)?.[0] ?? (/cents"?(?: is|:| =)? ?-?$/.test(lead) ? "" : undefined);
    const percent = /^ ?(?:%|per ?cent\b)/i.exec(tail)?.[0];
    const inCents = cents !== undefined && !symbol;
    if (named[index] && !sign && !inCents && !percent && !scaled) return [];

    const [units, fraction] = decimalOf(digits);
    const scale = inCents ? 1 : 100 * (SCALES[(word ?? letter ?? "").toLowerCase()] ?? 1);
    const size = Number((Number(`${units || 0}.${fraction || 0}`) * scale).toPrecision(15));
    const before = lead.slice(0, lead.length - prefix.length);
    const places = fraction ? -fraction.length : units.length - units.replace(/0{1,12}$/, "").length;
    const plain = fraction === "" && COUNT.test(tail) ? "count" : "number";
    const suffix = scaled + (percent ?? cents ?? unit);
    return [
      {
        written: prefix + digits + suffix,
        kind: percent ? "percent" : sign || inCents ? "money" : plain,
        hundredths: minus || innerMinus ? -size : size,
        rounded_to: scaled || HEDGE.test(before) ? 10 ** places * scale : 0,
        currency: sign && !inCents ? (CURRENCIES[sign] ?? sign.toUpperCase()) : null,
        before: before.split(/[.!?] |\n/).at(-1) ?? "",
        after: rest.slice(suffix.length).split(/[.!?] |\n/)[0] ?? "",
      },
    ];
  });
}
