import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Account, AccountEdit, NewAccount, TypedBalance } from "../contracts/accounts.ts";
import { Changed, Name } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";

export const listAccounts = operation({
  route: "GET /v1/accounts",
  summary: "The accounts, each with its balance and the periods that its statements cover",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape),
  output: pageOf(Account),
  replies: { 200: "A page of accounts" },
});

export const addAccount = operation({
  route: "POST /v1/accounts",
  summary: "Add an account that has no statement, such as petty cash or what is owed to a person",
  roles: ["treasurer"],
  query: EntityQuery,
  input: NewAccount,
  output: Account.extend(Changed.shape),
  replies: { 200: "The account" },
});

export const editAccount = operation({
  route: "PATCH /v1/accounts/{id}",
  summary: "Rename an account, or change its kind",
  roles: ["treasurer"],
  query: EntityQuery,
  input: AccountEdit,
  output: Account.extend(Changed.shape),
  replies: { 200: "The account" },
});

export const mergeAccounts = operation({
  route: "POST /v1/accounts/{id}/merge",
  summary: "Merge an account into another; rows that both show count once, and later files follow",
  description: "It is refused if it would change a closed month's figures.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ into: Name }),
  output: Account.extend(Changed.shape),
  replies: { 200: "The account" },
});

export const moveStatement = operation({
  route: "POST /v1/accounts/{id}/statements",
  summary: "Move a statement to this account",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ document_id: Name }),
  output: Account.extend(Changed.shape),
  replies: { 200: "The account" },
});

export const typeBalance = operation({
  route: "POST /v1/accounts/{id}/balances",
  summary: "Type an account's balance at the end of a day, where its files print none",
  description:
    "A withdrawal at the bank does not raise petty cash, so type its balance when the box is counted or topped up.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: TypedBalance,
  output: Account.extend(Changed.shape),
  replies: { 200: "The account" },
});
