import { type Handler, handlerFor } from "../../core/handler.ts";
import { IdParam } from "../../core/operation.ts";
import { Account } from "../contracts/accounts.ts";
import type { BooksDeps } from "../contracts/deps.ts";
import { Changed } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import * as ops from "../operations/accounts.ts";

const byId = { params: IdParam, query: EntityQuery };
const responses = { 200: jsonReply(Account.extend(Changed.shape), "The account"), ...refusals };

const handle = handlerFor<BooksDeps>();

export const handlers: Handler<BooksDeps>[] = [
  handle(ops.listAccounts, (services, { query: { entity, ...query } }) => services.books(entity).accounts(query)),
  handle(ops.addAccount, async (services, { actor, query, input }) => {
    const books = services.books(query.entity);
    return Response.json(await books.addAccount(input, actor), { status: 200 });
  }),
  handle(ops.editAccount, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return Response.json(await books.editAccount(params.id, input, actor), { status: 200 });
  }),
  handle(ops.mergeAccounts, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return Response.json(await books.mergeAccounts(params.id, input.into, actor), { status: 200 });
  }),
  handle(ops.moveStatement, async (services, { actor, params, query, input: { document_id } }) => {
    const books = services.books(query.entity);
    return Response.json(await books.moveStatement(document_id, params.id, actor), { status: 200 });
  }),
  handle(ops.typeBalance, async (services, { actor, params, query, input }) => {
    const books = services.books(query.entity);
    return Response.json(await books.typeBalance(params.id, input, actor), { status: 200 });
  }),
];
