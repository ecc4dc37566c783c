import { type Handler, handlerFor } from "../../core/handler.ts";
import type { BooksDeps } from "../contracts/deps.ts";
import * as ops from "../operations/accounts.ts";

const handle = handlerFor<BooksDeps>();

export const handlers: Handler<BooksDeps>[] = [
  handle(ops.listAccounts, (services, { query: { entity, ...query } }) => services.books(entity).accounts(query)),
  handle(ops.addAccount, async (services, { actor, query, input }) => {
    const books = services.books(query.entity);
    return books.addAccount(input, actor);
  }),
  handle(ops.editAccount, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.editAccount(params.id, input, actor);
  }),
  handle(ops.mergeAccounts, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.mergeAccounts(params.id, input.into, actor);
  }),
  handle(ops.moveStatement, async (services, { actor, params, query, input: { document_id } }) => {
    const books = services.books(query.entity);
    return books.moveStatement(document_id, params.id, actor);
  }),
  handle(ops.typeBalance, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return books.typeBalance(params.id, input, actor);
  }),
];
