import type { App } from "../../app.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { closeMonth, reviewMonth } from "../../documents/months.ts";
import * as ops from "../operations/months.ts";

const handle = handlerFor<App>();

export const handlers: Handler<App>[] = [
  handle(ops.listMonths, (services, { query: { entity, ...query } }) => services.books(entity).months(query)),
  handle(ops.getMonth, (services, { params, query: { entity } }) => reviewMonth(services, entity, params.month)),
  handle(ops.closeMonth, async (services, { actor, params, query: { entity }, input }) => {
    const closing = { entity, month: params.month, reason: input.reason ?? null };
    return closeMonth(services, closing, actor);
  }),
  handle(ops.reopenMonth, async (services, { actor, params, query: { entity }, input }) => {
    const result = await services.books(entity).reopenMonth(params.month, input.reason, actor);
    await services.documents.reread({ entity });
    return result;
  }),
];
