import type { Edited } from "../../books/contracts/editing.ts";
import { fiscalYear } from "../../books/exchange/archive.ts";
import { reportCsv } from "../../books/exchange/csv.ts";
import { summarise } from "../../books/exchange/report.ts";
import { forgetEntity } from "../../books/index.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Settings, SettingsChange } from "../../finance/contracts/directory.ts";
import { settingsIn } from "../../finance/countries.ts";
import { audit } from "../../work/contracts/audit.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { deleteBooks } from "../delete-books.ts";
import { archive, beancountExport, csvExport, incomeExport, journalExport, ordered, textStream } from "../exports.ts";
import { attachFiles, auditJob, importTable, latestAudit } from "../imports.ts";
import * as ops from "../operations/books.ts";
import { nameEntity, reconsider } from "../reconsider.ts";

export const CSV = "text/csv; charset=utf-8";

export const download = (body: ReadableStream | string, type: string, name: string): Response =>
  new Response(body, { headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` } });

async function changeSettings(
  services: DocumentsDeps,
  entity: string,
  wanted: SettingsChange,
  actor: string,
): Edited<Settings> {
  const outcome = await services.books(entity).changeSettings(wanted, actor);
  if (outcome.changed) await services.documents.reread({ entity });
  await reconsider(services, entity);
  return { ...outcome.settings, change_id: outcome.change_id };
}

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listEntities, async (services, { query }) => slicePage(await services.entities.list(), query)),
  handle(ops.putEntity, async (services, { actor, query: { only_new }, input: entity }) => {
    const taken = only_new && (await services.entities.list()).find(({ key }) => key === entity.key);
    if (taken)
      throw new Refusal(409, `There are already books with the key "${taken.key}": ${taken.name}. Choose another key.`);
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
  handle(ops.changeSettings, (services, { actor, query, input }) =>
    changeSettings(services, query.entity, input, actor),
  ),
  handle(ops.setUp, async (services, { actor, query: { entity: key }, input: { name, country } }) => {
    const settings = settingsIn(country);
    if (!settings)
      throw new Refusal(422, `"${country}" is not a country that Mazda knows. Give its two letters, such as US or GB.`);
    await nameEntity(services, { key, name });
    await audit(services, actor, "entity.named", key, { key, name });
    await changeSettings(services, key, settings, actor);
    return { name, ...settings };
  }),

  handle(ops.exportCsv, async (services, { query: { entity, ...range } }) => {
    const books = await services.books(entity).exported(ordered(range));
    return download(textStream(csvExport(books)), CSV, "expenses.csv");
  }),
  handle(ops.exportBeancount, async (services, { query: { entity, ...range } }) => {
    const books = await services.books(entity).exportedJournal(ordered(range), { archive: false });
    return download(textStream(beancountExport(books)), "text/plain; charset=utf-8", "expenses.beancount");
  }),
  handle(ops.exportIncome, async (services, { query: { entity, ...range } }) => {
    const entries = await services.books(entity).exportedIncome(ordered(range));
    return download(textStream(incomeExport(entries)), CSV, "income.csv");
  }),
  handle(ops.exportJournal, async (services, { query: { entity, ...range } }) => {
    const books = await services.books(entity).exportedJournal(ordered(range), { archive: false });
    return download(textStream(journalExport(books)), CSV, "journal.csv");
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
