import { z } from "@hono/zod-openapi";
import {
  Categorised,
  Categorising,
  Changed,
  ExpenseEdit,
  MAX_LINE_ITEMS,
  NewExpense,
  NewLineItem,
  Reason,
} from "../../../src/shared/books/contracts/editing.ts";
import { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import { KeyHeader, keyedOf } from "../idempotency.ts";
import { EntityQuery, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const expenseEdits = router();

const Itemised = Changed.extend({ expense: Expense, line_items: z.array(Expense) });
const Lines = z.strictObject({ line_items: z.array(NewLineItem).min(1).max(MAX_LINE_ITEMS) });

expenseEdits.openapi(
  {
    method: "post",
    path: "/v1/expenses",
    summary: "Enter an expense by hand; it is matched to a bank row like a receipt",
    request: { query: EntityQuery, headers: KeyHeader, body: jsonBody(NewExpense) },
    responses: { 201: jsonReply(Expense.extend(Changed.shape), "The expense"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    const expense = c.req.valid("json");
    const keyed = await keyedOf(c, expense);
    return c.json(await c.var.services.books(entity).enterExpense(expense, c.var.actor, keyed), 201);
  },
);

expenseEdits.openapi(
  {
    method: "patch",
    path: "/v1/expenses/{id}",
    summary: "Set fields of an expense; what a person sets outranks what its documents say",
    request: { params: IdParam, query: EntityQuery, body: jsonBody(ExpenseEdit) },
    responses: { 200: jsonReply(Expense.extend(Changed.shape), "The expense"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(
      await c.var.services.books(entity).editExpense(c.req.valid("param").id, c.req.valid("json"), c.var.actor),
      200,
    );
  },
);

expenseEdits.openapi(
  {
    method: "post",
    path: "/v1/expenses/categorise",
    summary: "Give many expenses one category, as one change",
    request: { query: EntityQuery, body: jsonBody(Categorising) },
    responses: { 200: jsonReply(Categorised.extend(Changed.shape), "How many changed"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).categorise(c.req.valid("json"), c.var.actor), 200);
  },
);

expenseEdits.openapi(
  {
    method: "post",
    path: "/v1/expenses/{id}/void",
    summary: "Take an expense out of every total",
    request: { params: IdParam, query: EntityQuery, body: jsonBody(z.strictObject({ reason: Reason.optional() })) },
    responses: { 200: jsonReply(Expense.extend(Changed.shape), "The expense"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(
      await c.var.services
        .books(entity)
        .voidExpense(c.req.valid("param").id, c.req.valid("json").reason ?? null, c.var.actor),
      200,
    );
  },
);

expenseEdits.openapi(
  {
    method: "post",
    path: "/v1/expenses/{id}/unvoid",
    summary: "Count a voided expense again",
    request: { params: IdParam, query: EntityQuery },
    responses: { 200: jsonReply(Expense.extend(Changed.shape), "The expense"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).unvoidExpense(c.req.valid("param").id, c.var.actor), 200);
  },
);

expenseEdits.openapi(
  {
    method: "put",
    path: "/v1/expenses/{id}/line-items",
    summary: "Itemise an expense into lines that sum to it",
    request: { params: IdParam, query: EntityQuery, body: jsonBody(Lines) },
    responses: { 200: jsonReply(Itemised, "The parent and its lines"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(
      await c.var.services.books(entity).itemise(c.req.valid("param").id, c.req.valid("json").line_items, c.var.actor),
      200,
    );
  },
);

expenseEdits.openapi(
  {
    method: "delete",
    path: "/v1/expenses/{id}/line-items",
    summary: "Take its lines away, so that it stands alone again",
    request: { params: IdParam, query: EntityQuery },
    responses: { 200: jsonReply(Itemised, "The expense"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).itemise(c.req.valid("param").id, [], c.var.actor), 200);
  },
);
