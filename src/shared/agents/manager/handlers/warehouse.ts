import { type Handler, handlerFor } from "../../../core/handler.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import * as ops from "../operations/warehouse.ts";
import { snapshotOf } from "../snapshot.ts";
import { readWarehouse } from "../warehouse.ts";

const handle = handlerFor<ManagerDeps>();

export const handlers: Handler<ManagerDeps>[] = [
  handle(ops.getSnapshot, (services, { query }) => snapshotOf(services, query.entity)),
  handle(ops.getStoredSnapshot, async (services, { params, query }) => {
    const books = services.books(query.entity);
    return books.storedSnapshot(params.id);
  }),
  handle(ops.readTable, async (services, { params, query }) => {
    const asked = { ...query, ...params };
    return { ...(await readWarehouse(services, asked)) };
  }),
];
