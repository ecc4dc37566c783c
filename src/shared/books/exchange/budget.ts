import { addUp, parseAmount } from "../../core/money.ts";
import { Refusal } from "../../core/refusal.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import { scientific } from "../../finance/statement/cells.ts";
import { SEPARATORS, split, type TableRow } from "../../finance/statement/table.ts";
import type { Budget, BudgetChange } from "../contracts/reports.ts";

export const MAX_BUDGET_BYTES = 1_000_000;
const MAX_LINES = 1_000;
const MAX_CELL_LENGTH = 200;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const CATEGORY = /^(?:category|account|line|item|name|description)\b/i;
const AMOUNT = /\b(?:budget(?:ed)?|amount|total|annual|year)\b/i;
const NOT_THE_BUDGET = /\b(?:actuals?|last|prior|previous|variance|difference|remaining)\b/i;
const TOTAL = /^(?:(?:grand |sub-?)?totals?|net|surplus|deficit|change in net)\b/i;

const refusal = (cause: string): Refusal => new Refusal(422, `The budget is unchanged. ${cause}`);

const isHeader = ({ cells }: TableRow): boolean =>
  cells.some((cell) => CATEGORY.test(cell)) && cells.filter(Boolean).length > 1;

/** As `2025-03`, `Mar` or `March 2025`. A heading that names another year is not this month's. */
function headsMonth(heading: string, month: string): boolean {
  const [, word = "", year = ""] = /^([a-z]{3,9})\.?[ '/-]*(\d\d|\d{4})?$/.exec(heading.toLowerCase()) ?? [];
  const name = MONTHS[Number(month.slice(5)) - 1] ?? "";
  return heading.startsWith(month) || (word !== "" && name.startsWith(word) && month.slice(0, 4).endsWith(year));
}

/** The column of the year's amount. Where several could be it, none is guessed. */
function amountColumn(headings: string[], category: number, year: string): number | undefined {
  const others = [...headings.keys()].filter((at) => at !== category && !NOT_THE_BUDGET.test(headings[at] ?? ""));
  const headed = (test: (heading: string) => boolean): number[] => others.filter((at) => test(headings[at] ?? ""));
  const ofThisYear = (heading: string): boolean => heading.includes(year) || !/\d{4}/.test(heading);
  const [only, second] = headed((heading) => ofThisYear(heading) && (AMOUNT.test(heading) || heading === year));
  if (second !== undefined)
    throw refusal(`Both "${headings[only ?? 0]}" and "${headings[second]}" could be the budget. Leave one out.`);
  return only;
}

/** A table of categories, each with the year's amount or one for each month. Headings and totals among them are passed over. */
export function readBudget(text: DocumentText, { months, currency, lines: known }: Budget): BudgetChange["lines"] {
  const printed = text.lines.map((line) => line.text);
  // A statement's table is known by its dates, and a budget has none. Its separator is the one that gives it a header.
  const table = SEPARATORS.map((separator) => [...split(printed, separator)]).find((rows) => rows.some(isHeader)) ?? [];
  if (table.length > MAX_LINES) throw refusal(`The table has over ${MAX_LINES} rows.`);
  const header = table.find(isHeader);
  const headings = header?.cells ?? [];
  const category = headings.findIndex((cell) => CATEGORY.test(cell));
  const monthly = months.map((month) => headings.findIndex((heading) => headsMonth(heading, month)));
  const byMonth = monthly.every((at) => at >= 0);
  const yearly = amountColumn(
    headings.map((heading, at) => (monthly.includes(at) ? "" : heading)),
    category,
    months[0]?.slice(0, 4) ?? "",
  );
  if (!header || (!byMonth && yearly === undefined))
    throw refusal(
      `The table needs a column headed Category, and one headed Budget or one for each month from ${months[0]}.`,
    );
  const names = new Set(known.map(({ name }) => name.toLowerCase()));

  const lines = table.flatMap(({ line, cells }): BudgetChange["lines"] => {
    const name = (cells[category] ?? "").slice(0, MAX_CELL_LENGTH);
    const fault = (cause: string): Refusal => refusal(`Line ${line + 1}: ${cause}.`);
    if (line <= header.line || (TOTAL.test(name) && !names.has(name.toLowerCase()))) return [];
    function cents(at: number | undefined): number | null {
      const cell = (cells[at ?? -1] ?? "").slice(0, MAX_CELL_LENGTH);
      if (/^\$? ?[-–]?$/.test(cell)) return null;
      const amount = parseAmount(scientific(cell) ?? cell, "typed", { round: true });
      if (amount === null || amount < 0) throw fault(`"${cell}" is not an amount of zero or more`);
      const code = /[A-Z]{3}/.exec(cell)?.[0] ?? { "€": "EUR", "£": "GBP" }[/[€£]/.exec(cell)?.[0] ?? ""];
      if (code && code !== currency) throw fault(`"${cell}" is not in ${currency}`);
      return amount;
    }
    if (cells.findLastIndex(Boolean) >= headings.length)
      throw fault("it has more cells than the header; put quotes around an amount with a comma");
    const [total, parts] = [cents(yearly), byMonth ? monthly.map(cents) : []];
    const hasMonths = parts.some((part) => part !== null);
    if (total === null && !hasMonths) return [];
    if (!name) throw fault("it has an amount and no category");
    if (!hasMonths) return [{ category: name, amount_cents: total }];
    const amounts = parts.map((part) => part ?? 0);
    // A sheet's twelfths are each rounded to the cent.
    if (total !== null && Math.abs(total - addUp(amounts)) > 6) throw fault("its months do not add up to its total");
    return [{ category: name, months: amounts }];
  });
  if (lines.length === 0) throw refusal("The table has no category with an amount.");
  return lines;
}
