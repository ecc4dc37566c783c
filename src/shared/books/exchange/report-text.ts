// Any report as rows of cells, for a spreadsheet or a terminal.

import { formatCents } from "../../core/money.ts";
import type { Report, ReportLine, ReportTable } from "../contracts/reports.ts";
import { amount, BOM, toCsv } from "./csv.ts";
import { unsortedInWords } from "./report.ts";

export function periodInWords({ from, to }: Pick<Report, "from" | "to">): string {
  if (from && to) return `${from} to ${to}`;
  return from ? `from ${from}` : to ? `up to ${to}` : "all dates";
}

export const headingOf = (report: Report): string =>
  [report.title, report.fund, periodInWords(report), `${report.basis} basis`].filter(Boolean).join(", ");

/** What must stand beside its figures. */
export const remarksOf = ({ tables, unsorted, notes }: Report): string[] => [
  ...(tables.length === 0 ? ["There is nothing in that time."] : []),
  ...(unsorted.length > 0 ? unsorted.map(unsortedInWords) : ["No bank row is unsorted."]),
  ...notes,
];

/** Each line of a table in order, totals too, with its section's title. */
export const linesIn = ({ sections, total }: ReportTable): { section: string; line: ReportLine }[] => [
  ...sections.flatMap(({ title, rows, total }) =>
    [...rows, ...(total ? [total] : [])].map((line) => ({ section: title, line })),
  ),
  ...(total ? [{ section: "", line: total }] : []),
];

export const reportToCsv = (report: Report): string =>
  BOM +
  toCsv([
    [headingOf(report)],
    ...report.tables.flatMap((table) => [
      [],
      [table.title, "Name", "Currency", ...table.columns.map(({ title }) => title), "Note"],
      ...linesIn(table).map(({ section, line }) => [
        section,
        line.name,
        table.currency,
        ...line.figures.map((figure) => figure && amount(figure.amount_cents)),
        line.note,
      ]),
    ]),
    [],
    ...remarksOf(report).map((remark) => [remark]),
  ]);

/** A heading's row, then each section's title and its lines: a name, the figures and a note. */
export function cellsOf(table: ReportTable): string[][] {
  const cells = (line: ReportLine | null, indent: string): string[][] =>
    line
      ? [
          [
            indent + line.name,
            ...line.figures.map((figure) => (figure ? formatCents(figure.amount_cents) : "")),
            line.note ?? "",
          ],
        ]
      : [];
  return [
    [`${table.title}, in ${table.currency}`, ...table.columns.map(({ title }) => title)],
    ...table.sections.flatMap(({ title, rows, total }) => [
      [title],
      ...rows.flatMap((row) => cells(row, "  ")),
      ...cells(rows.length === 1 ? null : total, "  "),
    ]),
    ...cells(table.total, ""),
  ];
}
