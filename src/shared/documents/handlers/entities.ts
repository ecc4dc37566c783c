import { forgetEntity } from "../../books/entities.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { deleteBooks } from "../delete-books.ts";
import * as ops from "../operations/entities.ts";
import { nameEntity, reconsider } from "../reconsider.ts";

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listEntities, async (services, { query }) => slicePage(await services.entities.list(), query)),
  handle(ops.putEntity, async (services, { actor, input: entity }) => {
    await nameEntity(services, entity);
    const [id, at] = [services.newId("aud"), services.now().toISOString()];
    await services.audit.add([{ id, at, actor, action: "entity.named", subject: entity.key, detail: entity }]);
    return entity;
  }),
  handle(ops.deleteEntity, async (services, { actor, params }) => {
    const deleted = await deleteBooks(services, params.key, actor);
    forgetEntity(deleted.key);
    return deleted;
  }),
  handle(ops.getSettings, (services, { query }) => services.books(query.entity).settings()),
  handle(ops.changeSettings, async (services, { actor, query: { entity }, input }) => {
    const outcome = await services.books(entity).changeSettings(input, actor);
    if (outcome.changed) await services.documents.reread({ entity });
    await reconsider(services, entity);
    return { ...outcome.settings, change_id: outcome.change_id };
  }),
];
