import { EntityKey } from "../books/contracts/entities.ts";
import { type Handler, handlerFor } from "../core/handler.ts";
import { seeOther } from "../core/http.ts";
import { parsed } from "../core/operation.ts";
import { slicePage } from "../core/page.ts";
import { Refusal } from "../core/refusal.ts";
import type { QuickBooksDeps } from "./contracts/deps.ts";
import { QUICKBOOKS_PAGE } from "./contracts/quickbooks.ts";
import * as ops from "./operations.ts";
import { Landing } from "./operations.ts";

const CALLBACK = "/quickbooks/callback";
const entityOf = (state: string): string => parsed(EntityKey, state.split(".")[0]);

const handle = handlerFor<QuickBooksDeps>();

export const handlers: Handler<QuickBooksDeps>[] = [
  handle(ops.getConnection, (services, { query }) => services.quickbooks(query.entity).connection()),
  handle(ops.beginAuthorisation, async (services, { actor, request, query, input }) => {
    const asked = { ...input, redirect_uri: new URL(CALLBACK, request.url).href };
    return services.quickbooks(query.entity).authorise(asked, actor);
  }),
  handle(ops.openAuthorisation, async (services, { actor, query: { state } }) =>
    seeOther(await services.quickbooks(entityOf(state)).authorisationUrl(state, actor)),
  ),
  handle(ops.takeCallback, async (services, { actor, query: callback }) => {
    const entity = entityOf(callback.state);
    await services.quickbooks(entity).finishConnecting(callback, actor);
    return seeOther(`${QUICKBOOKS_PAGE}?entity=${entity}`);
  }),
  handle(ops.finishAuthorisation, async (services, { actor, input }) => {
    const query = URL.parse(input.address)?.searchParams ?? [];
    const { data: callback } = Landing.safeParse(Object.fromEntries(query));
    if (!callback) throw new Refusal(422, "Give the whole address from the browser, with its code, state and realmId.");
    const company = services.quickbooks(entityOf(callback.state));
    await company.finishConnecting(callback, actor);
    return company.connection();
  }),
  handle(ops.disconnect, (services, { actor, query }) => services.quickbooks(query.entity).disconnect(actor)),
  handle(ops.refreshExtracts, (services, { query }) => services.quickbooks(query.entity).refresh()),
  handle(ops.getExtract, async (services, { params: { table }, query: { entity, ...query } }) => {
    const found = await services.quickbooks(entity).extract(table, query);
    if (!found) throw new Refusal(404, `There is no extract called ${table}. GET /v1/quickbooks lists them.`);
    const { rows, ...rest } = found;
    return { ...rest, items: rows };
  }),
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
