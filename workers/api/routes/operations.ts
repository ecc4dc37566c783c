import { z } from "@hono/zod-openapi";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import { Failure } from "../../../src/shared/work/contracts/failures.ts";
import { RetentionChoice, RetentionPolicy } from "../../../src/shared/work/contracts/retention.ts";
import { retryFailure } from "../../../src/shared/work/failures.ts";
import { chooseRetention } from "../../../src/shared/work/retention.ts";
import { IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const operations = router();

operations.openapi(
  {
    method: "get",
    path: "/v1/failures",
    summary: "Work of every kind that has stopped, and why",
    request: { query: PageQuery },
    responses: { 200: jsonReply(pageOf(Failure), "A page of failures"), ...refusals },
  },
  async (c) => c.json(slicePage(await c.var.services.failures.list(), c.req.valid("query")), 200),
);

operations.openapi(
  {
    method: "post",
    path: "/v1/failures/{id}/retry",
    summary: "Try failed work again",
    request: { params: IdParam },
    responses: { 202: jsonReply(z.object({ id: z.string() }), "Queued"), ...refusals },
  },
  async (c) => {
    const { id } = c.req.valid("param");
    await retryFailure(c.var.services, id, c.var.actor);
    return c.json({ id }, 202);
  },
);

operations.openapi(
  {
    method: "get",
    path: "/v1/retention",
    summary: "How long traces are kept",
    responses: { 200: jsonReply(RetentionPolicy, "The retention"), ...refusals },
  },
  async (c) => c.json(await c.var.services.retention.policy(), 200),
);

operations.openapi(
  {
    method: "put",
    path: "/v1/retention",
    summary: "Set how long traces are kept",
    description: "From the next night it applies to every trace, however old. What is pruned cannot be brought back.",
    request: { body: jsonBody(RetentionChoice) },
    responses: { 200: jsonReply(RetentionPolicy, "The retention"), ...refusals },
  },
  async (c) => c.json(await chooseRetention(c.var.services, c.req.valid("json").days, c.var.actor), 200),
);
