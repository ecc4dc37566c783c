import { z } from "zod";
import { parseAmount } from "../../core/money.ts";
import type { ExtractRow, ExtractTable } from "../contracts/intuit.ts";
import type { ExtractedAccount, ExtractedPurchase } from "../contracts/quickbooks.ts";

const Text = z.string().optional();
const Amount = z.number().optional();
const Reference = z.looseObject({ value: z.string(), name: Text });

/** Loose at every level, because it is sent back whole. */
export const Purchase = z.looseObject({
  Id: z.string(),
  SyncToken: z.string(),
  TxnDate: z.string(),
  TotalAmt: Amount,
  Credit: z.boolean().optional(),
  CurrencyRef: Reference.optional(),
  EntityRef: Reference.optional(),
  AccountRef: Reference.optional(),
  DocNumber: Text,
  PrivateNote: Text,
  Line: z
    .array(
      z.looseObject({ AccountBasedExpenseLineDetail: z.looseObject({ AccountRef: Reference.optional() }).optional() }),
    )
    .default([]),
});
export type Purchase = z.infer<typeof Purchase>;

export function purchaseRow(purchase: Purchase): ExtractedPurchase {
  const accounts = purchase.Line.map((line) => line.AccountBasedExpenseLineDetail?.AccountRef);
  const account = accounts.every((each) => each?.value === accounts[0]?.value) ? accounts[0] : undefined;
  const cents = parseAmount(purchase.TotalAmt ?? "");
  return {
    id: purchase.Id,
    date: purchase.TxnDate.slice(0, 10),
    amount_cents: cents !== null && purchase.Credit ? 0 - cents : cents,
    currency: purchase.CurrencyRef?.value ?? null,
    payee: purchase.EntityRef?.name ?? null,
    paid_from: purchase.AccountRef?.name ?? null,
    account_id: account?.value ?? null,
    account: account?.name ?? null,
    number: purchase.DocNumber ?? null,
    memo: purchase.PrivateNote ?? null,
  };
}

const Named = z.object({ Id: z.string(), Active: z.boolean().default(true) });

const Account = Named.extend({
  Name: z.string(),
  FullyQualifiedName: Text,
  AccountType: Text,
  Classification: Text,
  CurrentBalance: Amount,
}).transform(
  (account): ExtractedAccount => ({
    id: account.Id,
    name: account.Name,
    full_name: account.FullyQualifiedName ?? account.Name,
    type: account.AccountType ?? null,
    classification: account.Classification ?? null,
    active: account.Active,
    balance_cents: parseAmount(account.CurrentBalance ?? ""),
  }),
);

/** A vendor's tax id and bank details are left behind: an agent reads these rows. */
const Vendor = Named.extend({ DisplayName: Text, Balance: Amount }).transform((vendor) => ({
  id: vendor.Id,
  name: vendor.DisplayName ?? null,
  active: vendor.Active,
  balance_cents: parseAmount(vendor.Balance ?? ""),
}));

/** Without this a query leaves out what is inactive, which old purchases still name. */
const ALL = " where Active in (true, false)";

export const SOURCES: Record<ExtractTable, { entity: string; filter: string; row: z.ZodType<ExtractRow> }> = {
  accounts: { entity: "Account", filter: ALL, row: Account },
  vendors: { entity: "Vendor", filter: ALL, row: Vendor },
  purchases: { entity: "Purchase", filter: "", row: Purchase.transform(purchaseRow) },
};
