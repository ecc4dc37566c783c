import Papa from "papaparse";
import type { DocumentText } from "../../contracts/text.ts";
import { findDates } from "../dates.ts";
import { serialDay } from "./cell-date.ts";
import { leadingDay } from "./printed/days.ts";
import { isRowLike } from "./printed/head.ts";

/** `line` is where the row starts among the document's lines, from 0. */
export type TableRow = { line: number; cells: string[] };

/** Of two that fit equally the earlier wins: commas inside a semicolon file are decimal marks. */
const SEPARATORS = ["\t", ";", "|", ",", "; ", ", "];
const SAMPLE_LINES = 120;
const MAX_LINE_LENGTH = 20_000;

/** Spreadsheets guard a cell as ="0012" or '0012 to keep it as text. */
const clean = (cell: string): string =>
  cell
    .trim()
    .replace(/^="(.*)"$/s, "$1")
    .replace(/^'(?=[-+=@\d][^']*$)/, "");

function splitAlone(line: string, delimiter: string): string[] {
  const { data, errors } = Papa.parse<string[]>(line, { delimiter, newline: "\n" });
  return errors.some(({ code }) => code === "MissingQuotes") ? line.split(delimiter) : (data[0] ?? []);
}

function split(lines: string[], delimiter: string, first: number): TableRow[] {
  const rows: TableRow[] = [];
  const add = (line: number, raw: string[]): void => {
    const cells = raw.map(clean);
    if (cells.some((cell) => cell !== "")) rows.push({ line: first + line, cells });
  };
  let line = 0;
  Papa.parse<string[]>(lines.join("\n"), {
    delimiter,
    newline: "\n",
    step: ({ data, errors }) => {
      const span = data.reduce((count, cell) => count + (cell.includes("\n") ? cell.split("\n").length - 1 : 0), 1);
      if (errors.length === 0) add(line, data);
      // A stray quote would otherwise swallow the rows below it into one cell.
      else for (let at = line; at < line + span; at++) add(at, splitAlone(lines[at] ?? "", delimiter));
      line += span;
    },
  });
  return rows;
}

function isDate(cell: string): boolean {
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

/** The rows of delimited text, trimmed and without the empty ones; null when the text is not a table. */
export function parseTable(text: DocumentText): TableRow[] | null {
  if (text.source !== "text") return null;
  const lines = text.lines.map((line) => line.text);
  const declared = /^"?sep=(.)"?[,;\t]*$/i.exec(lines[0] ?? "")?.[1];
  if (declared) return split(lines.slice(1), declared, 1);
  const sample = lines.slice(0, SAMPLE_LINES).filter((line) => line.length <= MAX_LINE_LENGTH);
  let best = { separator: "", score: 0 };
  for (const separator of SEPARATORS) {
    const score = sample.some((line) => line.includes(separator)) ? fitness(split(sample, separator, 0)) : 0;
    if (score > best.score) best = { separator, score };
  }
  if (best.separator.startsWith(",") && isSpaced(sample)) return null;
  return best.score > 0 ? split(lines, best.separator, 0) : null;
}
