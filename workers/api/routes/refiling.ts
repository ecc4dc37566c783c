import { z } from "@hono/zod-openapi";
import { Document } from "../../../src/shared/documents/contracts/documents.ts";
import { join, split } from "../../../src/shared/documents/pages.ts";
import { answer, reclassify, retry } from "../../../src/shared/documents/refile.ts";
import { DocumentKind } from "../../../src/shared/finance/contracts/kinds.ts";
import { StatementAnswer } from "../../../src/shared/finance/contracts/statement.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

const MOST_PAGES = 100;
const queued = { 202: jsonReply(Document, "Queued to be read again"), ...refusals };

const Parts = z.strictObject({
  parts: z
    .array(z.array(z.int().min(1)).min(1).max(MOST_PAGES))
    .min(1)
    .max(MOST_PAGES)
    .optional()
    .describe("The pages of each part, from 1; a page in no part is left out. Without it, each page is a part"),
});
const Joining = z.strictObject({ ids: z.array(z.string()).min(2).max(MOST_PAGES), kind: DocumentKind.optional() });

export const refiling = router();

refiling.openapi(
  {
    method: "post",
    path: "/v1/documents/{id}/retry",
    summary: "Read a held or failed document again",
    request: { params: IdParam },
    responses: queued,
  },
  async (c) => c.json(await retry(c.var.services, c.req.valid("param").id), 202),
);

refiling.openapi(
  {
    method: "post",
    path: "/v1/documents/{id}/answer",
    summary: "Settle what a held statement or ledger could not, or change how a posted one is read",
    description:
      "The sign, date order, decimal mark, currency and columns are remembered for the layout. Files that were posted on an answer that this one replaces are read again.",
    request: { params: IdParam, body: jsonBody(StatementAnswer) },
    responses: queued,
  },
  async (c) => c.json(await answer(c.var.services, c.req.valid("param").id, c.req.valid("json"), c.var.actor), 202),
);

refiling.openapi(
  {
    method: "post",
    path: "/v1/documents/{id}/reclassify",
    summary: "Read a document again as another kind",
    request: { params: IdParam, body: jsonBody(z.strictObject({ kind: DocumentKind })) },
    responses: queued,
  },
  async (c) =>
    c.json(await reclassify(c.var.services, c.req.valid("param").id, c.req.valid("json").kind, c.var.actor), 202),
);

refiling.openapi(
  {
    method: "post",
    path: "/v1/documents/{id}/split",
    summary: "Cut a batch scan into documents",
    request: { params: IdParam, body: jsonBody(Parts) },
    responses: { 202: jsonReply(z.object({ ids: z.array(z.string()) }), "The parts, queued"), ...refusals },
  },
  async (c) =>
    c.json({ ids: await split(c.var.services, c.req.valid("param").id, c.req.valid("json").parts, c.var.actor) }, 202),
);

refiling.openapi(
  {
    method: "post",
    path: "/v1/documents/join",
    summary: "Make one document of pages that were sent apart",
    request: { body: jsonBody(Joining) },
    responses: { 202: jsonReply(z.object({ id: z.string() }), "The whole, queued"), ...refusals },
  },
  async (c) => {
    const { ids, kind = null } = c.req.valid("json");
    return c.json({ id: await join(c.var.services, ids, kind, c.var.actor) }, 202);
  },
);
