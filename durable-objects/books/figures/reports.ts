// Turns a draft into the report that is sent, or into the rows of one of its figures.

import type { Days } from "../../../src/shared/books/contracts/accounts.ts";
import {
  type Basis,
  type FigureQuery,
  type FigureRow,
  type FigureRows,
  type FigureRowsQuery,
  REPORT_TITLES,
  type Report,
  type ReportLine,
  type ReportName,
  type ReportQuery,
} from "../../../src/shared/books/contracts/reports.ts";
import { fiscalYear } from "../../../src/shared/books/exchange/archive.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { knownAccounts } from "../accounts/accounts.ts";
import { findFund } from "../income/names.ts";
import { edit, type OpenBooks, type Serving } from "../methods.ts";
import { asText, orNull, selectColumn } from "../query.ts";
import { activities, activityTotals } from "./activities.ts";
import { editAllocation, listAllocations } from "./allocations.ts";
import { editBudget, readBudget } from "./budget.ts";
import { cash } from "./cash.ts";
import { currenciesOf, type Draft, type DraftLine, type DraftTable, inCurrency, type Scope } from "./draft.ts";
import { functionalExpenses } from "./functional.ts";
import { incomeLines, LAST_PAYMENT, type Line, papersOf, unsortedLines } from "./lines.ts";
import { readNames } from "./names.ts";
import { givers, payees } from "./parties.ts";
import { ALL_DAYS, amountOf, linesOf, minus, plus, type SumBy, sumsBy, type Term } from "./sums.ts";

const DRAFTS: Record<ReportName, (scope: Scope) => Draft> = {
  activities,
  cash,
  "functional-expenses": functionalExpenses,
  payees,
  givers,
};

const BASES: Record<Basis, string> = {
  accrual: "Accrual basis: an expense counts on its own date, paid or not, and income when it is received.",
  cash: "Cash basis: an expense counts as it is paid or charged to a card, and income when it is received.",
};

/** Form 1099 knows only calendar years, so for payees any other period stands for the year in which it ends. */
function periodOf({ sql, clock }: OpenBooks, report: ReportName, { from, to, year }: ReportQuery): Partial<Days> {
  if (year && (from || to)) throw new Refusal(422, "Give either a year, or the first and last days.");
  if (from && to && from > to) throw new Refusal(422, `The range ends (${to}) before it starts (${from}).`);
  if (year) return fiscalYear(year);
  if (report !== "payees" && (report !== "givers" || from || to)) return { from, to };
  const { query, bindings } = report === "payees" ? LAST_PAYMENT : incomeLines(ALL_DAYS);
  const last = to ?? from ?? selectColumn(sql, orNull(asText("max(date)")), `from (${query})`, ...bindings)[0];
  return fiscalYear(Number((last ?? clock.now().toISOString()).slice(0, 4)));
}

/** With the query that asks for exactly this again, whatever the defaults are by then. */
function scopeOf(
  books: OpenBooks,
  report: ReportName,
  asked: ReportQuery,
): Scope & { query: Omit<FigureQuery, "figure"> } {
  const { sql, directory } = books;
  const names = readNames(sql, directory);
  const { from, to } = periodOf(books, report, asked);
  const basis = report === "activities" || report === "functional-expenses" ? (asked.basis ?? "accrual") : "cash";
  const fund = asked.fund === undefined ? null : findFund(sql, asked.fund).key;
  // A day before or after the calendar's ends would be no date.
  const within = (date: string): string => [ALL_DAYS.from, date, ALL_DAYS.to].sort()[1] ?? date;
  const days = { from: within(from ?? ALL_DAYS.from), to: within(to ?? ALL_DAYS.to) };
  const query = { report, basis, ...(from && { from }), ...(to && { to }), ...(fund && { fund }) };
  return { sql, names, days, isPeriod: Boolean(from && to), basis, fund, query };
}

const UNSORTED = "unsorted";
const unsortedIn = ({ sql, days }: Scope): SumBy<"inward">[] => sumsBy(sql, unsortedLines(days), "inward");

/** A row's key may be anybody's text, so it comes last, and a total has none. */
const idOf = ({ currency, key }: DraftTable, column: string, ...place: string[]): string =>
  [currency, key, column, ...place].join("/");

