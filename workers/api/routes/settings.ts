import { Changed } from "../../../src/shared/books/contracts/editing.ts";
import { reconsider } from "../../../src/shared/documents/reconsider.ts";
import { Settings, SettingsChange } from "../../../src/shared/finance/contracts/directory.ts";
import { EntityQuery, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const settings = router();

settings.openapi(
  {
    method: "get",
    path: "/v1/settings",
    summary: "The date order and the currency",
    request: { query: EntityQuery },
    responses: { 200: jsonReply(Settings, "`date_order` is null until it is set"), ...refusals },
  },
  async (c) => c.json(await c.var.services.books(c.req.valid("query").entity).settings(), 200),
);

settings.openapi(
  {
    method: "put",
    path: "/v1/settings",
    summary: "Change the settings given, and read again the held documents and those whose dates they decide",
    request: { query: EntityQuery, body: jsonBody(SettingsChange) },
    responses: { 200: jsonReply(Settings.extend(Changed.shape), "All the settings"), ...refusals },
  },
  async (c) => {
    const { services, actor } = c.var;
    const { entity } = c.req.valid("query");
    const outcome = await services.books(entity).changeSettings(c.req.valid("json"), actor);
    if (outcome.changed) await services.documents.reread({ entity });
    await reconsider(services, entity);
    return c.json({ ...outcome.settings, change_id: outcome.change_id }, 200);
  },
);
