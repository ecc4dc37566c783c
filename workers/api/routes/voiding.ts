import { z } from "@hono/zod-openapi";
import { Changed, Reason } from "../../../src/shared/books/contracts/editing.ts";
import { Document } from "../../../src/shared/documents/contracts/documents.ts";
import { voidDocument } from "../../../src/shared/documents/void.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const voiding = router();

voiding.openapi(
  {
    method: "post",
    path: "/v1/documents/{id}/void",
    summary: "Take a personal or mistaken upload out of the books",
    description: "The file is kept. It shows as failed, and a retry brings it back.",
    request: { params: IdParam, body: jsonBody(z.strictObject({ reason: Reason.default("no reason given") })) },
    responses: { 200: jsonReply(Document.extend(Changed.shape), "The document"), ...refusals },
  },
  async (c) =>
    c.json(await voidDocument(c.var.services, c.req.valid("param").id, c.req.valid("json").reason, c.var.actor), 200),
);
