import { Expense, ExpenseQuery } from "../../../src/shared/books/contracts/expenses.ts";
import { ReviewNote, ReviewNoteQuery } from "../../../src/shared/books/contracts/review-notes.ts";
import { pageOf } from "../../../src/shared/core/page.ts";
import { EntityQuery, IdParam, jsonReply, refusals, router } from "../router.ts";

export const expenses = router();

expenses.openapi(
  {
    method: "get",
    path: "/v1/expenses",
    summary: "The expenses, in the order of their posting",
    request: { query: ExpenseQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(Expense), "A page of expenses"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).expenses(query), 200);
  },
);

expenses.openapi(
  {
    method: "get",
    path: "/v1/expenses/{id}",
    summary: "One expense",
    request: { params: IdParam, query: EntityQuery },
    responses: { 200: jsonReply(Expense, "The expense, or the one that it was merged into"), ...refusals },
  },
  async (c) => c.json(await c.var.services.books(c.req.valid("query").entity).expense(c.req.valid("param").id), 200),
);

expenses.openapi(
  {
    method: "get",
    path: "/v1/review-notes",
    summary: "What a person should look at in the books, oldest first",
    request: { query: ReviewNoteQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(ReviewNote), "A page of notes"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).reviewNotes(query), 200);
  },
);
