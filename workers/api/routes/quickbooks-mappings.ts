import { ExpenseQuery } from "../../../src/shared/books/contracts/expenses.ts";
import { PageQuery, pageOf, slicePage } from "../../../src/shared/core/page.ts";
import {
  AccountChoices,
  CategoryMapping,
  ExpenseMapping,
  PurchaseChoice,
} from "../../../src/shared/quickbooks/contracts/quickbooks.ts";
import { EntityQuery, IdParam, jsonBody, jsonReply, refusals, router } from "../router.ts";

export const quickbooksMappings = router();

quickbooksMappings.openapi(
  {
    method: "get",
    path: "/v1/quickbooks/categories",
    summary: "Each category's account in QuickBooks, and the one offered by name",
    request: { query: PageQuery.extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(CategoryMapping), "A page of categories"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(slicePage((await c.var.services.quickbooks(entity).categoryMappings()).items, query), 200);
  },
);

quickbooksMappings.openapi(
  {
    method: "patch",
    path: "/v1/quickbooks/categories",
    summary: "Set the accounts of the categories given, all or none",
    request: { query: EntityQuery, body: jsonBody(AccountChoices) },
    responses: { 200: jsonReply(AccountChoices, "What was set"), ...refusals },
  },
  async (c) => {
    await c.var.services.quickbooks(c.req.valid("query").entity).mapCategories(c.req.valid("json"), c.var.actor);
    return c.json(c.req.valid("json"), 200);
  },
);

quickbooksMappings.openapi(
  {
    method: "get",
    path: "/v1/quickbooks/expenses",
    summary: "Each expense's purchase in QuickBooks, newest first",
    request: { query: ExpenseQuery.pick({ limit: true, cursor: true, month: true }).extend(EntityQuery.shape) },
    responses: { 200: jsonReply(pageOf(ExpenseMapping), "A page of expenses"), ...refusals },
  },
  async (c) => {
    const { entity, ...query } = c.req.valid("query");
    return c.json(await c.var.services.quickbooks(entity).expenseMappings(query), 200);
  },
);

quickbooksMappings.openapi(
  {
    method: "put",
    path: "/v1/quickbooks/expenses/{id}",
    summary: "Say which purchase an expense is; null says that it is not in QuickBooks",
    request: {
      params: IdParam,
      query: EntityQuery,
      body: jsonBody(PurchaseChoice),
    },
    responses: { 200: jsonReply(ExpenseMapping, "The mapping"), ...refusals },
  },
  async (c) => {
    const company = c.var.services.quickbooks(c.req.valid("query").entity);
    return c.json(await company.mapExpense(c.req.valid("param").id, c.req.valid("json"), c.var.actor), 200);
  },
);

quickbooksMappings.openapi(
  {
    method: "delete",
    path: "/v1/quickbooks/expenses/{id}",
    summary: "Withdraw a person's mapping of an expense",
    request: { params: IdParam, query: EntityQuery },
    responses: { 200: jsonReply(ExpenseMapping, "The mapping, as the match alone leaves it"), ...refusals },
  },
  async (c) => {
    const company = c.var.services.quickbooks(c.req.valid("query").entity);
    return c.json(await company.mapExpense(c.req.valid("param").id, null, c.var.actor), 200);
  },
);
