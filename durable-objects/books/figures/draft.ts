// A report as it is worked out: its figures are still terms, from which both amounts and rows come.

import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import type { Basis, ReportLine, ReportTable } from "../../../src/shared/books/contracts/reports.ts";
import type { Names } from "./names.ts";
import type { Sum, Term } from "./sums.ts";

/** What a report is asked for. */
export interface Scope {
  sql: SqlStorage;
  names: Names;
  days: Days;
  /** Both of its ends were given. */
  isPeriod: boolean;
  basis: Basis;
  /** The key of the one fund that it covers. */
  fund: string | null;
}

/** By column. A column that it lacks is blank. */
export type Figures = Partial<Record<string, Term[]>>;
export type DraftLine = Pick<ReportLine, "key" | "name"> & { note?: string | null; figures: Figures };
export type DraftSection = { key: string; title: string; rows: DraftLine[]; total: DraftLine | null };
export type DraftTable = Pick<ReportTable, "key" | "title" | "currency"> & {
  /** Each title by its key, in order. */
  columns: Record<string, string>;
  sections: DraftSection[];
  total: DraftLine | null;
};
export type Draft = { tables: DraftTable[]; notes: string[] };

export function totalOf(name: string, lines: DraftLine[]): DraftLine {
  const columns = new Set(lines.flatMap(({ figures }) => Object.keys(figures).filter((column) => figures[column])));
  const figures = Object.fromEntries(
    [...columns].map((column) => [column, lines.flatMap((line) => line.figures[column] ?? [])]),
  );
  return { key: "total", name, figures };
}

/** None where it has no rows. */
export const sectionOf = (key: string, title: string, rows: DraftLine[], total = "Total"): DraftSection[] =>
  rows.length === 0 ? [] : [{ key, title, rows, total: totalOf(total, rows) }];

export const rowsIn = (sections: DraftSection[]): DraftLine[] => sections.flatMap(({ rows }) => rows);

export const inFund = <Of extends { fund: string | null }>({ fund }: Scope, sums: Of[]): Of[] =>
  fund === null ? sums : sums.filter((sum) => sum.fund === fund);

export const inCurrency = <Of extends { currency: string }>(currency: string, sums: Of[]): Of[] =>
  sums.filter((sum) => sum.currency === currency);

/** The books' own first. */
export const currenciesOf = ({ names }: Scope, sums: Pick<Sum, "currency">[]): string[] =>
  [...new Set(sums.map(({ currency }) => currency))]
    .sort()
    .sort((a, b) => Number(b === names.currency) - Number(a === names.currency));
