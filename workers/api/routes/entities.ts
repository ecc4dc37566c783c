import { z } from "@hono/zod-openapi";
import { Entity, EntityKey } from "../../../src/shared/books/contracts/entities.ts";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { deleteBooks } from "../../../src/shared/documents/delete-books.ts";
import { nameEntity } from "../../../src/shared/documents/reconsider.ts";
import { forgetEntity } from "../query.ts";
import { jsonBody, jsonReply, refusals, router } from "../router.ts";

export const entities = router();

entities.openapi(
  {
    method: "get",
    path: "/v1/entities",
    summary: "Every entity that has books here",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(Entity), "A page of entities"), ...refusals },
  },
  async (c) => c.json(slicePage(await c.var.services.entities.list(), c.req.valid("query")), 200),
);

entities.openapi(
  {
    method: "post",
    path: "/v1/entities",
    summary: "Add an entity, or name one that exists",
    request: { body: jsonBody(Entity) },
    responses: { 200: jsonReply(Entity, "The entity"), ...refusals },
  },
  async (c) => {
    const { services, actor } = c.var;
    const entity = c.req.valid("json");
    await nameEntity(services, entity);
    const [id, at] = [services.newId("aud"), services.now().toISOString()];
    await services.audit.add([{ id, at, actor, action: "entity.named", subject: entity.key, detail: entity }]);
    return c.json(entity, 200);
  },
);

entities.openapi(
  {
    method: "delete",
    path: "/v1/entities/{key}",
    summary: "Delete books that hold no expense, bank row or document, other than voided ones",
    request: { params: z.object({ key: EntityKey }) },
    responses: { 200: jsonReply(Entity, "The entity that was deleted"), ...refusals },
  },
  async (c) => {
    const deleted = await deleteBooks(c.var.services, c.req.valid("param").key, c.var.actor);
    forgetEntity(deleted.key);
    return c.json(deleted, 200);
  },
);
