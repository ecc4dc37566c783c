import type { App } from "../../app.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import { reconsider } from "../../documents/reconsider.ts";
import * as ops from "../operations/expenses.ts";

const handle = handlerFor<App>();

export const handlers: Handler<App>[] = [
  handle(ops.addExpense, async (services, { actor, query, input, keyed }) =>
    services.books(query.entity).enterExpense(input, actor, await keyed()),
  ),
  handle(ops.editExpense, (services, { actor, params, query: { entity }, input }) =>
    services.books(entity).editExpense(params.id, input, actor),
  ),
  handle(ops.categoriseExpenses, (services, { actor, query: { entity }, input }) =>
    services.books(entity).categorise(input, actor),
  ),
  handle(
    ops.voidExpense,
    async (services, { actor, params, query: { entity }, input }) =>
      await services.books(entity).voidExpense(params.id, input.reason ?? null, actor),
  ),
  handle(ops.unvoidExpense, (services, { actor, params, query: { entity } }) =>
    services.books(entity).unvoidExpense(params.id, actor),
  ),
  handle(ops.itemiseExpense, (services, { actor, params, query: { entity }, input }) =>
    services.books(entity).itemise(params.id, input.line_items, actor),
  ),
  handle(ops.unitemiseExpense, (services, { actor, params, query: { entity } }) =>
    services.books(entity).itemise(params.id, [], actor),
  ),
  handle(ops.listExpenses, (services, { query: { entity, ...query } }) => services.books(entity).expenses(query)),
  handle(ops.getExpense, (services, { params, query }) => services.books(query.entity).expense(params.id)),
  handle(ops.listReviewNotes, (services, { query: { entity, ...query } }) => services.books(entity).reviewNotes(query)),
  handle(ops.listHistory, (services, { query: { entity, ...query } }) => services.books(entity).history(query)),
  handle(ops.undoChange, async (services, { actor, params, query: { entity } }) => {
    const result = await services.books(entity).undo(params.id, actor);
    if (result.action === "settings.changed") await services.documents.reread({ entity });
    await reconsider(services, entity);
    return result;
  }),
];
