import { ReportName } from "../../books/contracts/reports.ts";
import { MAX_BUDGET_BYTES, readBudget } from "../../books/exchange/budget.ts";
import { reportToCsv } from "../../books/exchange/report-text.ts";
import { readReport } from "../../books/index.ts";
import { importBudget, REPORTS } from "../../books/operations/reports.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { CSV, download } from "./books.ts";

const MAX_BUDGET_LINES = 2_000;

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  ...ReportName.options.map((name) =>
    handle(REPORTS[name].csv, async ({ books }, { query: { entity, ...query } }) => {
      const report = await readReport(books(entity), name, query);
      return download(reportToCsv(report), CSV, `${[name, report.from, report.to].filter(Boolean).join("_")}.csv`);
    }),
  ),
  handle(importBudget, async (services, { actor, params: { year }, query: { entity, currency, bytes } }) => {
    const extracted = await services.extractText(bytes);
    if (
      extracted.outcome !== "text" ||
      bytes.length > MAX_BUDGET_BYTES ||
      extracted.text.lines.length > MAX_BUDGET_LINES
    )
      throw new Refusal(422, "A budget is imported from an XLSX or CSV table of up to 1 MB and 1,000 rows.");
    const books = services.books(entity);
    const lines = readBudget(extracted.text, await books.getBudget({ year, currency }));
    return books.editBudget({ year, currency, lines }, actor);
  }),
];
