import { type Handler, handlerFor } from "../../core/handler.ts";
import { Refusal } from "../../core/refusal.ts";
import { BACKUP_FORMAT, D1 } from "../contracts/backup.ts";
import type { BackupDeps } from "../contracts/deps.ts";
import { dropMoment, keepMoment } from "../moment.ts";
import * as ops from "../operations/backup.ts";
import { rowsUnless, storeOf } from "../stores.ts";

const handle = handlerFor<BackupDeps>();

export const handlers: Handler<BackupDeps>[] = [
  handle(ops.listStores, async (services) => ({
    format: BACKUP_FORMAT,
    stores: [D1, ...(await services.vault().objects())],
  })),
  handle(ops.getStoreHead, (services, { query }) => storeOf(services.vault(), query.store).head()),
  handle(ops.readStoreRows, (services, { input: { store, known, ...query } }) =>
    rowsUnless(storeOf(services.vault(), store), query, known),
  ),
  handle(ops.listStoredFiles, (services, { query }) => services.vault().files.list(query.cursor)),
  handle(ops.getStoredFile, async (services, { query: { key, etag } }) => {
    const body = await services.vault().files.get(key, etag);
    if (!body) throw new Refusal(404, `The file ${key} is gone, or has been replaced.`);
    return new Response(body, { headers: { "content-type": "application/octet-stream" } });
  }),
  handle(ops.keepBackupMoment, (services, { params }) => keepMoment(services.vault(), params.moment)),
  handle(ops.dropBackupMoment, async (services, { params }) => {
    await dropMoment(services.vault(), params.moment);
    return {};
  }),
];
