import type { DecimalMark } from "../../core/money.ts";
import { oneLine } from "../../core/wording.ts";
import type { LeftOut } from "../contracts/statement.ts";
import { type Figures, labelOf, noFigures } from "./arithmetic/totals.ts";
import type { CellDate, DateReader } from "./cells.ts";
import { type CellAmount, looseAmount, readAmount } from "./cells.ts";
import { type Columns, type Head, isHeading } from "./columns.ts";
import { plain } from "./headings.ts";
import { acceptDoubt, type Doubt, lineDoubt, quoted } from "./outcome.ts";
import type { TableRow } from "./table.ts";
import { type Direction, directionOf, sectionDirection, UNSETTLED } from "./wording.ts";

/** A transaction whose sign and date order are not yet settled. */
export type Entry = TableRow & {
  date: CellDate;
  cents: number;
  balance: number | null;
  direction: Direction;
  /** What a title above it, such as Withdrawals, says. */
  section: Direction;
  description: string;
  type: string;
};

export type Sorted = {
  entries: Entry[];
  figures: Figures;
  /** The rows that are not transactions: titles, totals and notes. */
  notes: TableRow[];
  /** The balances beside rows that were left out as pending or declined. */
  omitted: number[];
  leftOut: LeftOut[];
  doubt: Doubt | null;
};

export type Dialect = { head: Head; columns: Columns; decimal: DecimalMark; readDate: DateReader };

export const cellAt = (cells: string[], column: number | undefined): string => cells[column ?? -1] ?? "";

/** Empties an entry's cells once `made` has been made of them, so that a long table and its rows are not both in memory. */
export function spent<Made>({ cells }: Entry, made: Made): Made {
  cells.length = 0;
  return made;
}

const isBlank = (cell: string): boolean => /^(?:[$€£]? ?[-–—]{0,2}|n\/a)$/i.test(cell);
const signed = (amount: CellAmount | null): number | null =>
  amount && (amount.mark ? Math.abs(amount.cents) * (amount.mark === "out" ? -1 : 1) : amount.cents);

function usualWidth(rows: TableRow[]): number {
  const groups = [...Map.groupBy(rows, ({ cells }) => cells.length)];
  return groups.sort((left, right) => right[1].length - left[1].length || left[0] - right[0])[0]?.[0] ?? 0;
}

/** Files a row under the total or balance that it names. False when it names none. */
function takeFigure(cells: string[], dated: boolean, inBody: boolean, dialect: Dialect, figures: Figures): boolean {
  const { columns, decimal, readDate } = dialect;
  const at = dated ? (columns.descriptions.find((column) => cells[column]) ?? -1) : cells.findIndex(labelOf);
  const label = labelOf(cells[at] ?? "");
  // Total is also a chain of filling stations.
  if (!label || (dated && label === "total")) return false;
  // New Balance sells shoes. A file that closes with a balance among its rows opens with one too.
  const priced = [columns.amount, columns.debit, columns.credit].some((column) => /[1-9]/.test(cellAt(cells, column)));
  if (dated && priced && figures.opening.length === 0 && plain(cells[at] ?? "") === "new balance") return false;
  const read = (cell: string): number | null => signed(readAmount(cell, decimal));
  const add = (to: number[], cents: number | null | undefined): void => {
    if (typeof cents === "number") to.push(cents);
  };
  if (label === "total" && inBody && columns.amount === undefined) {
    add(figures.out, read(cellAt(cells, columns.debit)));
    add(figures.in, read(cellAt(cells, columns.credit)));
    return true;
  }
  const own = inBody
    ? read(cellAt(cells, label === "total" ? (columns.net ?? columns.amount) : columns.balance))
    : null;
  const beside = [...cells.slice(at + 1), ...cells.slice(0, at)].filter((cell) => !readDate(cell));
  const bare = label === "total" && !inBody && !beside.some((cell) => /[.,]/.test(cell));
  if (!bare) add(figures[label], own ?? beside.map(read).find((cents) => cents !== null));
  return true;
}

/** An unquoted separator inside a value pushes the cells after it along, and -1,234.00 would be read as -1. */
function isShifted(cells: string[], money: number[], headings: number, usual: number): boolean {
  const spilt = headings > 0 && cells.slice(headings).some(Boolean);
  if (cells.length > Math.max(usual, headings) && cells.slice(Math.max(usual, headings)).some(Boolean)) return true;
  const split = (column: number): boolean =>
    /^[^.,]*\d$/.test(cellAt(cells, column)) && /^\d{2,3}(?:\.\d\d?)?\)?$/.test(cellAt(cells, column + 1));
  return (spilt || cells.length > Math.max(usual, headings)) && money.some(split);
}

/** A download that stopped short leaves a last row with fewer cells than the others, or half a number. */
function isCutOff(entries: Entry[], money: number[]): boolean {
  const [last, earlier] = [entries.at(-1)?.cells ?? [], entries.slice(0, -1)];
  if (last.at(-1)?.startsWith('"')) return true;
  if (earlier.length === 0) return false;
  if (earlier.every(({ cells }) => cells.length > last.length)) return true;
  const column = last.length - 1;
  const hasCents = (cell: string): boolean => cell === "" || /[.,]\d\d\D*$/.test(cell);
  return (
    money.includes(column) &&
    !hasCents(cellAt(last, column)) &&
    earlier.every(({ cells }) => hasCents(cellAt(cells, column)))
  );
}

