import { Entity } from "../../../src/shared/contracts/entities.ts";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/contracts/page.ts";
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
    await services.entities.name(entity);
    const [id, at] = [services.newId("aud"), services.now().toISOString()];
    await services.audit.add([{ id, at, actor, action: "entity.named", subject: entity.key, detail: entity }]);
    return c.json(entity, 200);
  },
);
