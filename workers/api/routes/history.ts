import { z } from "@hono/zod-openapi";
import { Changed, HistoryEntry, HistoryQuery } from "../../../src/shared/books/contracts/editing.ts";
import { pageOf } from "../../../src/shared/core/page.ts";
import { reconsider } from "../../../src/shared/documents/reconsider.ts";
import { EntityQuery, IdParam, jsonReply, refusals, router } from "../router.ts";

export const history = router();

const Undone = Changed.extend({ undone: z.string(), action: z.string(), summary: z.string() });

history.openapi(
  {
    method: "get",
    path: "/v1/history",
    summary: "Every change to the books, newest first",
    request: { query: HistoryQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(HistoryEntry), "A page of changes"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).history(query), 200);
  },
);

history.openapi(
  {
    method: "post",
    path: "/v1/history/{id}/undo",
    summary: "Undo a person's change, whole or not at all",
    request: { params: IdParam, query: EntityQuery },
    responses: { 200: jsonReply(Undone, "The undo, which is a change too"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    const result = await c.var.services.books(entity).undo(c.req.valid("param").id, c.var.actor);
    if (result.action === "settings.changed") await c.var.services.documents.reread({ entity });
    await reconsider(c.var.services, entity);
    return c.json(result, 200);
  },
);
