// The reports as the manager reads them: short enough for a prompt, and with a `ref` on every line.

import { z } from "zod";
import type { Books } from "../../../books/contracts/books.ts";
import { type Report, type ReportLine, ReportName, ReportQuery } from "../../../books/contracts/reports.ts";
import { optional, type Row, textOf } from "../../../books/contracts/warehouse.ts";
import { linesIn, periodInWords } from "../../../books/exchange/report-text.ts";
import { readReport } from "../../../books/index.ts";
import { clip } from "../../../core/wording.ts";
import type { ToolDescription } from "../../../loop/contracts/wrapper.ts";
import { type Fact, linkTo, quoted, refOf, rowsOf, spaced } from "./fact.ts";

export const FIGURE_PAGE = "/reports/rows";
export const READ_REPORT =
  "Read a report: activities (income and expenses against the budget and last year), cash (accounts, funds, what is owed), functional-expenses (Form 990), payees (Form 1099) or givers.";

/** No edit can add a tool to a stored wrapper, so a role that may read the books' tables is offered their reports too. */
export function withReports(toolset: ToolDescription[]): ToolDescription[] {
  const has = (tool: string): boolean => toolset.some(({ name }) => name === tool);
  return has("read_qb_warehouse") && !has("read_report")
    ? [...toolset, { name: "read_report", description: READ_REPORT }]
    : toolset;
}

const MAX_LINES = 60;
const MAX_ROWS = 25;

const { from, to, year, basis, fund } = ReportQuery.shape;

export const ReportAsk = z.strictObject({
  entity: optional(z.string().max(200)).describe("The selected one unless given"),
  report: ReportName,
  year: optional(year),
  from: optional(from).describe("YYYY-MM-DD"),
  to: optional(to),
  basis: optional(basis),
  fund: optional(fund),
  search: optional(z.string().max(200)).describe("Only the lines with this in their name"),
  rows_of: optional(z.string().max(1_000)).describe("A line's `figure`, to list its rows and papers"),
});
export type ReportAsk = z.infer<typeof ReportAsk>;

/** The column that a line is cited by, unless another is named. */
const LEADING = ["actual", "closing", "total", "owed"];

function inBrief(report: Report, search = ""): Row {
  const { tables, unsorted, ...about } = report;
  const lines = tables.flatMap((table) => {
    const lead = table.columns.findIndex(({ key }) => LEADING.includes(key));
    const totals = new Set<ReportLine | null>([table.total, ...table.sections.map(({ total }) => total)]);
    return linesIn(table).map(({ section, line }) => ({
      is_total: totals.has(line),
      ...{
        table: table.title,
        section,
        name: clip(line.name, 200),
        note: line.note ?? undefined,
        currency: table.currency,
      },
      figure: (line.figures[lead] ?? line.figures.find(Boolean))?.query.figure,
      ...Object.fromEntries(
        table.columns.flatMap(({ key }, at) =>
          line.figures[at] ? [[`${key}_cents`, line.figures[at].amount_cents]] : [],
        ),
      ),
      size: Math.abs(line.figures[lead]?.amount_cents ?? 0),
    }));
  });
  const found = lines.filter(({ is_total, name }) => !is_total && name.toLowerCase().includes(search.toLowerCase()));
  const shown = new Set(found.sort((a, b) => b.size - a.size).slice(0, MAX_LINES));
  return {
    ...{
      report: about.report,
      title: about.title,
      basis: about.basis,
      from: about.from,
      to: about.to,
      fund: about.fund,
    },
    notes: about.notes,
    lines: lines.filter((line) => line.is_total || shown.has(line)).map(({ size: _, ...line }) => line),
    ...(found.length > shown.size && { left_out: "The smaller lines. Find one with search." }),
    unsorted: unsorted.map(({ query, count: _, ...sums }) => ({ figure: query.figure, ...sums })),
  };
}

