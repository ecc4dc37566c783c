import { z } from "zod";
import { EntityQuery } from "../books/contracts/entities.ts";
import { ExpenseQuery } from "../books/contracts/expenses.ts";
import { operation, READERS } from "../core/operation.ts";
import { PageQuery, pageOf } from "../core/page.ts";
import {
  AccountChoices,
  CategoryMapping,
  Connection,
  ExpenseMapping,
  PurchaseChoice,
  QuickBooksId,
} from "./contracts/quickbooks.ts";

const State = z.object({ state: z.string().max(200) });
export const Landing = State.extend({ code: z.string().max(2_000).optional(), realmId: QuickBooksId.optional() });

const Extract = z.object({
  table: z.string(),
  refreshed_at: z.iso.datetime(),
  total_rows: z.int(),
  items: z.array(z.record(z.string(), z.unknown())),
  next_cursor: z.string().nullable(),
});

export const getConnection = operation({
  route: "GET /v1/quickbooks",
  summary: "The QuickBooks company, and how fresh its extracts are",
  roles: READERS,
  query: EntityQuery,
  output: Connection,
  replies: { 200: "The connection" },
});

export const beginAuthorisation = operation({
  route: "POST /v1/quickbooks/authorisations",
  replyNotKept: true,
  summary: "Begin to connect; `replace` lets another company in, and drops the mappings",
  description:
    "It must be finished within ten minutes. A company serves one entity. Once another company is connected, what " +
    "was posted to the first cannot be reversed there.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ replace: z.boolean().default(false) }),
  output: z.object({ id: z.string(), url: z.url() }),
  replies: { 201: "Open `url` in a browser, signed in as the caller" },
});

export const openAuthorisation = operation({
  route: "GET /quickbooks/authorise",
  summary: "Send the browser to Intuit",
  roles: ["viewer", "treasurer"],
  query: State,
  replies: { 303: { description: "To Intuit" } },
});

export const takeCallback = operation({
  route: "GET /quickbooks/callback",
  summary: "Where Intuit sends the browser back to",
  roles: ["viewer", "treasurer"],
  query: Landing.loose(),
  replies: { 303: { description: "Connected" } },
});

export const finishAuthorisation = operation({
  route: "POST /v1/quickbooks/callbacks",
  summary: "Finish connecting, with the address that Intuit sent the browser to, where that is not this server",
  roles: ["treasurer"],
  input: z.strictObject({ address: z.string().trim().max(4_000) }),
  output: Connection,
  replies: { 200: "The connection of the entity that began" },
});

export const disconnect = operation({
  route: "DELETE /v1/quickbooks",
  summary: "Forget the tokens; the extracts and mappings stay",
  roles: ["treasurer"],
  query: EntityQuery,
  output: z.object({ revoked: z.boolean() }),
  replies: { 200: "Whether Intuit revoked them too" },
});

export const refreshExtracts = operation({
  route: "POST /v1/quickbooks/refresh",
  summary: "Read the extracts again",
  description:
    "They are also read on connecting and each night. The old ones stay until all three tables are whole. A table " +
    "may have 200,000 rows. An amount with a third decimal is left empty, not rounded.",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Connection,
  replies: { 202: "It is queued" },
});

export const getExtract = operation({
  route: "GET /v1/quickbooks/extracts/{table}",
  summary: "The accounts, vendors or purchases, as they were last read",
  roles: READERS,
  params: z.object({ table: z.string() }),
  query: PageQuery.extend(EntityQuery.shape),
  output: Extract,
  replies: { 200: "A page of rows" },
});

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
  description:
    "The purchase must have the expense's amount and currency, a date within ten days, and a payee like its " +
    "vendor unless `same_payee` is given. The mapping lapses when an edit on either side ends that agreement. " +
    "Nothing is posted for a line item, or to a purchase that is split or buys items.",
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
