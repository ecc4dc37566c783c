import Papa from "papaparse";
import { formatCents } from "../../core/money.ts";
import { guardCell } from "../../finance/cell-guard.ts";
import { idLight } from "../../finance/vendors.ts";
import type { ExportLine, ReportRow } from "../contracts/exchange.ts";
import { ReferenceField } from "../contracts/expenses.ts";

/** Without it Excel reads UTF-8 in the local code page. */
export const BOM = "\ufeff";
const OTHER_SEPARATOR = /[;|\t]/;

/** A date or a number of ours, which a spreadsheet should read as one. Every other cell is text. */
type Figure = { figure: string | number };
type Cell = Figure | string | null | undefined;

export const amount = (cents: number): Figure => ({ figure: formatCents(cents) });
const written = (cell: Cell): string => (typeof cell === "string" ? guardCell(cell) : String(cell?.figure ?? ""));

export function toCsv(rows: Cell[][]): string {
  if (rows.length === 0) return "";
  const cells = rows.map((row) => row.map(written));
  return `${Papa.unparse(cells, { quotes: (cell: string) => OTHER_SEPARATOR.test(cell) })}\r\n`;
}

const NAMES =
  "date amount line_amount currency description vendor vendor_key category status role id parent_id id_light";
export const EXPENSES_HEADER = BOM + toCsv([[...NAMES.split(" "), ...ReferenceField.options]]);

/** A line item's money has a column of its own, so that the sum of `amount` counts everything once. */
export const expensesCsv = (lines: ExportLine[], locate: (reference: string) => string | null): string =>
  toCsv(
    lines.map((line) => [
      { figure: line.date },
      line.parent_id ? null : amount(line.amount_cents),
      line.parent_id ? amount(line.amount_cents) : null,
      line.currency,
      line.description,
      line.vendor,
      line.vendor_key,
      line.category,
      line.status,
      line.role,
      line.id,
      line.parent_id,
      line.vendor_key && idLight(line.vendor_key, line.date, line.amount_cents),
      ...ReferenceField.options.map((field) => line[field] && locate(line[field])),
    ]),
  );

export const reportCsv = (rows: ReportRow[]): string =>
  BOM +
  toCsv([
    ["month", "currency", "functional_class", "category", "count", "amount"],
    ...rows.map((row) => [
      { figure: row.month },
      row.currency,
      row.functional_class ?? "uncategorised",
      row.category ?? "uncategorised",
      { figure: row.count },
      amount(row.amount_cents),
    ]),
  ]);