function toReport(scope: ReturnType<typeof scopeOf>): Report {
  const { query, names, basis, fund } = scope;
  const { tables, notes } = DRAFTS[query.report](scope);
  const unsorted = unsortedIn(scope);
  return {
    report: query.report,
    title: REPORT_TITLES[query.report],
    basis,
    from: query.from ?? null,
    to: query.to ?? null,
    fund: fund && names.fund(fund),
    tables: tables.map((table) => {
      const toLine = ({ key, name, note = null, figures }: DraftLine, ...place: string[]): ReportLine => ({
        ...{ key, name, note },
        figures: Object.keys(table.columns).map((column) => {
          const terms = figures[column];
          return terms
            ? { amount_cents: amountOf(terms), query: { ...query, figure: idOf(table, column, ...place) } }
            : null;
        }),
      });
      return {
        ...table,
        columns: Object.entries(table.columns).map(([key, title]) => ({ key, title })),
        sections: table.sections.map(({ key, title, rows, total }) => ({
          ...{ key, title },
          rows: rows.map((row) => toLine(row, key, row.key)),
          total: total && toLine(total, key),
        })),
        total: table.total && toLine(table.total),
      };
    }),
    unsorted: currenciesOf(scope, unsorted).map((currency) => {
      const own = inCurrency(currency, unsorted);
      const side = (wanted: number): Term[] => plus(own.filter(({ inward }) => inward === wanted));
      return {
        currency,
        count: own.reduce((all, { count }) => all + count, 0),
        out_cents: amountOf(minus(side(0))),
        in_cents: amountOf(side(1)),
        query: { ...query, figure: `${currency}/${UNSORTED}` },
      };
    }),
    notes: [BASES[basis], ...notes],
  };
}

function findFigure(scope: Scope, { report, figure }: FigureQuery): { title: string; currency: string; terms: Term[] } {
  const [currency = "", table_key, column = "", section_key, ...row_key] = figure.split("/");
  if (table_key === UNSORTED)
    return { title: "Unsorted bank rows", currency, terms: plus(inCurrency(currency, unsortedIn(scope))) };
  const table = DRAFTS[report](scope).tables.find((each) => each.currency === currency && each.key === table_key);
  const section = table?.sections.find(({ key }) => key === section_key);
  const row = section?.rows.find(({ key }) => key === row_key.join("/"));
  const line = row_key.length > 0 ? row : section_key === undefined ? table?.total : section?.total;
  const terms = table && Object.hasOwn(table.columns, column) ? line?.figures[column] : undefined;
  if (!line || !terms) throw new Refusal(404, "The report has no such figure now. Open the report again.");
  const name = line.name === "Total" ? section?.title : line.name;
  return { title: `${name}: ${table?.columns[column]?.toLowerCase()}`, currency, terms };
}

function listFigureRows(books: OpenBooks, asked: FigureRowsQuery): FigureRows {
  const scope = scopeOf(books, asked.report, asked);
  const { sql, names } = scope;
  const { title, currency, terms } = findFigure(scope, asked);
  const accounts = new Map<string | null, string>(knownAccounts(sql).map(({ key, name }) => [key, name]));
  const toRow = (line: Line): FigureRow => ({
    kind: line.kind,
    date: line.date,
    party: (line.kind === "expense" ? names.payee(line.party) : null) ?? line.party_name,
    category: line.category && names.category(line.category),
    account: accounts.get(line.account) ?? null,
    amount_cents: line.amount_cents,
    expense_id: line.expense_id,
    ...papersOf(sql, line),
  });
  const { items, next_cursor } = slicePage(linesOf(sql, terms, Number(asked.cursor ?? 0) + asked.limit + 1), asked);
  return { title, currency, amount_cents: amountOf(terms), items: items.map(toRow), next_cursor };
}

const served =
  (report: ReportName) =>
  (books: OpenBooks, asked: ReportQuery): Report =>
    toReport(scopeOf(books, report, asked));

export const reportOperations = {
  getActivities(books, asked) {
    const scope = scopeOf(books, "activities", asked);
    return { ...activityTotals(scope), ...toReport(scope) };
  },
  getCash: served("cash"),
  getFunctionalExpenses: served("functional-expenses"),
  getPayeeTotals: served("payees"),
  getGiverTotals: served("givers"),
  listFigureRows,
  getBudget: ({ sql, directory }, { year, currency }) => readBudget(sql, readNames(sql, directory), year, currency),
  editBudget: edit("budget.changed", (change, { year, ...wanted }) => editBudget(change, year, wanted)),
  listAllocations: ({ sql }, query) => slicePage(listAllocations(sql), query),
  editAllocation: edit("category.allocated", (change, { id, ...wanted }) => editAllocation(change, id, wanted)),
} satisfies Serving;
