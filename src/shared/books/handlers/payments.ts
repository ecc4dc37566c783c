import { type Handler, handlerFor } from "../../core/handler.ts";
import type { BooksDeps } from "../contracts/deps.ts";
import * as ops from "../operations/payments.ts";

const handle = handlerFor<BooksDeps>();

export const handlers: Handler<BooksDeps>[] = [
  handle(ops.listDeposits, (services, { query: { entity, ...query } }) =>
    services.books(entity).rows({ ...query, flow: "deposit" }),
  ),
  handle(ops.listTransfers, (services, { query: { entity, ...query } }) =>
    services.books(entity).rows({ ...query, flow: "transfer" }),
  ),
  handle(ops.listRows, (services, { query: { entity, ...query } }) => services.books(entity).rows(query)),
  handle(ops.getRow, (services, { params, query }) => services.books(query.entity).row(params.id)),
  handle(ops.splitRow, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.splitRow(params.id, input, actor);
  }),
  handle(ops.payExpense, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.pay(params.id, input, actor);
  }),
  handle(ops.reclassifyRow, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.reclassifyRow(params.id, input.flow, actor);
  }),
  handle(ops.resolveReviewNote, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.resolveNote(params.id, input, actor);
  }),
  handle(ops.matchExpenses, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.matchExpenses(params.id, input.expense_id, actor);
  }),
  handle(ops.unmatchExpense, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    const parted = await books.unmatchExpense(params.id, input, actor);
    return parted;
  }),
  handle(ops.settleExpenses, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.settleReceipts(params.id, input.expense_ids, actor);
  }),
  handle(ops.markExpensePaid, async (services, { actor, params, query, input: { paid = true, account } }) => {
    const books = services.books(query.entity);
    return books.markPaid(params.id, paid, actor, account);
  }),
];
