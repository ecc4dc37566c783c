import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import type { BackupDeps } from "../contracts/deps.ts";
import { forgetIdle } from "../idle.ts";
import * as ops from "../operations/restore.ts";
import { beginRestore, currentRestore, finishRestore, takeRows } from "../restore.ts";

const handle = handlerFor<BackupDeps>();

export const handlers: Handler<BackupDeps>[] = [
  handle(ops.startRestore, async (services, { input }) => {
    const id = services.newId("restore");
    await beginRestore(services.vault(), id, input).finally(forgetIdle);
    return { id };
  }),
  handle(ops.restoreRows, async (services, { params, input: { store, schema, ...load } }) => {
    await takeRows(services.vault(), params.id, { store, schema }, load);
    return {};
  }),
  handle(ops.restoreFile, async (services, { request, params, query }) => {
    const vault = services.vault();
    await currentRestore(vault, params.id);
    // The body is streamed to R2, which takes only a stream of known length.
    if (!request.headers.get("content-length")) throw new Refusal(422, "Send the file with a Content-Length.");
    await vault.files.put(query, request.body);
    return {};
  }),
  handle(ops.completeRestore, (services, { actor, params, input }) =>
    finishRestore(services, services.vault(), params.id, input, actor),
  ),
];