export async function readForManager(books: Books, entity: string, asked: ReportAsk): Promise<Row> {
  const { entity: _, report: name, search, rows_of, ...query } = asked;
  const report = await readReport(books, name, query);
  const brief = { entity, ...inBrief(report, search) };
  if (!rows_of) return brief;
  const { items, next_cursor, ...figure } = await books.listFigureRows({
    ...query,
    report: name,
    figure: rows_of,
    limit: MAX_ROWS,
  });
  const rows = items.map((row) => ({ ...row, description: clip(row.description, 200), currency: figure.currency }));
  const lines = [{ ...figure, title: undefined, name: figure.title, figure: rows_of, is_total: true }];
  return { ...brief, lines, rows, left_out: next_cursor ? "Later rows. Ask for a shorter period." : undefined };
}

const MEASURES: Record<string, string> = {
  amount: "amount",
  actual: "actual amount",
  variance: "amount over the budget",
  last_year: "amount a year earlier",
  opening: "opening balance",
  closing: "closing balance",
  in: "money in",
  out: "money out",
  owed: "amount owed",
  direct: "amount paid directly",
  card: "amount paid by card or network",
};

/** A reply may name a month only if a label that it cites does. */
const inWords = (date: string | null): string | null =>
  date && new Date(date).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" });

/** `[[ref]]` is a line's leading figure, and `[[ref.field]]` is any other. */
export function reportFacts(result: Row): Fact[] {
  const [entity, title] = [textOf(result.entity), textOf(result.title)];
  const [from, to, fund] = [textOf(result.from), textOf(result.to), textOf(result.fund)];
  if (!entity || !title) return [];
  const source = `${title.replace(/^./, (first) => first.toLowerCase())}${fund ? ` of the fund ${quoted(fund)}` : ""}, ${periodInWords({ from: inWords(from), to: inWords(to) })}, ${result.basis} basis`;
  const query = { entity, report: result.report, basis: result.basis, from, to, fund };

  function factsOf(line: Row, subject: string, kind: Fact["kind"], linkOf: (column: string) => string): Fact[] {
    const columns = Object.keys(line).flatMap((key) =>
      key.endsWith("_cents") && typeof line[key] === "number" ? key.slice(0, -6) : [],
    );
    columns.sort((a, b) => Number(LEADING.includes(b)) - Number(LEADING.includes(a)));
    const ref = refOf([
      entity,
      source,
      subject,
      line.figure,
      line.row_id,
      columns.map((column) => line[`${column}_cents`]),
    ]);
    line.ref = ref;
    return columns.flatMap((column, at) => {
      const label = `${MEASURES[column] ?? `${spaced(column)} amount`} of ${subject}, in the ${source}`;
      const fact = {
        cents: line[`${column}_cents`] as number,
        currency: textOf(line.currency) ?? undefined,
        label,
        link: linkOf(column),
        entity: entity ?? undefined,
        kind,
      };
      return [...(at === 0 ? [ref] : []), `${ref}.${column}_cents`].map((name) => ({ ...fact, ref: name }));
    });
  }
  const rowsLink = (figure: unknown): string => linkTo(FIGURE_PAGE, { ...query, figure });
  const lines = rowsOf(result.lines);
  const nothing = Array.isArray(result.lines) && lines.length === 0;
  if (nothing) result.amount_cents = 0;
  return [
    ...(nothing ? factsOf(result, "all lines", "total", () => linkTo("/reports", query)) : []),
    ...lines.flatMap((line) => {
      const [currency, table, , ...place] = String(line.figure).split("/");
      const subject = [line.name, line.section || line.table]
        .flatMap((words) => (typeof words === "string" ? quoted(words) : []))
        .join(" under ");
      const kind = line.is_total && place.length === 0 ? "total" : "part";
      return factsOf(line, subject, kind, (column) =>
        rowsLink(column === "amount" ? line.figure : [currency, table, column, ...place].join("/")),
      );
    }),
    ...rowsOf(result.unsorted).flatMap((sums) =>
      factsOf(sums, "unsorted bank rows", "part", () => rowsLink(sums.figure)),
    ),
    ...rowsOf(result.rows).flatMap((row) =>
      factsOf(
        row,
        `${quoted(String(row.party ?? row.description))}, ${inWords(textOf(row.date))}, among the rows of ${quoted(String(lines[0]?.name))}`,
        "row",
        () => rowsLink(lines[0]?.figure),
      ),
    ),
  ];
}
