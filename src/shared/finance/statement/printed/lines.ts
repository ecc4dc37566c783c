import { CURRENCY_CODES, parseAmount } from "../../../core/money.ts";
import type { DocumentText, TextLine } from "../../contracts/text.ts";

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

/** Edges as fractions of the page's width. */
export type Span = { left: number; right: number };
/** Characters of a line that stand apart, and where on the page, if that is known. */
type Piece = { text: string; start: number; end: number; span: Span | null };

export type Line = {
  text: string;
  page: number;
  /** Among the document's lines, from 0. */
  index: number;
  /** A blank line, or the room for one, stands above it. */
  apart: boolean;
  /** Null where the text has lost its margins. */
  left: number | null;
  pieces: Piece[];
};

/** The width of a typed character, on a page that holds 120. */
export const CHARACTER = 1 / 120;

const piecesOf = (text: string): Piece[] =>
  [...text.matchAll(/\S+(?: \S+)*/g)].map(({ 0: piece, index }) => ({
    text: piece,
    start: index,
    end: index + piece.length,
    span: null,
  }));

/** Within a piece every character is taken to be as wide as the next. */
export function spanOf({ pieces }: Line, { start, end }: { start: number; end: number }): Span | null {
  const at = (offset: number, piece: Piece | undefined): number | null =>
    piece?.span
      ? piece.span.left + ((piece.span.right - piece.span.left) * (offset - piece.start)) / (piece.end - piece.start)
      : null;
  const inside = pieces.filter((piece) => piece.end > start && piece.start < end);
  // A currency sign may stand at the far side of its column.
  const first = inside.find(({ text }) => /\w/.test(text));
  const [left, right] = [at(Math.max(start, first?.start ?? 0), first), at(end, inside.at(-1))];
  return left === null || right === null ? null : { left, right };
}

export const overlap = (a: Span | null, b: Span | null): boolean => !!a && !!b && a.left < b.right && b.left < a.right;

function fromCells(cells: NonNullable<TextLine["cells"]>): Pick<Line, "text" | "pieces"> {
  let text = "";
  const pieces: Piece[] = [];
  for (const { left, right, text: raw } of cells) {
    const piece = tidy(raw);
    if (piece === "" || text.length > 500) continue;
    text += text === "" ? piece : `  ${piece}`;
    pieces.push({ text: piece, start: text.length - piece.length, end: text.length, span: { left, right } });
  }
  return { text, pieces };
}

/** The lines that have any text, each with what is known of where its pieces stand. */
export function placeLines({ lines }: DocumentText, skipped: Set<number>): Line[] {
  const aligned = lines.some(({ text }) => /\S {3}/.test(text.trim()));
  const margins = lines.some(({ text }) => /^ +\S/.test(text));
  return lines.flatMap(({ text: raw, page, box, cells }, index): Line[] => {
    const indent = raw.search(/\S/);
    if (indent < 0 || skipped.has(index + 1)) return [];
    const before = lines[index - 1];
    const gap = box && before?.box && before.page === page ? box.y - before.box.y - before.box.height : 0;
    const line = { page, index, apart: before?.text.trim() === "" || gap > (box?.height ?? 0) * 1.2 };
    if (cells?.length) return [{ ...line, ...fromCells(cells), left: cells[0]?.left ?? null }];
    const text = tidy(raw.trim());
    const pieces = piecesOf(text);
    const last = pieces.at(-1);
    if (box && last) {
      const right = box.x + box.width;
      last.span = { left: Math.max(box.x, right - last.text.length * CHARACTER), right };
    } else if (aligned && !/[|\t]/.test(raw) && (margins || pieces.length > 2)) {
      for (const piece of pieces)
        piece.span = { left: (indent + piece.start) * CHARACTER, right: (indent + piece.end) * CHARACTER };
    }
    return [{ ...line, text, pieces, left: box?.x ?? (margins ? indent * CHARACTER : null) }];
  });
}
