import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { Document } from "../../../src/shared/documents/contracts/documents.ts";
import { listEntries, typeEntries } from "../../../src/shared/documents/entries.ts";
import { MAX_TYPED_ENTRIES, PictureEntry, TypedEntry } from "../../../src/shared/finance/contracts/entries.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

const Typing = z.strictObject({ entries: z.array(TypedEntry).min(1).max(MAX_TYPED_ENTRIES) });

export const entries = router();

entries.openapi(
  {
    method: "get",
    path: "/v1/documents/{id}/entries",
    summary: "The entries of a pictured ledger or check, and which of them the bank has confirmed",
    request: { params: IdParam, query: PageQuery },
    responses: { 200: jsonReply(pageOf(PictureEntry), "In the order of the page"), ...refusals },
  },
  async (c) => c.json(slicePage(await listEntries(c.var.services, c.req.valid("param").id), c.req.valid("query")), 200),
);

entries.openapi(
  {
    method: "post",
    path: "/v1/documents/{id}/entries",
    summary: "Type entries of a pictured ledger or check",
    description:
      "Each replaces the whole of the entry with its `id`, and lasts through later readings. For a treasurer or the operator.",
    request: { params: IdParam, body: jsonBody(Typing) },
    responses: { 202: jsonReply(Document, "Queued to be read again"), ...refusals },
  },
  async (c) =>
    c.json(await typeEntries(c.var.services, c.req.valid("param").id, c.req.valid("json").entries, c.var.actor), 202),
);
