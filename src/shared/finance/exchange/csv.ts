import Papa from "papaparse";
import type { ExportLine, ReportRow } from "../../contracts/exchange.ts";
import { ReferenceField } from "../../contracts/expenses.ts";
import { formatCents } from "../money.ts";
import { idLight } from "../vendor-key.ts";

/** Without it Excel reads UTF-8 in the local code page. */
const BOM = "\ufeff";
/** What a spreadsheet would run. A negative amount is left alone, so that it still adds up. */
const FORMULA = /^(?!-\d+\.\d\d$)(?:[\t\r]|\s*[-+=@])/;

const toCsv = (rows: unknown[][]): string =>
  rows.length === 0 ? "" : `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;

const NAMES =
  "date amount line_amount currency description vendor vendor_key category status role id parent_id id_light";
export const EXPENSES_HEADER = BOM + toCsv([[...NAMES.split(" "), ...ReferenceField.options]]);

/** A line item's money has a column of its own, so that the sum of `amount` counts everything once. */
export const expensesCsv = (lines: ExportLine[], locate: (reference: string) => string | null): string =>
  toCsv(
    lines.map((line) => [
      line.date,
      line.parent_id ? null : formatCents(line.amount_cents),
      line.parent_id ? formatCents(line.amount_cents) : null,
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
      row.month,
      row.currency,
      row.functional_class ?? "uncategorised",
      row.category ?? "uncategorised",
      row.count,
      formatCents(row.amount_cents),
    ]),
  ]);
