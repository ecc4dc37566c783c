import { fiscalYear } from "../../books/exchange/archive.ts";
import { reportCsv } from "../../books/exchange/csv.ts";
import { summarise } from "../../books/exchange/report.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { archive } from "../exchange/archive.ts";
import { beancountExport, csvExport, ordered, textStream } from "../exchange/export.ts";
import * as ops from "../operations/exports.ts";

const CSV = "text/csv; charset=utf-8";

const download = (body: ReadableStream | string, type: string, name: string): Response =>
  new Response(body, { headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` } });

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.exportCsv, async (services, { query: { entity, ...range } }) => {
    const books = await services.books(entity).exported(ordered(range), { documents: false });
    return download(textStream(csvExport(books)), CSV, "expenses.csv");
  }),
  handle(ops.exportBeancount, async (services, { query: { entity, ...range } }) => {
    const books = await services.books(entity).exported(ordered(range), { documents: false });
    return download(textStream(beancountExport(books)), "text/plain; charset=utf-8", "expenses.beancount");
  }),
  handle(ops.exportYear, async (services, { query: { entity, year, start_month } }) => {
    const zip = await archive(services, entity, fiscalYear(year, start_month));
    return download(zip, "application/zip", `books-${year}.zip`);
  }),
  handle(ops.getExpenseReport, async (services, { query: { entity, ...range } }) => {
    const { rows, unsorted } = await services.books(entity).report(ordered(range));
    return summarise(rows, unsorted);
  }),
  handle(ops.getExpenseReportCsv, async (services, { query: { entity, ...range } }) =>
    download(reportCsv(await services.books(entity).reportRows(ordered(range))), CSV, "report.csv"),
  ),
];
