import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { IncomeCategory } from "../../finance/contracts/income.ts";
import { Changed, Name } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import { BankRow, Income } from "../contracts/expenses.ts";
import {
  Fund,
  FundEdit,
  IncomeEdit,
  IncomePaper,
  IncomeQuery,
  ListedFund,
  NewFund,
  NewIncomeCategory,
  PaperStatus,
} from "../contracts/income.ts";
import { Learned } from "../contracts/lessons.ts";

const Listing = PageQuery.extend(EntityQuery.shape);
const Removed = Changed.extend({ key: z.string() });

export const listIncome = operation({
  route: "GET /v1/income",
  summary: "Each part of each deposit, with its category, giver and fund, the latest first",
  roles: READERS,
  query: IncomeQuery.extend(EntityQuery.shape),
  output: pageOf(Income),
  replies: { 200: "A page of income" },
});

export const editIncome = operation({
  route: "PATCH /v1/income/{id}",
  summary: "Set a deposit's category, giver or fund, by its row's id; a category or a giver is also a lesson",
  description:
    "`null` takes a value away. A giver's case, title and order of names are ignored, and renaming her on one gift renames the others. A fund is never a lesson, and a bare DEPOSIT teaches nothing.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: IncomeEdit,
  output: BankRow.extend(Changed.shape).extend(Learned.shape),
  replies: { 200: "The row" },
});

export const listIncomeCategories = operation({
  route: "GET /v1/income-categories",
  summary: "The categories of income",
  roles: READERS,
  query: Listing,
  output: pageOf(IncomeCategory),
  replies: { 200: "A page of categories" },
});

export const addIncomeCategory = operation({
  route: "POST /v1/income-categories",
  summary: "Add a category of income",
  roles: ["treasurer"],
  query: EntityQuery,
  input: NewIncomeCategory,
  output: IncomeCategory.extend(Changed.shape),
  replies: { 201: "The category" },
});

export const editIncomeCategory = operation({
  route: "PATCH /v1/income-categories/{id}",
  summary: "Rename a category of income, or change its line of Form 990",
  roles: ["treasurer"],
  query: EntityQuery,
  input: NewIncomeCategory.partial(),
  output: IncomeCategory.extend(Changed.shape),
  replies: { 200: "The category" },
});

export const removeIncomeCategory = operation({
  route: "DELETE /v1/income-categories/{id}",
  summary: "Delete a category of income; its income and lessons move to `into`",
  roles: ["treasurer"],
  query: EntityQuery.extend({ into: Name.optional() }),
  output: Removed,
  replies: { 200: "It is gone" },
});

export const listFunds = operation({
  route: "GET /v1/funds",
  summary: "The funds and programs, each with its balance",
  roles: READERS,
  query: Listing,
  output: pageOf(ListedFund),
  replies: { 200: "A page of funds" },
});

export const addFund = operation({
  route: "POST /v1/funds",
  summary: "Add a fund or a program",
  roles: ["treasurer"],
  query: EntityQuery,
  input: NewFund,
  output: Fund.extend(Changed.shape),
  replies: { 201: "The fund" },
});

export const editFund = operation({
  route: "PATCH /v1/funds/{id}",
  summary: "Rename a fund or a program, restrict or release it, or set its opening balance",
  description: "Its restriction and opening balance cannot change while a closed month has money in it.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: FundEdit,
  output: Fund.extend(Changed.shape),
  replies: { 200: "The fund" },
});

export const removeFund = operation({
  route: "DELETE /v1/funds/{id}",
  summary: "Delete a fund or a program that nothing is marked with",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Removed,
  replies: { 200: "It is gone" },
});

export const listIncomePapers = operation({
  route: "GET /v1/income-papers",
  summary: "Deposit slips, count sheets and gift notices, each with the deposit that it supports",
  roles: READERS,
  query: Listing.extend({
    status: PaperStatus.optional(),
    document_id: z.string().max(100).optional(),
    row_id: z.string().max(200).optional(),
  }),
  output: pageOf(IncomePaper),
  replies: { 200: "A page of papers" },
});

export const attachIncomePaper = operation({
  route: "POST /v1/income-papers/{id}/attach",
  summary: "Say which deposit a paper supports, by its document's id",
  description:
    "Gifts that sum to the deposit split it by giver and fund, also when they are on several papers. A person's own split outranks them. A fund that a paper names is made, as restricted, if the books lack it.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ row_id: z.string().max(200).nullable().describe("`null` keeps it off every deposit") }),
  output: IncomePaper.extend(Changed.shape),
  replies: { 200: "The paper" },
});
