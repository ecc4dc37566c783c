import { z } from "@hono/zod-openapi";
import { Changed } from "../../../src/shared/books/contracts/editing.ts";
import { Attached, NewReference, ReferenceAudit, Repaired } from "../../../src/shared/books/contracts/exchange.ts";
import { auditJob, latestAudit } from "../../../src/shared/documents/exchange/audit.ts";
import { attachFiles } from "../../../src/shared/documents/exchange/import.ts";
import { EntityQuery, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const upkeep = router();

upkeep.openapi(
  {
    method: "post",
    path: "/v1/imports/references",
    summary: "Attach stored documents to expenses, never replacing a reference",
    request: { query: EntityQuery, body: jsonBody(z.strictObject({ references: z.array(NewReference).max(1_000) })) },
    responses: { 200: jsonReply(Changed.extend({ items: z.array(Attached) }), "The result of each"), ...refusals },
  },
  async (c) => {
    const { services, actor } = c.var;
    const attached = await attachFiles(services, c.req.valid("query").entity, c.req.valid("json").references, actor);
    return c.json(attached, 200);
  },
);

upkeep.openapi(
  {
    method: "post",
    path: "/v1/audits/references",
    summary: "Start the audit that every reference resolves",
    request: { query: EntityQuery },
    responses: { 202: jsonReply(z.object({ job_id: z.string() }), "Queued"), ...refusals },
  },
  async (c) => {
    const job = auditJob(c.req.valid("query").entity);
    await c.var.services.jobs.add([job]);
    return c.json({ job_id: job.id }, 202);
  },
);

upkeep.openapi(
  {
    method: "get",
    path: "/v1/audits/references",
    summary: "The latest finished audit",
    request: { query: EntityQuery },
    responses: { 200: jsonReply(ReferenceAudit, "What it found"), ...refusals },
  },
  async (c) => c.json(await latestAudit(c.var.services, c.req.valid("query").entity), 200),
);

upkeep.openapi(
  {
    method: "post",
    path: "/v1/repairs/shared-receipt",
    summary: "Move a statement that was filed as a receipt to document_url",
    request: { query: EntityQuery, body: jsonBody(z.strictObject({ document_id: z.string() })) },
    responses: {
      200: jsonReply(Repaired.extend(Changed.shape), "The expenses changed, and those left as they were"),
      ...refusals,
    },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.repairSharedReceipt(c.req.valid("json").document_id, c.var.actor), 200);
  },
);