/** Sorts every row into a transaction, a figure, a note or a fault. `lastLine` is the document's. */
export function sortRows(rows: TableRow[], dialect: Dialect, lastLine: number, accept: boolean): Sorted {
  const { head, columns, decimal, readDate } = dialect;
  const figures = noFigures();
  const sorted: Sorted = {
    entries: [],
    figures,
    notes: rows.slice(0, head.start),
    omitted: [],
    leftOut: [],
    doubt: null,
  };
  for (const { cells } of sorted.notes.slice(0, -1)) takeFigure(cells, false, false, dialect, figures);
  const body = rows.slice(head.start);
  const money = [columns.net ?? columns.amount, columns.debit, columns.credit].filter((column) => column !== undefined);
  const factors = money.map((column) => (column === columns.debit ? -1 : 1));
  const usual = usualWidth(body.filter(({ cells }) => readDate(cellAt(cells, columns.date), true)));

  let section = sorted.notes.map(({ cells }) => sectionDirection(cells)).findLast((said) => said !== null) ?? 0;

  const sort = (row: TableRow): string | null => {
    const { cells } = row;
    const written = cellAt(cells, columns.date) || cellAt(cells, columns.posted);
    const date = readDate(written, true);
    const amounts = money.map((column) =>
      isBlank(cellAt(cells, column)) ? undefined : readAmount(cellAt(cells, column), decimal),
    );
    const balance = signed(readAmount(cellAt(cells, columns.balance), decimal));
    const description = oneLine(
      cellAt(
        cells,
        columns.descriptions.find((column) => cells[column] && !/^no description$/i.test(cells[column])),
      ),
    );
    const unsettled = [cellAt(cells, columns.status), written].find((cell) => UNSETTLED.test(cell));
    if (unsettled) {
      if (amounts.some(Boolean)) sorted.leftOut.push({ line: row.line, why: unsettled.toLowerCase() });
      if (balance !== null) sorted.omitted.push(balance);
      return null;
    }
    const balances = figures.other.length;
    if (takeFigure(cells, date !== null, true, dialect, figures)) {
      // No sum checks a bare "Balance", so nothing else would show that it was a payee after all.
      if (date && amounts.some(Boolean) && figures.other.length > balances)
        sorted.leftOut.push({ line: row.line, why: "a balance" });
      return null;
    }
    if (!date) {
      if (isHeading(cells, readDate)) {
        const same = cells.every((cell, column) => plain(cell) === plain(cellAt(head.headings, column)));
        return same ? null : "starts a table with other columns, which needs a file of its own";
      }
      const displaced =
        cells.some((cell) => readDate(cell)) &&
        cells.some((cell) => /[.,]/.test(cell) && looseAmount(cell) !== null && !readDate(cell));
      const unsplit = /^\W?\d+[-/.]\d+[-/.]\d.*\d[.,]\d\d/.test(cells.join(" ").slice(0, 500));
      const stub = row.line === lastLine && /^"?\d[-\d/.]*$/.test(written);
      const garbled = /[^-:=_ ]/.test(written) && description !== "" && amounts.includes(null) && cells.length >= usual;
      if (amounts.some(Boolean) || displaced || unsplit || stub || garbled)
        return `has ${quoted(written)} where a date belongs`;
      section = sectionDirection(cells) ?? section;
      sorted.notes.push(row);
      return null;
    }
    if (isShifted(cells, money, head.headings.length, usual))
      return `has more cells than the table has columns: ${quoted(cells.join(" | "))}`;
    const bad = amounts.indexOf(null);
    if (bad >= 0) return `has ${quoted(cellAt(cells, money[bad]))} where an amount belongs`;
    if (!amounts.some(Boolean)) {
      const above = sorted.entries.length === 0 && head.headings.length === 0 && cells.length < usual;
      if (!above) return `has no amount: ${quoted(cells.filter(Boolean).join(" | "))}`;
      sorted.notes.push(row);
      return null;
    }
    if (amounts.filter((amount) => amount?.cents).length > 1)
      return `has both a debit and a credit: ${money.map((column) => quoted(cellAt(cells, column))).join(" and ")}`;
    const cents = amounts.reduce((sum, amount, index) => sum + (amount?.cents ?? 0) * (factors[index] ?? 1), 0);
    const mark = amounts[0]?.mark;
    const direction = mark ? (mark === "out" ? -1 : 1) : directionOf(cellAt(cells, columns.direction));
    sorted.entries.push({
      line: row.line,
      cells,
      date,
      cents,
      balance,
      direction,
      section,
      description,
      type: cellAt(cells, columns.type),
    });
    return null;
  };
  for (const row of body) {
    const fault = sort(row);
    if (fault) sorted.doubt ??= lineDoubt(row.line, fault);
  }
  if (!accept && sorted.entries.at(-1)?.line === lastLine && isCutOff(sorted.entries, money)) {
    sorted.doubt ??= acceptDoubt(
      `The file seems cut off in line ${lastLine + 1}, which is shorter than the rows above it`,
    );
  }
  return sorted;
}
