import { z } from "@hono/zod-openapi";
import { Changed } from "../../../src/shared/books/contracts/editing.ts";
import {
  BankRow,
  BankRowQuery,
  Expense,
  Leaving,
  Paying,
  RowSplit,
} from "../../../src/shared/books/contracts/expenses.ts";
import { Resolution, ReviewNote } from "../../../src/shared/books/contracts/review-notes.ts";
import { pageOf } from "../../../src/shared/core/page.ts";
import { Flow } from "../../../src/shared/finance/contracts/statement.ts";
import { EntityQuery, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const matches = router();

const byId = { params: IdParam, query: EntityQuery };
const optionalBody = <Schema extends z.ZodType>(
  schema: Schema,
): { content: ReturnType<typeof jsonBody<Schema>>["content"] } => ({
  content: jsonBody(schema).content,
});

const LISTS = [
  { flow: "deposit", summary: "Money in, other than refunds and transfers" },
  { flow: "transfer", summary: "Card payments and transfers between the entity's own accounts" },
] as const;

for (const { flow, summary } of LISTS) {
  matches.openapi(
    {
      method: "get",
      path: `/v1/${flow}s`,
      summary,
      request: { query: BankRowQuery.omit({ flow: true }).extend(EntityQuery.shape) },
      responses: { 200: jsonReply(pageOf(BankRow), "A page of rows, each once"), ...refusals },
    },
    async (c) => {
      const { entity, ...query } = c.req.valid("query");
      return c.json(await c.var.services.books(entity).rows({ ...query, flow }), 200);
    },
  );
}

matches.openapi(
  {
    method: "get",
    path: "/v1/rows",
    summary: "The rows of every account, each with the parts that explain it",
    request: { query: BankRowQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(BankRow), "A page of rows, each once"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.books(entity).rows(query), 200);
  },
);

matches.openapi(
  {
    method: "get",
    path: "/v1/rows/{id}",
    summary: "A row; the id may also be that of its expense",
    request: byId,
    responses: { 200: jsonReply(BankRow, "The row"), ...refusals },
  },
  async (c) => c.json(await c.var.services.books(c.req.valid("query").entity).row(c.req.valid("param").id), 200),
);

matches.openapi(
  {
    method: "post",
    path: "/v1/rows/{id}/split",
    summary: "Explain a row in parts: expense, income, transfer or unsorted",
    request: { ...byId, body: jsonBody(RowSplit) },
    responses: { 200: jsonReply(BankRow.extend(Changed.shape), "The row"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.splitRow(c.req.valid("param").id, c.req.valid("json"), c.var.actor), 200);
  },
);

matches.openapi(
  {
    method: "post",
    path: "/v1/expenses/{id}/pay",
    summary: "Pay a bill or a receipt, in whole or in part, with a row or a part of one",
    request: { ...byId, body: jsonBody(Paying) },
    responses: { 200: jsonReply(Expense.extend(Changed.shape), "The expense"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.pay(c.req.valid("param").id, c.req.valid("json"), c.var.actor), 200);
  },
);

matches.openapi(
  {
    method: "post",
    path: "/v1/rows/{id}/reclassify",
    summary: "Say what a bank row is; the id may also be that of its expense",
    request: { ...byId, body: jsonBody(z.strictObject({ flow: Flow })) },
    responses: { 200: jsonReply(BankRow.extend(Changed.shape), "The row"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.reclassifyRow(c.req.valid("param").id, c.req.valid("json").flow, c.var.actor), 200);
  },
);

matches.openapi(
  {
    method: "post",
    path: "/v1/review-notes/{id}/resolve",
    summary: "Dismiss a note, choose one of its candidates, or prefer its other reference",
    request: { ...byId, body: jsonBody(Resolution) },
    responses: { 200: jsonReply(ReviewNote.extend(Changed.shape), "The resolved note"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.resolveNote(c.req.valid("param").id, c.req.valid("json"), c.var.actor), 200);
  },
);

matches.openapi(
  {
    method: "post",
    path: "/v1/expenses/{id}/match",
    summary: "Make two expenses one",
    request: { ...byId, body: jsonBody(z.strictObject({ expense_id: z.string() })) },
    responses: { 200: jsonReply(Expense.extend(Changed.shape), "The one expense"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(await books.matchExpenses(c.req.valid("param").id, c.req.valid("json").expense_id, c.var.actor), 200);
  },
);

matches.openapi(
  {
    method: "post",
    path: "/v1/expenses/{id}/unmatch",
    summary: "Undo a match for good: take a document off the expense, by default its payment",
    request: { ...byId, body: optionalBody(Leaving) },
    responses: {
      200: jsonReply(Changed.extend({ expenses: z.array(Expense) }), "The expenses that result"),
      ...refusals,
    },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    const parted = await books.unmatchExpense(c.req.valid("param").id, c.req.valid("json"), c.var.actor);
    return c.json(parted, 200);
  },
);

matches.openapi(
  {
    method: "post",
    path: "/v1/expenses/{id}/settle",
    summary: "Settle several receipts with this payment, as in a reimbursement",
    request: { ...byId, body: jsonBody(z.strictObject({ expense_ids: z.array(z.string()).min(1).max(500) })) },
    responses: { 200: jsonReply(Expense.extend(Changed.shape), "The first of the expenses that it pays"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    return c.json(
      await books.settleReceipts(c.req.valid("param").id, c.req.valid("json").expense_ids, c.var.actor),
      200,
    );
  },
);

matches.openapi(
  {
    method: "post",
    path: "/v1/expenses/{id}/paid",
    summary: "Mark a receipt as paid in cash, so that it waits for no bank row",
    request: {
      ...byId,
      body: optionalBody(
        z.strictObject({
          paid: z.boolean().optional(),
          account: z.string().min(1).max(200).optional().describe("The petty cash or the person that paid it"),
        }),
      ),
    },
    responses: { 200: jsonReply(Expense.extend(Changed.shape), "The expense"), ...refusals },
  },
  async (c) => {
    const books = c.var.services.books(c.req.valid("query").entity);
    const { paid = true, account } = c.req.valid("json");
    return c.json(await books.markPaid(c.req.valid("param").id, paid, c.var.actor, account), 200);
  },
);
