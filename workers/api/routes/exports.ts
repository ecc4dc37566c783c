import { z } from "@hono/zod-openapi";
import { DateRange, ExpenseReport } from "../../../src/shared/books/contracts/exchange.ts";
import { fiscalYear } from "../../../src/shared/books/exchange/archive.ts";
import { reportCsv } from "../../../src/shared/books/exchange/csv.ts";
import { summarise } from "../../../src/shared/books/exchange/report.ts";
import { archive } from "../../../src/shared/documents/exchange/archive.ts";
import { beancountExport, csvExport, ordered, textStream } from "../../../src/shared/documents/exchange/export.ts";
import { EntityQuery, jsonReply, refusals, router } from "../router.ts";

const CSV = "text/csv; charset=utf-8";
const RangeQuery = DateRange.extend(EntityQuery.shape);
const YearQuery = EntityQuery.extend({
  year: z.coerce.number().int().min(1900).max(2999).describe("The year in which the fiscal year starts"),
  start_month: z.coerce.number().int().min(1).max(12).default(1),
});

const download = (body: ReadableStream | string, type: string, name: string): Response =>
  new Response(body, { headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` } });

export const exported = router();

for (const [name, type, write] of [
  ["expenses.csv", CSV, csvExport],
  ["expenses.beancount", "text/plain; charset=utf-8", beancountExport],
] as const) {
  exported.openapi(
    {
      method: "get",
      path: `/v1/exports/${name}`,
      summary: `The expenses by date, as ${name}`,
      request: { query: RangeQuery },
      responses: { 200: { description: "The file" }, ...refusals },
    },
    async (c) => {
      const { entity, ...range } = c.req.valid("query");
      const books = await c.var.services.books(entity).exported(ordered(range), { documents: false });
      return download(textStream(write(books)), type, name);
    },
  );
}

exported.openapi(
  {
    method: "get",
    path: "/v1/exports/year.zip",
    summary: "A fiscal year with its documents",
    request: { query: YearQuery },
    responses: { 200: { description: "The archive" }, ...refusals },
  },
  async (c) => {
    const { entity, year, start_month } = c.req.valid("query");
    const zip = await archive(c.var.services, entity, fiscalYear(year, start_month));
    return download(zip, "application/zip", `books-${year}.zip`);
  },
);

exported.openapi(
  {
    method: "get",
    path: "/v1/reports/expenses",
    summary: "Spending by month, category and functional class",
    request: { query: RangeQuery },
    responses: { 200: jsonReply(ExpenseReport, "The sums, in each currency"), ...refusals },
  },
  async (c) => {
    const { entity, ...range } = c.req.valid("query");
    const { rows, unsorted } = await c.var.services.books(entity).report(ordered(range));
    return c.json(summarise(rows, unsorted), 200);
  },
);

exported.openapi(
  {
    method: "get",
    path: "/v1/reports/expenses.csv",
    summary: "The rows of that report, as CSV",
    request: { query: RangeQuery },
    responses: { 200: { description: "The file" }, ...refusals },
  },
  async (c) => {
    const { entity, ...range } = c.req.valid("query");
    return download(reportCsv(await c.var.services.books(entity).reportRows(ordered(range))), CSV, "report.csv");
  },
);
