import { sha256 } from "../core/digest.ts";
import { type Handler, handlerFor } from "../core/handler.ts";
import { Refusal } from "../core/refusal.ts";
import { BACKUP_FORMAT, D1, type Readable, type RowsQuery, type RowsReply, type Vault } from "./contracts/backup.ts";
import type { BackupDeps } from "./contracts/deps.ts";
import { forgetIdle } from "./idle.ts";
import { dropMoment, keepMoment } from "./moment.ts";
import * as ops from "./operations.ts";
import { beginRestore, currentRestore, finishRestore, takeRows } from "./restore.ts";

const storeOf = (vault: Vault, store: string): Readable => (store === D1 ? vault.evidence : vault.object(store));

/** Rows that the caller already has, by their digest, are not sent again. */
async function rowsUnless(store: Readable, query: RowsQuery, known: string | null): Promise<RowsReply> {
  const page = await store.rows(query);
  if (!page) return null;
  const digest = await sha256(page.rows);
  return { ...page, sha256: digest, rows: digest === known ? null : page.rows };
}

const handle = handlerFor<BackupDeps>();

export const handlers: Handler<BackupDeps>[] = [
  handle(ops.listStores, async (deps) => ({
    format: BACKUP_FORMAT,
    stores: [D1, ...(await deps.vault().objects())],
  })),
  handle(ops.getStoreHead, (deps, { query }) => storeOf(deps.vault(), query.store).head()),
  handle(ops.readStoreRows, (deps, { input: { store, known, ...query } }) =>
    rowsUnless(storeOf(deps.vault(), store), query, known),
  ),
  handle(ops.listStoredFiles, (deps, { query }) => deps.vault().files.list(query.cursor)),
  handle(ops.getStoredFile, async (deps, { query: { key, etag } }) => {
    const body = await deps.vault().files.get(key, etag);
    if (!body) throw new Refusal(404, `The file ${key} is gone, or has been replaced.`);
    return new Response(body, { headers: { "content-type": "application/octet-stream" } });
  }),
  handle(ops.keepBackupMoment, (deps, { params }) => keepMoment(deps.vault(), params.moment)),
  handle(ops.dropBackupMoment, async (deps, { params }) => {
    await dropMoment(deps.vault(), params.moment);
    return {};
  }),
  handle(ops.startRestore, async (deps, { input }) => {
    const id = deps.newId("restore");
    await beginRestore(deps.vault(), id, input).finally(forgetIdle);
    return { id };
  }),
  handle(ops.restoreRows, async (deps, { params, input: { store, schema, ...load } }) => {
    await takeRows(deps.vault(), params.id, { store, schema }, load);
    return {};
  }),
  handle(ops.restoreFile, async (deps, { request, params, query }) => {
    const vault = deps.vault();
    await currentRestore(vault, params.id);
    // The body is streamed to R2, which takes only a stream of known length.
    if (!request.headers.get("content-length")) throw new Refusal(422, "Send the file with a Content-Length.");
    await vault.files.put(query, request.body);
    return {};
  }),
  handle(ops.completeRestore, (deps, { actor, params, input }) =>
    finishRestore(deps, deps.vault(), params.id, input, actor),
  ),
];
