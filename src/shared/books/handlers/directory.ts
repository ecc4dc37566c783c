import { type Handler, handlerFor } from "../../core/handler.ts";
import type { BooksDeps } from "../contracts/deps.ts";
import * as ops from "../operations/directory.ts";

const handle = handlerFor<BooksDeps>();

export const handlers: Handler<BooksDeps>[] = [
  handle(ops.listCategories, (services, { query: { entity, ...query } }) => services.books(entity).categories(query)),
  handle(ops.getCategoryTree, (services, { query: { entity, ...query } }) =>
    services.books(entity).categoryTree(query),
  ),
  handle(ops.addCategory, (services, { actor, query: { entity }, input }) =>
    services.books(entity).addCategory(input, actor),
  ),
  handle(ops.editCategory, (services, { actor, params, query: { entity }, input }) =>
    services.books(entity).editCategory(params.id, input, actor),
  ),
  handle(
    ops.removeCategory,
    async (services, { actor, params, query: { entity, ...query } }) =>
      await services.books(entity).removeCategory(params.id, query.into ?? null, actor),
  ),
  handle(ops.listVendors, (services, { query: { entity, ...query } }) => services.books(entity).vendors(query)),
  handle(ops.addVendor, async (services, { actor, query, input }) => {
    const books = services.books(query.entity);
    return books.addVendor(input, actor);
  }),
  handle(ops.editVendor, (services, { actor, params, query: { entity }, input }) =>
    services.books(entity).editVendor(params.id, input, actor),
  ),
  handle(ops.mergeVendors, (services, { actor, params, query: { entity }, input }) =>
    services.books(entity).mergeVendors(params.id, input.into, actor),
  ),
];
