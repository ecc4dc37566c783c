import { fiscalYear } from "../../books/exchange/archive.ts";
import { reportCsv } from "../../books/exchange/csv.ts";
import { summarise } from "../../books/exchange/report.ts";
import { forgetEntity } from "../../books/index.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import { audit } from "../../work/contracts/audit.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { deleteBooks } from "../delete-books.ts";
import { archive, beancountExport, csvExport, ordered, textStream } from "../exports.ts";
import { attachFiles, auditJob, importTable, latestAudit } from "../imports.ts";
import * as ops from "../operations/books.ts";
import { nameEntity, reconsider } from "../reconsider.ts";

const CSV = "text/csv; charset=utf-8";

const download = (body: ReadableStream | string, type: string, name: string): Response =>
  new Response(body, { headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` } });

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listEntities, async (services, { query }) => slicePage(await services.entities.list(), query)),
  handle(ops.putEntity, async (services, { actor, input: entity }) => {
    await nameEntity(services, entity);
    await audit(services, actor, "entity.named", entity.key, entity);
    return entity;
  }),
  handle(ops.deleteEntity, async (services, { actor, params }) => {
    const deleted = await deleteBooks(services, params.key, actor);
    forgetEntity(deleted.key);
    return deleted;
  }),
  handle(ops.getSettings, (services, { query }) => services.books(query.entity).settings()),
  handle(ops.changeSettings, async (services, { actor, query: { entity }, input }) => {
    const outcome = await services.books(entity).changeSettings(input, actor);
    if (outcome.changed) await services.documents.reread({ entity });
    await reconsider(services, entity);
    return { ...outcome.settings, change_id: outcome.change_id };
  }),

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

  handle(ops.importExpenses, (services, { actor, query }) => importTable(services, query, actor)),
  handle(ops.importReferences, (services, { actor, query, input }) =>
    attachFiles(services, query.entity, input.references, actor),
  ),
  handle(ops.auditReferences, async (services, { query }) => {
    const job = auditJob(query.entity);
    await services.jobs.add([job]);
    return { job_id: job.id };
  }),
  handle(ops.getReferenceAudit, (services, { query }) => latestAudit(services, query.entity)),
  handle(ops.repairSharedReceipt, (services, { actor, query, input }) =>
    services.books(query.entity).repairSharedReceipt(input.document_id, actor),
  ),
];
