import type { StatementAnswer } from "../contracts/statement.ts";
import type { DocumentText } from "../contracts/text.ts";
import { findDays } from "../statement/printed/days.ts";
import { parseTable } from "../statement/table.ts";
import { type Places, readHeadings, readRow, withoutSerial } from "./columns.ts";
import type { LedgerLine } from "./entry.ts";
import { readFreeLine } from "./free-text.ts";
import { readLabelled } from "./labelled.ts";

/** What each line of a register is: by its column where there are headings, else by the shapes of its parts. */
export function readLines(text: DocumentText, year: number, columns?: StatementAnswer["columns"]): LedgerLine[] {
  const page = { year };
  const labelled = readLabelled(text);
  if (labelled) return labelled;
  const table = parseTable(text);
  if (!table) return text.lines.map((line, at) => readFreeLine(line.text, at, page));
  let places: Places | null = null;
  let width = 0;
  return table.map((row) => {
    const { line, cells } = row;
    const raw = text.lines[line]?.text ?? "";
    if (cells.every((cell) => /^[-:=+ ]*$/.test(cell))) return { line, kind: "note", text: "" };
    const headings = readHeadings(cells, columns);
    if (headings) {
      [places, width] = [headings, cells.length];
      return { line, kind: "note", text: "" };
    }
    if (!places && columns?.amount) places = readHeadings([], columns);
    // Typed by hand, the comma of "$1,250.00" or "Mar 4, 2025" is not quoted, and is no separator.
    const typed = !/["\t;|]/.test(raw) && (/, /.test(raw) || /\$\d{1,3},\d{3}\b/.test(raw));
    const overflows = width > 0 && cells.slice(width).some((cell) => cell !== "");
    if (places && !overflows && !(typed && /\d,\d{3}\b/.test(raw))) {
      const read = readRow(row, places);
      // Lines arrive trimmed, so a tab-separated row with no check number has moved one column to the left.
      if (cells.length >= width || !raw.includes("\t") || /^#?\d+$/.test(cells[0] ?? "") || places.number !== 0)
        return read;
      return readRow({ line, cells: /\d/.test(cells[0] ?? "") ? ["", ...cells] : cells }, places);
    }
    if (overflows && !typed) return { line, kind: "unread" };
    // Left as it is, a date saved as a count of days would be taken for the amount.
    const undated = cells.length >= 4 && findDays(cells.join("  ")).length === 0;
    const serial = undated ? cells.slice(0, -1).findLastIndex((cell) => /^4\d{4}$/.test(cell)) : -1;
    if (serial >= 0) return readFreeLine(cells.with(serial, withoutSerial(cells[serial] ?? "")).join("  "), line, page);
    return readFreeLine(typed ? raw.replace(/,(?! |\d{3}\b)|(?<!\d),(?! )/g, ", ") : cells.join("  "), line, page);
  });
}
