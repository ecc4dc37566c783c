import { z } from "@hono/zod-openapi";
import { snapshotOf } from "../../../src/shared/agents/manager/snapshot.ts";
import { readWarehouse } from "../../../src/shared/agents/manager/warehouse.ts";
import { Snapshot, TableQuery } from "../../../src/shared/books/contracts/warehouse.ts";
import { EntityQuery, IdParam, jsonReply, refusals, router } from "../router.ts";

export const warehouse = router();

warehouse.openapi(
  {
    method: "get",
    path: "/v1/snapshot",
    summary: "The books as they are now, in totals and exceptions",
    request: { query: EntityQuery },
    responses: { 200: jsonReply(Snapshot, "The latest, taken afresh if the books have changed"), ...refusals },
  },
  async (c) => c.json(await snapshotOf(c.var.services, c.req.valid("query").entity), 200),
);

warehouse.openapi(
  {
    method: "get",
    path: "/v1/snapshots/{id}",
    summary: "A snapshot that a reply cites",
    request: { params: IdParam, query: EntityQuery },
    responses: { 200: jsonReply(Snapshot, "As it was taken"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.storedSnapshot(c.req.valid("param").id), 200);
  },
);

warehouse.openapi(
  {
    method: "get",
    path: "/v1/warehouse/{table}",
    summary: "What the manager's read_qb_warehouse gives, for checking a reply",
    request: { params: z.object({ table: z.string().max(200) }), query: TableQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(z.looseObject({}), "Totals, and a page of rows"), ...refusals },
  },
  async (c) => {
    const asked = { ...c.req.valid("query"), ...c.req.valid("param") };
    return c.json({ ...(await readWarehouse(c.var.services, asked)) }, 200);
  },
);
