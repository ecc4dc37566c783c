import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { listEntries, typeEntries } from "../entries.ts";
import * as ops from "../operations/refiling.ts";
import { join, split } from "../pages.ts";
import { answer, reclassify, retry } from "../refile.ts";
import { voidDocument } from "../void.ts";

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listEntries, async (services, { params, query }) =>
    slicePage(await listEntries(services, params.id), query),
  ),
  handle(ops.typeEntries, (services, { actor, params, input }) =>
    typeEntries(services, params.id, input.entries, actor),
  ),
  handle(ops.retryDocument, async (services, { params }) => await retry(services, params.id)),
  handle(
    ops.answerDocument,
    async (services, { actor, params, input }) => await answer(services, params.id, input, actor),
  ),
  handle(
    ops.reclassifyDocument,
    async (services, { actor, params, input }) => await reclassify(services, params.id, input.kind, actor),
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
