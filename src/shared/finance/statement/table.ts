import Papa from "papaparse";
import { findDates } from "../../core/dates.ts";
import { unguardCell } from "../cell-guard.ts";
import type { DocumentText } from "../contracts/text.ts";
import { serialDay, TIMESTAMP } from "./cells.ts";
import { leadingDay } from "./printed/days.ts";
import { isRowLike } from "./printed/head.ts";

/** `line` is where the row starts among the document's lines, from 0. */
export type TableRow = { line: number; cells: string[] };

/** Of two that fit equally the earlier wins: commas inside a semicolon file are decimal marks. */
export const SEPARATORS = ["\t", ";", "|", ",", "; ", ", "];
const FILLED: Record<string, RegExp> = { ";": /[^;\s]/, "|": /[^|\s]/, ",": /[^,\s]/ };
const SAMPLE_LINES = 120;
const MAX_LINE_LENGTH = 20_000;

/** Spreadsheets guard a cell as ="0012" or '0012 to keep it as text. */
const clean = (cell: string): string => unguardCell(cell.trim().replace(/^="(.*)"$/s, "$1"));

type Parsed = Pick<Papa.ParseResult<string[]>, "data" | "errors">;

const isOpen = ({ errors }: Parsed): boolean => errors.some(({ code }) => code === "MissingQuotes");

/** The row that starts at a line. One line is parsed at a time, since joining them all would copy the whole file. */
function rowAt(parser: Papa.Parser, lines: string[], at: number): Parsed {
  for (let span = 1; ; span *= 2) {
    const parsed: Parsed = parser.parse(lines.slice(at, at + span).join("\n"), 0, false);
    if (!isOpen(parsed) || at + span >= lines.length) return parsed;
  }
}

export function* split(lines: string[], delimiter: string, first = 0): Generator<TableRow> {
  const parser = new Papa.Parser({ delimiter, newline: "\n", preview: 1 });
  const alone = (text: string): string[] => {
    const parsed: Parsed = parser.parse(text, 0, false);
    return isOpen(parsed) ? text.split(delimiter) : (parsed.data[0] ?? []);
  };
  const filled = FILLED[delimiter] ?? /\S/;
  let above: string[] = [];
  // Most cells of a wide export repeat the one above them. Sharing its string halves the table's memory.
  const shared = (cell: string, column: number): string => (cell === above[column] ? above[column] : cell);
  for (let line = first; line < lines.length; ) {
    // A sheet's unused rows can be most of its export.
    if (!filled.test(lines[line] ?? "")) {
      line++;
      continue;
    }
    const { data, errors } = rowAt(parser, lines, line);
    const [raw = []] = data;
    const span = raw.reduce((count, cell) => count + (cell.includes("\n") ? cell.split("\n").length - 1 : 0), 1);
    // A stray quote would otherwise swallow the rows below it into one cell.
    const rows = errors.length === 0 ? [raw] : lines.slice(line, line + span).map(alone);
    for (const [offset, cells] of rows.entries()) {
      above = cells.map((cell, column) => shared(clean(cell), column));
      if (above.some((cell) => cell !== "")) yield { line: line + offset, cells: above };
    }
    line += span;
  }
}

function isDate(cell: string): boolean {
  if (TIMESTAMP.test(cell)) return true;
  const [date] = cell.length <= 40 ? findDates(cell) : [];
  return date !== undefined && !/\p{L}{4}|\d[.,]\d\d\b|[;|\t]/u.test(cell.slice(0, date.start) + cell.slice(date.end));
}

/** The column in which a spreadsheet has saved its dates as counts of days; those of one statement lie close together. */
export function serialColumn(rows: TableRow[]): number | null {
  const wide = rows.filter(({ cells }) => cells.length >= 3);
  const found = wide.flatMap(({ cells }) =>
    cells.flatMap((cell, column) =>
      /^4\d{4}(?:[.,]\d{3,})?$/.test(cell) ? [{ column, day: Number.parseInt(cell, 10) }] : [],
    ),
  );
  for (const [column, cells] of Map.groupBy(found, (cell) => cell.column)) {
    const days = cells.map(({ day }) => day);
    if (days.length * 2 >= wide.length && wide.length > 1 && Math.max(...days) - Math.min(...days) <= 731)
      return column;
  }
  return null;
}

/** How much the rows look like a table; 0 for prose, or a printed page whose commas mark thousands. */
function fitness(rows: TableRow[]): number {
  const serials = serialColumn(rows) ?? -1;
  const dated = rows.filter(
    ({ cells }) => cells.length >= 2 && (serialDay(cells[serials] ?? "") || cells.some(isDate)),
  );
  const wide = dated.filter(({ cells }) => cells.length >= 3).length;
  const widths = Map.groupBy(rows, ({ cells }) => cells.length);
  widths.delete(1);
  const alike = [...widths.values()].reduce((most, group) => (group.length > most.length ? group : most), []);
  const heading = alike[0]?.cells ?? [];
  const headed = heading.length >= 2 && heading.every((cell) => cell.length < 60 && !/\d\d/.test(cell));
  const regular = alike.length * 2 >= rows.length && (headed ? alike.length + heading.length > 3 : dated.length > 0);
  if (!regular && wide * 5 < rows.length && !(headed && wide > 0)) return 0;
  const strayQuotes = rows.filter(({ cells }) => cells.some((cell) => cell.startsWith('"'))).length;
  return Math.max(0.5, dated.length * 2 + wide + alike.length - strayQuotes / 2);
}

/** In "03/18/2025 OAK, LLC 1,125.00" only a space follows the date, so the commas separate nothing. */
function isSpaced(lines: string[]): boolean {
  const dated = lines.map((line) => line.slice(0, 500).trim()).filter((line) => leadingDay(line));
  const spaced = dated.filter((line) => /^ +\p{L}/u.test(line.slice(leadingDay(line)?.text.length)) && isRowLike(line));
  return spaced.length * 2 > dated.length;
}

/** The rows of delimited text as they are asked for, trimmed and without the empty ones; null when it is no table. */
export function tableRows(text: DocumentText): Generator<TableRow> | null {
  if (text.source !== "text") return null;
  const lines = text.lines.map((line) => line.text);
  const declared = /^"?sep=(.)"?[,;\t]*$/i.exec(lines[0] ?? "")?.[1];
  if (declared) return split(lines, declared, 1);
  const sample = lines.slice(0, SAMPLE_LINES).filter((line) => line.length <= MAX_LINE_LENGTH);
  let best = { separator: "", score: 0 };
  for (const separator of SEPARATORS) {
    const score = sample.some((line) => line.includes(separator)) ? fitness([...split(sample, separator)]) : 0;
    if (score > best.score) best = { separator, score };
  }
  if (best.separator.startsWith(",") && isSpaced(sample)) return null;
  return best.score > 0 ? split(lines, best.separator) : null;
}

export const parseTable = (text: DocumentText): TableRow[] | null => tableRows(text)?.toArray() ?? null;
