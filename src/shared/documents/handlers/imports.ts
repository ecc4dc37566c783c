import { type Handler, handlerFor } from "../../core/handler.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { auditJob, latestAudit } from "../exchange/audit.ts";
import { attachFiles, importTable } from "../exchange/import.ts";
import * as ops from "../operations/imports.ts";

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.importExpenses, (services, { actor, query }) => importTable(services, query, actor)),
  handle(ops.importReferences, async (services, { actor, query, input }) => {
    const attached = await attachFiles(services, query.entity, input.references, actor);
    return attached;
  }),
  handle(ops.auditReferences, async (services, { query }) => {
    const job = auditJob(query.entity);
    await services.jobs.add([job]);
    return { job_id: job.id };
  }),
  handle(ops.getReferenceAudit, (services, { query }) => latestAudit(services, query.entity)),
  handle(ops.repairSharedReceipt, async (services, { actor, query, input }) => {
    const books = services.books(query.entity);
    return books.repairSharedReceipt(input.document_id, actor);
  }),
];
