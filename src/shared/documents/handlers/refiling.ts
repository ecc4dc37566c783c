import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { Document } from "../contracts/documents.ts";
import * as ops from "../operations/refiling.ts";
import { listEntries, typeEntries, voidDocument } from "../operations/refiling.ts";
import { join, split } from "../pages.ts";
import { answer, reclassify, retry } from "../refile.ts";

const queued = { 202: jsonReply(Document, "Queued to be read again"), ...refusals };

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listEntries, async (services, { params, query }) =>
    slicePage(await listEntries(services, params.id), query),
  ),
  handle(ops.typeEntries, (services, { actor, params, input }) =>
    typeEntries(services, params.id, input.entries, actor),
  ),
  handle(ops.retryDocument, async (services, { params }) =>
    Response.json(await retry(services, params.id), { status: 202 }),
  ),
  handle(ops.answerDocument, async (services, { actor, params, input }) =>
    Response.json(await answer(services, params.id, input, actor), { status: 202 }),
  ),
  handle(ops.reclassifyDocument, async (services, { actor, params, input }) =>
    Response.json(await reclassify(services, params.id, input.kind, actor), { status: 202 }),
  ),
  handle(ops.splitDocument, async (services, { actor, params, input }) => ({
    ids: await split(services, params.id, input.parts, actor),
  })),
  handle(ops.joinDocuments, async (services, { actor, input: { ids, kind = null } }) => ({
    id: await join(services, ids, kind, actor),
  })),
  handle(ops.voidDocument, (services, { actor, params, input }) =>
    voidDocument(services, params.id, input.reason, actor),
  ),
];
