import { z } from "zod";
import { EntityQuery } from "../../books/contracts/entities.ts";
import { DateRange, ExpenseReport } from "../../books/contracts/exchange.ts";
import { operation, READERS } from "../../core/operation.ts";

const RangeQuery = DateRange.extend(EntityQuery.shape);
const YearQuery = EntityQuery.extend({
  year: z.coerce.number().int().min(1900).max(2999).describe("The year in which the fiscal year starts"),
  start_month: z.coerce.number().int().min(1).max(12).default(1),
});

export const exportCsv = operation({
  route: "GET /v1/exports/expenses.csv",
  summary: "The expenses by date, as expenses.csv",
  roles: READERS,
  query: RangeQuery,
  replies: { 200: { description: "The file" } },
});

export const exportBeancount = operation({
  route: "GET /v1/exports/expenses.beancount",
  summary: "The expenses by date, as expenses.beancount",
  roles: READERS,
  query: RangeQuery,
  replies: { 200: { description: "The file" } },
});

export const exportYear = operation({
  route: "GET /v1/exports/year.zip",
  summary: "A fiscal year with its documents",
  roles: READERS,
  query: YearQuery,
  replies: { 200: { description: "The archive" } },
});

export const getExpenseReport = operation({
  route: "GET /v1/reports/expenses",
  summary: "Spending by month, category and functional class",
  roles: READERS,
  query: RangeQuery,
  output: ExpenseReport,
  replies: { 200: "The sums, in each currency" },
});

export const getExpenseReportCsv = operation({
  route: "GET /v1/reports/expenses.csv",
  summary: "The rows of that report, as CSV",
  roles: READERS,
  query: RangeQuery,
  replies: { 200: { description: "The file" } },
});
