// The operations on the books that held documents have a part in.
import { undoChange } from "../../books/operations/expenses.ts";
import { applyLesson, editLesson, forgetLesson } from "../../books/operations/lessons.ts";
import * as ops from "../../books/operations/months.ts";
import { type Handler, handlerFor } from "../../core/handler.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { closeMonth, reviewMonth } from "../months.ts";
import { changeLesson, reconsider } from "../reconsider.ts";

const handle = handlerFor<DocumentsDeps>();

export const handlers: Handler<DocumentsDeps>[] = [
  handle(ops.listMonths, (services, { query: { entity, ...query } }) => services.books(entity).months(query)),
  handle(ops.getMonth, (services, { params, query: { entity } }) => reviewMonth(services, entity, params.month)),
  handle(ops.closeMonth, async (services, { actor, params, query: { entity }, input }) => {
    const closing = { entity, month: params.month, reason: input.reason ?? null };
    return closeMonth(services, closing, actor);
  }),
  handle(ops.reopenMonth, async (services, { actor, params, query: { entity }, input }) => {
    const result = await services.books(entity).reopenMonth(params.month, input.reason, actor);
    await services.documents.reread({ entity });
    await reconsider(services, entity);
    return result;
  }),
  handle(editLesson, (services, { actor, params: { id }, query: { entity }, input }) =>
    changeLesson(services, entity, id, (books) => books.editLesson({ ...input, id }, actor)),
  ),
  handle(forgetLesson, (services, { actor, params: { id }, query: { entity, ...asked } }) =>
    changeLesson(
      services,
      entity,
      id,
      (books) => books.forgetLesson({ ...asked, id }, actor),
      asked.earlier === "true" ? "agreeing" : undefined,
    ),
  ),
  handle(applyLesson, (services, { actor, params: { id }, query: { entity } }) =>
    changeLesson(services, entity, id, (books) => books.applyLesson({ id }, actor), "differing"),
  ),
  handle(undoChange, async (services, { actor, params, query: { entity } }) => {
    const result = await services.books(entity).undo(params.id, actor);
    if (result.action === "settings.changed") await services.documents.reread({ entity });
    await reconsider(services, entity);
    return result;
  }),
];
