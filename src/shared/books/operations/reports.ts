import { z } from "zod";
import { Currency } from "../../core/cents.ts";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Changed } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import {
  Activities,
  Allocation,
  AllocationChange,
  Budget,
  BudgetChange,
  BudgetYear,
  FigureRows,
  FigureRowsQuery,
  Report,
  ReportQuery,
} from "../contracts/reports.ts";

const asked = { roles: READERS, query: ReportQuery.extend(EntityQuery.shape) } as const;
const report = { ...asked, output: Report, replies: { 200: "The report" } } as const;
const csv = {
  ...asked,
  summary: "The report of the same name, as CSV",
  replies: { 200: { description: "The file" } },
} as const;

export const getActivities = operation({
  ...report,
  route: "GET /v1/reports/activities",
  summary: "Income and expenses, against the budget and last year",
  description:
    "On the cash basis, a charge to a card is a payment, a part payment is shared between line items in proportion, and a typed or imported expense counts only once it is paid. With both ends given, it shows the budget of each month touched and, for up to a year, the same days a year before.",
  output: Activities,
});

export const getCash = operation({
  ...report,
  route: "GET /v1/reports/cash",
  summary: "Cash by account and by fund, with what is owed",
  description:
    "A column Other appears where the rows do not explain the balances. The money in no fund is blank until every account has a balance. What is owed is what was unpaid at the period's end. It shows balances as they were, so a late row changes it even in a closed month.",
});

export const getFunctionalExpenses = operation({
  ...report,
  route: "GET /v1/reports/functional-expenses",
  summary: "Expenses on the lines of Form 990, Part IX, by program, management and fundraising",
  description:
    "A category of your own is on line 24 until it is moved. Expenses with no category have their own column.",
});

export const getPayeeTotals = operation({
  ...report,
  route: "GET /v1/reports/payees",
  summary: "What each payee was paid in a calendar year, for Form 1099; by default the last year with a payment",
  description:
    "Any other period stands for the year in which it ends. Payments by card, PayPal, Venmo or Cash App are set apart, since the processor reports them on Form 1099-K; Zelle is direct. The lower thresholds for royalties, for attorneys and of the states are not applied.",
});

export const getGiverTotals = operation({
  ...report,
  route: "GET /v1/reports/givers",
  summary: "What each giver gave; by default in the last year with income",
  description: "Gifts and grants are the income on line 1 of Form 990, Part VIII. Other income stands beside them.",
});

/** Each report's operation, and that of its CSV. */
export const REPORTS = {
  activities: { json: getActivities, csv: operation({ ...csv, route: "GET /v1/reports/activities.csv" }) },
  cash: { json: getCash, csv: operation({ ...csv, route: "GET /v1/reports/cash.csv" }) },
  "functional-expenses": {
    json: getFunctionalExpenses,
    csv: operation({ ...csv, route: "GET /v1/reports/functional-expenses.csv" }),
  },
  payees: { json: getPayeeTotals, csv: operation({ ...csv, route: "GET /v1/reports/payees.csv" }) },
  givers: { json: getGiverTotals, csv: operation({ ...csv, route: "GET /v1/reports/givers.csv" }) },
} as const;

export const listFigureRows = operation({
  route: "GET /v1/reports/rows",
  summary: "The rows that sum to one figure of a report, each with its papers. The figure carries this query",
  roles: READERS,
  query: FigureRowsQuery.extend(EntityQuery.shape),
  output: FigureRows,
  replies: { 200: "A page of rows, the oldest first" },
});

const params = z.object({ year: BudgetYear });
const BudgetQuery = EntityQuery.extend({ currency: Currency.optional() });

export const getBudget = operation({
  route: "GET /v1/budgets/{year}",
  summary: "The budget of a year, or of the twelve months from YYYY-MM",
  roles: READERS,
  params,
  query: BudgetQuery,
  output: Budget,
  replies: { 200: "The budget" },
});

export const editBudget = operation({
  route: "PATCH /v1/budgets/{year}",
  summary: "Set the budget of some categories, and leave the others",
  roles: ["treasurer"],
  params,
  query: EntityQuery,
  input: BudgetChange,
  output: Budget.extend(Changed.shape),
  replies: { 200: "The budget" },
});

export const importBudget = operation({
  route: "POST /v1/budgets/{year}/import",
  summary: "Set the budget from a table of categories, with an amount or twelve, whole or not at all",
  description:
    "It needs a column Category, and one headed Budget or twelve headed by the months. Headings and totals among the rows are passed over, and categories that it does not name keep their budget.",
  roles: ["treasurer"],
  params,
  query: BudgetQuery,
  file: true,
  output: Budget.extend(Changed.shape),
  replies: { 200: "The budget" },
});

export const listAllocations = operation({
  route: "GET /v1/allocations",
  summary: "Each expense category's line of Form 990, and its shares of program, management and fundraising",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape),
  output: pageOf(Allocation),
  replies: { 200: "A page of categories" },
});

export const editAllocation = operation({
  route: "PATCH /v1/allocations/{id}",
  summary: "Share a category by percentages, or put it on another line of Form 990",
  description: "To change a closed month's shares, reopen it. `GET /v1/reports/expenses` applies no shares.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: AllocationChange,
  output: Allocation.extend(Changed.shape),
  replies: { 200: "The category" },
});
