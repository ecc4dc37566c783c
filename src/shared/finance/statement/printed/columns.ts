import type { Box } from "../../../contracts/text.ts";
import type { Figure } from "./figures.ts";
import { type Direction, wordsOf } from "./wording.ts";

type Column = { direction: Direction; start: number; end: number };

/** The headings over a table. `sides` has the debit and the credit column in their printed order, or nothing. */
export type Columns = {
  name: string;
  sides: Column[];
  /** Set when the only column of amounts is headed "Withdrawals" or "Deposits". */
  direction: Direction | null;
  balance: boolean;
  aligned: boolean;
  right: number | null;
};

export type Cells = { amount: Figure; side: Direction | null; balance: Figure | null };

const DEBIT = /\b(?:withdrawals?|debits?|(?:paid|money) out|subtractions|charges|checks|payments?(?! type))\b/gi;
const CREDIT = /\b(?:deposits?|credits?|(?:paid|money) in|additions)\b/gi;
const NAMED =
  /\b(?:description|details?|amount|balance|particulars|transactions?|payee|merchant|withdrawals?|debits?)\b/i;
/** As a fraction of the page: less than a column's width, more than a heading's overhang. */
const SAME_EDGE = 0.045;

export function readColumns(line: string, box: Box | undefined): Columns | null {
  const name = wordsOf(line);
  if (/\d\d/.test(line) || name.split(" ").length > 18 || /\b(?:the|your|you|is|by|year)\b/.test(name)) return null;
  if (!/\b(?:date|posted)\b/.test(name) || !NAMED.test(name)) return null;
  const column = (pattern: RegExp, direction: Direction): Column[] =>
    [...line.matchAll(pattern)]
      .slice(0, 1)
      .map(({ index, 0: word }) => ({ direction, start: index, end: index + word.length }));
  const sides = [...column(DEBIT, -1), ...column(CREDIT, 1)].sort((a, b) => a.start - b.start);
  return {
    name,
    sides: sides.length === 2 ? sides : [],
    direction: sides.length === 1 && !/amount|payment|checks/.test(name) ? (sides[0]?.direction ?? null) : null,
    balance: /\bbalance\b/.test(name),
    aligned: line.includes("   "),
    right: box ? box.x + box.width : null,
  };
}

function sideOf(amount: Figure, columns: Columns, place: { dated: boolean; box: Box | undefined }): Direction | null {
  const [left, right] = columns.sides;
  if (!left || !right) return null;
  if (place.box && columns.right !== null) {
    if (columns.balance) return null;
    return (columns.right - place.box.x - place.box.width < SAME_EDGE ? right : left).direction;
  }
  // Lines arrive trimmed, so one that does not start with its date has lost its place.
  if (!columns.aligned || !place.dated) return null;
  const off = ({ start, end }: Column): number => Math.min(Math.abs(start - amount.start), Math.abs(end - amount.end));
  const [near, far] = off(left) < off(right) ? [left, right] : [right, left];
  return off(near) <= 4 && off(far) >= off(near) + 3 ? near.direction : null;
}

/** Which of a row's figures is its amount. Null when it has one in both the debit and the credit column. */
export function readCells(
  figures: Figure[],
  columns: Columns | null,
  place: { dated: boolean; box: Box | undefined; running: boolean },
): Cells | null {
  const balanced = (columns?.balance || place.running) && figures.length > 1;
  const last = balanced ? figures.at(-1) : undefined;
  const amounts = balanced ? figures.slice(0, -1) : figures;
  const balance = last && last.end - last.start > 1 ? last : null;
  const [left, right] = amounts.slice(-2);
  if (columns?.sides.length && left && right) {
    if (left.cents !== 0 && right.cents !== 0) return null;
    return { amount: left.cents ? left : right, side: columns.sides[left.cents ? 0 : 1]?.direction ?? null, balance };
  }
  const amount = amounts.findLast(({ cents }) => cents !== 0) ?? amounts.at(-1);
  return amount ? { amount, side: columns && sideOf(amount, columns, place), balance } : null;
}
