import type { Columns } from "./columns.ts";
import { type Day, findDays, isDay, leadingDay } from "./days.ts";
import {
  CHARACTER,
  type Figure,
  findFigures,
  type Line,
  leadingFigures,
  overlap,
  type Span,
  spanOf,
  splitFigures,
} from "./lines.ts";
import type { Direction } from "./wording.ts";

export type Opening = { days: Day[]; rest: string; check_number: string | null };

/** What may stand before a row's date: a weekday, a mark, a card's last digits or a check's number. */
const PREFIX = /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}[.,]? +|[*•'"‘.:;-]{1,2} *|(\d{3,8})[ *^]+)/i;

/** The one or two dates that start a row, and what follows them. */
export function readOpening(line: string): Opening {
  const prefix = leadingDay(line) ? null : PREFIX.exec(line);
  let rest = line.slice(prefix?.[0].length ?? 0);
  const days: Day[] = [];
  for (let day = leadingDay(rest); day && days.length < 2; day = leadingDay(rest)) {
    // "7-11" is a shop: a second date is spelled like the first.
    const shape = (each: Day): string => each.text.replace(/\d+/g, "9").replace(/[a-z]+/gi, "a");
    if (days[0] && (!isDay(day) || shape(day) !== shape(days[0]))) break;
    days.push(day);
    rest = rest.slice(day.text.length).replace(/^[*,:]?\s*/, "");
  }
  // A period is no row's date.
  const until = /^(?:to|through|thru) +(.*)/i.exec(rest)?.[1];
  if (days.length === 1 && until && leadingDay(until)) days.pop();
  return { days, rest: days.length > 0 ? rest : line, check_number: prefix?.[1] ?? null };
}

/** A row that prints its date between its description and its amount. */
export function readLateDate(words: string): Opening | null {
  const day = findDays(words).at(-1);
  if (!day || !isDay(day) || !words.endsWith(day.text)) return null;
  const rest = words.slice(0, day.start).trim();
  return /\b(?:on|of|by|due)$/i.test(rest) ? null : { days: [day], rest, check_number: null };
}

/** A description without the reference number that has a column of its own, on either side of it. */
export function cleanDescription(text: string): string {
  const cells = text.split(/ {2,}/).filter((cell) => !/^[-$]*$/.test(cell));
  const worded = cells.filter((cell) => !/^(?=(?:[A-Z]*\d){6})[A-Z\d]{8,}$/.test(cell));
  return (worded.some((cell) => /[a-z]{2}/i.test(cell) && !/^(?:check|cheque)$/i.test(cell)) ? worded : cells)
    .join(" ")
    .replace(/^[-<*^] | [-:]$/g, "")
    .trim();
}

/** A date or an amount with a letter for a digit, or a piece missing, as OCR and typing leave them. */
export const startsLikeDate = (line: string): boolean =>
  /^(?=\S{0,4}\d)[\dOoIlSB?]{1,2}[/][\dOoIlSB?]{1,3}\b/.test(line);
export const endsLikeAmount = (line: string): boolean =>
  /(?:^| )[-($]*[\dOIlSB?#][\w?#,.]*\)?-?$/.test(line.slice(-20)) && /[\d?#]\S*$/.test(line.slice(-8));

type PlacedFigure = Figure & { span: Span | null };
export type Parts = Opening & { figures: PlacedFigure[] };
export type Cells = { amount: PlacedFigure; side: Direction | null; balance: Figure | null };

/** The line without what a box beside the table prints on it. */
export function withinTable(line: Line, edge: number): Line {
  const isBeside = ({ text, span }: Line["pieces"][number]): boolean =>
    span !== null && span.left > edge && /[a-z]{3}/i.test(splitFigures(text).words);
  const cut = line.pieces.findIndex(isBeside);
  if (cut < 0) return line;
  return { ...line, pieces: line.pieces.slice(0, cut), text: line.text.slice(0, line.pieces[cut - 1]?.end ?? 0) };
}

/** A line's dates, words and amounts, in whichever order its table prints them. */
export function splitRow(line: Line, columns: Columns | null, running: boolean): Parts {
  const placed = (figures: Figure[]): PlacedFigure[] => figures.map((each) => ({ ...each, span: spanOf(line, each) }));
  const day = columns?.dateAfterAmount ? findDays(line.text).findLast(isDay) : undefined;
  if (day && findFigures(line.text.slice(0, day.start)).length > 0) {
    const end = day.start + day.text.length;
    const { words, figures } = splitFigures(blank(line.text, day.start, end));
    const before = figures.length > 0 ? { words, figures } : splitFigures(line.text.slice(0, day.start).trimEnd());
    const number = /^\d{3,8}\b/.exec(before.words)?.[0] ?? null;
    return { days: [day], rest: before.words, check_number: number, figures: placed(before.figures) };
  }
  const { words, figures } = splitFigures(line.text);
  const opening = readOpening(words);
  const dated = opening.days.length > 0;
  const from = words.length - opening.rest.length;
  const early = columns?.amountFirst || (dated && (figures.length === 0 || !columns));
  const leading = early ? leadingFigures(words, from) : [];
  const last = leading.at(-1);
  if (!last) return { ...opening, figures: placed(figures) };
  const balance = columns?.balance || running ? figures.slice(-1) : [];
  const rest = line.text.slice(last.end, balance[0]?.start).trim();
  const number = opening.check_number ?? /\d+/.exec(words.slice(from, leading[0]?.start))?.[0] ?? null;
  return { days: opening.days, rest, check_number: number, figures: placed([...leading, ...balance]) };
}

/** Whether the figure stands under a heading of money, and not among the words of a description. */
export const isUnderMoney = ({ span }: PlacedFigure, { money }: Columns): boolean =>
  span !== null &&
  money.some(({ left, right }) => overlap(span, { left: left - 3 * CHARACTER, right: right + 8 * CHARACTER }));

/** Which of a row's figures is its amount. Null when it has one in both the debit and the credit column. */
export function readCells(figures: PlacedFigure[], columns: Columns | null, running: boolean): Cells | null {
  const balanced = (columns?.balance || running) && figures.length > 1;
  const last = balanced ? figures.at(-1) : undefined;
  const amounts = balanced ? figures.slice(0, -1) : figures;
  const balance = last && last.end - last.start > 1 ? last : null;
  const [left, right] = amounts.slice(-2);
  if (columns?.sides.length && left && right) {
    if (left.cents !== 0 && right.cents !== 0) return null;
    return { amount: left.cents ? left : right, side: columns.sides[left.cents ? 0 : 1]?.direction ?? null, balance };
  }
  const amount = amounts.findLast(({ cents }) => cents !== 0) ?? amounts.at(-1);
  return amount ? { amount, side: null, balance } : null;
}

export type GridCell = { day: Day; figure: Figure; number: string | null };
type Token = { start: number } & Partial<GridCell>;

/** Stars and single letters mark a gap in the sequence, or a check that was paid electronically. */
const MARKS = /\b(?:check|no)\b|(?<![a-z])[a-z](?![a-z])|[*^#:$.]/gi;
/** A longer number is the bank's reference. */
const MAX_CHECK_DIGITS = 7;

const blank = (text: string, start: number, end: number): string => text.slice(0, start).padEnd(end) + text.slice(end);

/**
 * A line of a table that runs in several columns across: dates with balances, or dates with check numbers and amounts,
 * in any order. Null when the line has words in it, or anything is left over.
 */
export function readGrid(line: string): GridCell[] | null {
  const figures = findFigures(line);
  if (figures.length === 0) return null;
  const unpriced = figures.reduce((text, { start, end }) => blank(text, start, end), line);
  const days = findDays(unpriced).filter(isDay);
  const rest = days
    .reduce((text, day) => blank(text, day.start, day.start + day.text.length), unpriced)
    .replace(MARKS, (mark) => " ".repeat(mark.length));
  if (days.length !== figures.length || /[^\d\s]/.test(rest)) return null;
  const numbers = [...rest.matchAll(/[1-9]\d*/g)].filter(([digits]) => digits.length <= MAX_CHECK_DIGITS);
  const tokens: Token[] = [
    ...figures.map((figure) => ({ start: figure.start, figure })),
    ...days.map((day) => ({ start: day.start, day })),
    ...numbers.map(({ 0: number, index }) => ({ start: index, number })),
  ].sort((a, b) => a.start - b.start);
  const numberLast = Boolean(tokens.at(-1)?.number) && !tokens[0]?.number;
  const cells: Partial<GridCell>[] = [];
  for (const { start: _, ...token } of tokens) {
    const cell = cells.at(-1);
    const full = cell?.day && cell.figure && !(numberLast && token.number);
    if (!cell || full) cells.push(token);
    else cells[cells.length - 1] = { ...token, ...cell };
  }
  const whole = cells.flatMap(({ day, figure, number = null }) => (day && figure ? [{ day, figure, number }] : []));
  return whole.length === figures.length ? whole : null;
}
