import { z } from "@hono/zod-openapi";
import { Correction } from "../../../src/shared/books/contracts/postings.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { Document, DocumentFilter, fileKey } from "../../../src/shared/documents/contracts/documents.ts";
import { correct } from "../../../src/shared/documents/correct.ts";
import { findDocument } from "../../../src/shared/documents/intake/receive.ts";
import { textOfDocument } from "../../../src/shared/documents/intake/text.ts";
import { pagePicture } from "../../../src/shared/documents/page-picture.ts";
import { listDocuments, showDocument } from "../../../src/shared/documents/show.ts";
import { DocumentText } from "../../../src/shared/finance/contracts/text.ts";
import { fileResponse } from "../file-response.ts";
import { EntityQuery, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";
import { textResponse } from "../text-response.ts";

export const documents = router();

documents.openapi(
  {
    method: "get",
    path: "/v1/documents",
    summary: "List documents, oldest first",
    request: { query: PageQuery.extend(EntityQuery.shape).extend(DocumentFilter.shape) },
    responses: { 200: jsonReply(pageOf(Document), "A page of documents"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await listDocuments(c.var.services, entity, query), 200);
  },
);

documents.openapi(
  {
    method: "get",
    path: "/v1/documents/{id}",
    summary: "A document, its reading and its verdict",
    request: { params: IdParam },
    responses: { 200: jsonReply(Document, "The document"), ...refusals },
  },
  async (c) => c.json(await showDocument(c.var.services, c.req.valid("param").id), 200),
);

documents.openapi(
  {
    method: "get",
    path: "/v1/documents/{id}/file",
    summary: "The file as it was sent",
    request: { params: IdParam },
    responses: { 200: { description: "Its bytes" }, ...refusals },
  },
  async (c) => {
    const document = await findDocument(c.var.services, c.req.valid("param").id);
    const body = await c.var.services.files.stream(fileKey(document.sha256));
    if (!body) throw new Refusal(404, "The file is missing from storage. Upload it again.");
    return fileResponse(body, document);
  },
);

documents.openapi(
  {
    method: "get",
    path: "/v1/documents/{id}/text",
    summary: "The document's lines, with their boxes where it has pages",
    request: { params: IdParam },
    responses: { 200: jsonReply(DocumentText, "The text"), ...refusals },
  },
  async (c) => {
    const document = await findDocument(c.var.services, c.req.valid("param").id);
    const result = await textOfDocument(c.var.services, document, { ocr: false });
    if (result.outcome !== "text") throw new Refusal(409, document.reason ?? "Its text has not been read.");
    return textResponse(result.text);
  },
);

documents.openapi(
  {
    method: "post",
    path: "/v1/documents/{id}/correction",
    summary: "Fix or confirm a reading",
    description: "It updates the books, teaches the vendor and its category, and makes a case for the loop.",
    request: { params: IdParam, body: jsonBody(Correction) },
    responses: { 200: jsonReply(Document, "The document, now posted"), ...refusals },
  },
  async (c) => c.json(await correct(c.var.services, c.req.valid("param").id, c.req.valid("json"), c.var.actor), 200),
);

documents.openapi(
  {
    method: "get",
    path: "/v1/documents/{id}/pages/{page}",
    summary: "A page of a PDF or a picture, as a JPEG",
    request: { params: IdParam.extend({ page: z.coerce.number().int().min(1).max(9_999) }) },
    responses: { 200: { description: "The page, in the frame of its lines' boxes" }, ...refusals },
  },
  async (c) => {
    const { id, page } = c.req.valid("param");
    const headers = { "content-type": "image/jpeg" };
    return new Response(await pagePicture(c.var.services, id, page), { headers });
  },
);
