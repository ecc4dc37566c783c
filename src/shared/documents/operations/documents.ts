import { z } from "zod";
import { EntityQuery } from "../../books/contracts/entities.ts";
import { Correction } from "../../books/contracts/postings.ts";
import { IdParam, operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { DocumentText } from "../../finance/contracts/text.ts";
import { Document, DocumentFilter } from "../contracts/documents.ts";
import { ReviewQueue } from "../contracts/queue.ts";

export const listDocuments = operation({
  route: "GET /v1/documents",
  summary: "List documents, oldest first",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape).extend(DocumentFilter.shape),
  output: pageOf(Document),
  replies: { 200: "A page of documents" },
});

export const getReviewQueue = operation({
  route: "GET /v1/review",
  summary: "Every question that waits for a person",
  roles: READERS,
  query: EntityQuery.extend({ limit: PageQuery.shape.limit.describe("Of each sort") }),
  output: ReviewQueue,
  replies: { 200: "The queue" },
});

export const getDocument = operation({
  route: "GET /v1/documents/{id}",
  summary: "A document, its reading and its verdict",
  roles: ["uploader", "trainer", "viewer", "treasurer"],
  output: Document,
  replies: { 200: "The document" },
});

export const getDocumentFile = operation({
  route: "GET /v1/documents/{id}/file",
  summary: "The file as it was sent",
  roles: READERS,
  replies: { 200: { description: "Its bytes" } },
});

export const getDocumentText = operation({
  route: "GET /v1/documents/{id}/text",
  summary: "The document's lines, with their boxes where it has pages",
  roles: READERS,
  output: DocumentText,
  replies: { 200: "The text" },
});

export const correctDocument = operation({
  route: "POST /v1/documents/{id}/correction",
  summary: "Fix or confirm a reading",
  description: "It updates the books, teaches the vendor and its category, and makes a case for the loop.",
  roles: ["treasurer"],
  input: Correction,
  output: Document,
  replies: { 200: "The document, now posted" },
});

export const getDocumentPage = operation({
  route: "GET /v1/documents/{id}/pages/{page}",
  summary: "A page of a PDF or a picture, as a JPEG",
  roles: READERS,
  params: IdParam.extend({ page: z.coerce.number().int().min(1).max(9_999) }),
  replies: { 200: { description: "The page, in the frame of its lines' boxes" } },
});
