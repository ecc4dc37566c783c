import type { Books } from "./contracts/books.ts";
import type { Report, ReportName, ReportQuery } from "./contracts/reports.ts";

const METHODS = {
  activities: "getActivities",
  cash: "getCash",
  "functional-expenses": "getFunctionalExpenses",
  payees: "getPayeeTotals",
  givers: "getGiverTotals",
} as const;

export const readReport = (books: Books, report: ReportName, query: ReportQuery): Promise<Report> =>
  books[METHODS[report]](query);
