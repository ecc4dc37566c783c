import { EntityQuery } from "../../books/contracts/entities.ts";
import { ExpenseQuery } from "../../books/contracts/expenses.ts";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { AccountChoices, CategoryMapping, ExpenseMapping, PurchaseChoice } from "../contracts/quickbooks.ts";

export const listCategoryMappings = operation({
  route: "GET /v1/quickbooks/categories",
  summary: "Each category's account in QuickBooks, and the one offered by name",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape),
  output: pageOf(CategoryMapping),
  replies: { 200: "A page of categories" },
});

export const mapCategories = operation({
  route: "PATCH /v1/quickbooks/categories",
  summary: "Set the accounts of the categories given, all or none",
  roles: ["treasurer"],
  query: EntityQuery,
  input: AccountChoices,
  output: AccountChoices,
  replies: { 200: "What was set" },
});

export const listExpenseMappings = operation({
  route: "GET /v1/quickbooks/expenses",
  summary: "Each expense's purchase in QuickBooks, newest first",
  roles: READERS,
  query: ExpenseQuery.pick({ limit: true, cursor: true, month: true }).extend(EntityQuery.shape),
  output: pageOf(ExpenseMapping),
  replies: { 200: "A page of expenses" },
});

export const mapExpense = operation({
  route: "PUT /v1/quickbooks/expenses/{id}",
  summary: "Say which purchase an expense is; null says that it is not in QuickBooks",
  roles: ["treasurer"],
  query: EntityQuery,
  input: PurchaseChoice,
  output: ExpenseMapping,
  replies: { 200: "The mapping" },
});

export const unmapExpense = operation({
  route: "DELETE /v1/quickbooks/expenses/{id}",
  summary: "Withdraw a person's mapping of an expense",
  roles: ["treasurer"],
  query: EntityQuery,
  output: ExpenseMapping,
  replies: { 200: "The mapping, as the match alone leaves it" },
});
