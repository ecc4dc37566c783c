import { type Handler, handlerFor } from "../../core/handler.ts";
import { slicePage } from "../../core/page.ts";
import type { QuickBooksDeps } from "../contracts/deps.ts";
import * as ops from "../operations/mappings.ts";

const handle = handlerFor<QuickBooksDeps>();

export const handlers: Handler<QuickBooksDeps>[] = [
  handle(ops.listCategoryMappings, async (services, { query: { entity, ...query } }) =>
    slicePage((await services.quickbooks(entity).categoryMappings()).items, query),
  ),
  handle(ops.mapCategories, async (services, { actor, query, input }) => {
    await services.quickbooks(query.entity).mapCategories(input, actor);
    return input;
  }),
  handle(ops.listExpenseMappings, (services, { query: { entity, ...query } }) =>
    services.quickbooks(entity).expenseMappings(query),
  ),
  handle(ops.mapExpense, async (services, { actor, params, query, input }) => {
    const company = services.quickbooks(query.entity);
    return company.mapExpense(params.id, input, actor);
  }),
  handle(ops.unmapExpense, async (services, { actor, params, query }) => {
    const company = services.quickbooks(query.entity);
    return company.mapExpense(params.id, null, actor);
  }),
];
