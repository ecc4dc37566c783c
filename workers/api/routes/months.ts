import { z } from "@hono/zod-openapi";
import { Changed, Reason } from "../../../src/shared/books/contracts/editing.ts";
import { Month, MonthKey, MonthReview } from "../../../src/shared/books/contracts/months.ts";
import { PageQuery, pageOf } from "../../../src/shared/core/page.ts";
import { closeMonth, reviewMonth } from "../../../src/shared/documents/months.ts";
import { EntityQuery, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const months = router();

const MonthParam = z.object({ month: MonthKey });

months.openapi(
  {
    method: "get",
    path: "/v1/months",
    summary: "The months that have expenses or are closed, with their totals",
    request: { query: PageQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(Month), "A page of months"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).months(query), 200);
  },
);

months.openapi(
  {
    method: "get",
    path: "/v1/months/{month}",
    summary: "A month's totals, its accounts reconciled, and what is still open",
    request: { params: MonthParam, query: EntityQuery },
    responses: { 200: jsonReply(MonthReview, "The month"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    return c.json(await reviewMonth(c.var.services, entity, c.req.valid("param").month), 200);
  },
);

months.openapi(
  {
    method: "post",
    path: "/v1/months/{month}/close",
    summary: "Lock a month; while anything is open, this needs a reason",
    request: { params: MonthParam, query: EntityQuery, body: jsonBody(z.strictObject({ reason: Reason.optional() })) },
    responses: { 200: jsonReply(MonthReview.extend(Changed.shape), "The month"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    const closing = { entity, month: c.req.valid("param").month, reason: c.req.valid("json").reason ?? null };
    return c.json(await closeMonth(c.var.services, closing, c.var.actor), 200);
  },
);

months.openapi(
  {
    method: "post",
    path: "/v1/months/{month}/reopen",
    summary: "Unlock a month, and read held documents again",
    request: { params: MonthParam, query: EntityQuery, body: jsonBody(z.strictObject({ reason: Reason })) },
    responses: { 200: jsonReply(Month.extend(Changed.shape), "The month"), ...refusals },
  },
  async (c) => {
    const { entity } = c.req.valid("query");
    const result = await c.var.services
      .books(entity)
      .reopenMonth(c.req.valid("param").month, c.req.valid("json").reason, c.var.actor);
    await c.var.services.documents.reread({ entity });
    return c.json(result, 200);
  },
);
