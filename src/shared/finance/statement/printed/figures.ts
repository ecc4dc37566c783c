import { CURRENCY_CODES, parseAmount } from "../../../core/money.ts";

/** An amount in a column: its size, the mark and the currency printed with it, and the characters that it spans. */
export type Figure = { cents: number; mark: "-" | "+" | "CR" | "DR" | null; unit?: string; start: number; end: number };

const CURRENCY = "(?:(?:US|CA|AU|NZ|HK|SG|MX|[ACRS])?\\$|[€£₹]|RM)";
const NUMBER = "(?:\\d[\\d,.'’\\u202f]{0,16})?[.,]\\d\\d";
/** In "Deposit - 500.00" the dash is punctuation. Set apart from the words, or before a currency sign, it is a minus. */
const SIGN = `(?:[-+]|(?<=^|  )[-+] |[-+] (?=${CURRENCY}))`;
const FIGURE = `${SIGN}?\\(?(?:${CURRENCY} {0,8})?[-(]?${NUMBER}\\)?(?: ?[€£])?(?: ?[-+]| {0,8}(?:CR|DR|DB|OD)\\.?)?`;
const LAST = new RegExp(`(?<=^|[ :=])(${FIGURE}(?: (?:${CURRENCY_CODES.join("|")}))?)(?: {0,2}[*#†⧫♦]{1,2})?$`, "i");
const EMPTY_CELL = /(?<= {2})-{1,2}$/;
const ALL = new RegExp(`(?<=^|[ :=])${FIGURE}(?=$|[ ,;]|\\.(?!\\d))`, "gi");
const MAX_FIGURES = 4;
const FIGURE_LENGTH = 44;

/** One spelling for the gaps, rules and dashes of a line. Spaces keep their places, since columns are told by them. */
export function tidy(text: string): string {
  const line = text
    .slice(0, 500)
    .replace(/[−–—]/g, "-")
    .replace(/\u00a0/g, " ");
  const cells = line.replace(/^\||\|$/g, "").split(/[|\t]/);
  const spaced = cells.length > 2 ? cells.map((cell) => cell.trim() || "-").join("  ") : cells.join("  ");
  return spaced.replace(/\.{3,}|(?:\. ){3,}|_{2,}/g, (leader) => " ".repeat(leader.length)).trim();
}

function toFigure(text: string, start: number): Figure | null {
  const cents = parseAmount(/[\d.,][\d.,'’\u202f]*\d/.exec(text)?.[0] ?? "");
  if (cents === null) return null;
  const letters = /CR\b/i.test(text) ? "CR" : /(?:DR|DB|OD)\b/i.test(text) ? "DR" : null;
  const mark = letters ?? (/-|\(.*\)/.test(text) ? "-" : text.includes("+") ? "+" : null);
  const unit = /[A-Z]{0,2}\$|[€£₹]|RM|[A-Z]{3}/.exec(text)?.[0];
  return { cents, mark, unit, start, end: start + text.length };
}

/** The amounts that end a line, and the words before them. A dash in an empty column counts as zero. */
export function splitFigures(line: string): { words: string; figures: Figure[] } {
  const figures: Figure[] = [];
  let words = line;
  while (figures.length < MAX_FIGURES) {
    const from = Math.max(0, words.length - FIGURE_LENGTH);
    const tail = words.slice(from);
    const empty = EMPTY_CELL.exec(tail);
    const match = empty ?? LAST.exec(tail);
    if (!match) break;
    const start = from + match.index;
    const figure = empty ? { cents: 0, mark: null, start, end: start + 1 } : toFigure(match[1] ?? "", start);
    if (!figure) break;
    figures.unshift(figure);
    words = words.slice(0, start).trimEnd();
  }
  return figures.every(({ start, end }) => end - start === 1) ? { words, figures: [] } : { words, figures };
}

export function findFigures(line: string): Figure[] {
  return [...line.matchAll(ALL)].flatMap((match) => toFigure(match[0], match.index) ?? []);
}

/** The amounts with which `line` goes on at `from`, perhaps after a check's number. */
export function leadingFigures(line: string, from: number): Figure[] {
  const figures: Figure[] = [];
  for (const figure of findFigures(line).filter(({ start }) => start >= from)) {
    const last = figures.at(-1);
    if (!(last ? /^ *$/ : /^(?:\d{3,8}[ *^]+)?$/).test(line.slice(last?.end ?? from, figure.start))) break;
    figures.push(figure);
  }
  return figures;
}

/** A balance from the holder's side: what is owed on a card is negative. */
export function asBalance({ cents, mark }: Figure, card: boolean): number {
  const negative = mark === "DR" || (mark !== "CR" && (mark === "-") !== card);
  return negative ? 0 - cents : cents;
}
