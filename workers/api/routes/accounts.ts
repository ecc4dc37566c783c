import { z } from "@hono/zod-openapi";
import { Account, AccountEdit, NewAccount, TypedBalance } from "../../../src/shared/books/contracts/accounts.ts";
import { Changed, Name } from "../../../src/shared/books/contracts/editing.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { EntityQuery, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const accounts = router();

const byId = { params: IdParam, query: EntityQuery };
const responses = { 200: jsonReply(Account.extend(Changed.shape), "The account"), ...refusals };

accounts.openapi(
  {
    method: "get",
    path: "/v1/accounts",
    summary: "The accounts, each with its balance and the periods that its statements cover",
    request: { query: PageQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(Account), "A page of accounts"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).accounts(query), 200);
  },
);

accounts.openapi(
  {
    method: "post",
    path: "/v1/accounts",
    summary: "Add an account that has no statement, such as petty cash or what is owed to a person",
    request: { query: EntityQuery, body: jsonBody(NewAccount) },
    responses,
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.addAccount(c.req.valid("json"), c.var.actor), 200);
  },
);

accounts.openapi(
  {
    method: "patch",
    path: "/v1/accounts/{id}",
    summary: "Rename an account, or change its kind",
    request: { ...byId, body: jsonBody(AccountEdit) },
    responses,
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.editAccount(c.req.valid("param").id, c.req.valid("json"), c.var.actor), 200);
  },
);

accounts.openapi(
  {
    method: "post",
    path: "/v1/accounts/{id}/merge",
    summary: "Merge an account into another; rows that both show count once, and later files follow",
    request: { ...byId, body: jsonBody(z.strictObject({ into: Name })) },
    responses,
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.mergeAccounts(c.req.valid("param").id, c.req.valid("json").into, c.var.actor), 200);
  },
);

accounts.openapi(
  {
    method: "post",
    path: "/v1/accounts/{id}/statements",
    summary: "Move a statement to this account",
    request: { ...byId, body: jsonBody(z.strictObject({ document_id: Name })) },
    responses,
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    const { document_id } = c.req.valid("json");
    return c.json(await books.moveStatement(document_id, c.req.valid("param").id, c.var.actor), 200);
  },
);

accounts.openapi(
  {
    method: "post",
    path: "/v1/accounts/{id}/balances",
    summary: "Type an account's balance at the end of a day, where its files print none",
    request: { ...byId, body: jsonBody(TypedBalance) },
    responses,
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.typeBalance(c.req.valid("param").id, c.req.valid("json"), c.var.actor), 200);
  },
);
