import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { fileKey } from "../contracts/documents.ts";
import { correct } from "../correct.ts";
import { findDocument } from "../intake/receive.ts";
import { textOfDocument } from "../intake/text.ts";
import * as ops from "../operations/documents.ts";
import { pagePicture } from "../page-picture.ts";
import { reviewQueue } from "../queue.ts";
import { listDocuments, showDocument } from "../show.ts";
import { fileResponse } from "./file-response.ts";
import { textResponse } from "./text-response.ts";

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listDocuments, (services, { query: { entity, ...query } }) => listDocuments(services, entity, query)),
  handle(ops.getReviewQueue, (services, { query }) => reviewQueue(services, query)),
  handle(ops.getDocument, (services, { params }) => showDocument(services, params.id)),
  handle(ops.getDocumentFile, async (services, { params }) => {
    const document = await findDocument(services, params.id);
    const body = await services.files.stream(fileKey(document.sha256));
    if (!body) throw new Refusal(404, "The file is missing from storage. Upload it again.");
    return fileResponse(body, document);
  }),
  handle(ops.getDocumentText, async (services, { params }) => {
    const document = await findDocument(services, params.id);
    const result = await textOfDocument(services, document, { ocr: false });
    if (result.outcome !== "text") throw new Refusal(409, document.reason ?? "Its text has not been read.");
    return textResponse(result.text);
  }),
  handle(ops.correctDocument, (services, { actor, params, input }) => correct(services, params.id, input, actor)),
  handle(ops.getDocumentPage, async (services, { params: { id, page } }) => {
    const headers = { "content-type": "image/jpeg" };
    return new Response(await pagePicture(services, id, page), { headers });
  }),
];
