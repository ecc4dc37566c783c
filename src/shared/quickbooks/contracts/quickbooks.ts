import { z } from "zod";
import { Expense, type ExpenseQuery } from "../../books/contracts/expenses.ts";
import { type JobStep, job } from "../../core/job.ts";
import type { Page, PageQuery } from "../../core/page.ts";
import type { Owing } from "../../work/contracts/failures.ts";

export const QUICKBOOKS_PAGE = "/manager/quickbooks";

export const QuickBooksId = z.string().regex(/^\d{1,30}$/, "expected an id from QuickBooks, which is all digits");

export const ExtractedAccount = z.object({
  id: z.string(),
  name: z.string(),
  full_name: z.string().describe("With the accounts above it, joined by colons"),
  type: z.string().nullable(),
  classification: z.string().nullable(),
  active: z.boolean(),
  balance_cents: z.int().nullable(),
});
export type ExtractedAccount = z.infer<typeof ExtractedAccount>;

export const ExtractedPurchase = z.object({
  id: z.string(),
  date: z.string(),
  amount_cents: z.int().nullable().describe("A card credit is negative. Null when it is no whole number of cents"),
  currency: z.string().nullable(),
  payee: z.string().nullable(),
  paid_from: z.string().nullable(),
  account_id: z.string().nullable().describe("Null when it is split over several accounts, or buys items"),
  account: z.string().nullable(),
  number: z.string().nullable(),
  memo: z.string().nullable(),
});
export type ExtractedPurchase = z.infer<typeof ExtractedPurchase>;

export const Connection = z
  .object({
    status: z.enum(["not_configured", "not_connected", "connected", "lapsed"]),
    detail: z.string().nullable().describe("What a person has to do"),
    company: z.object({ id: z.string(), name: z.string() }).nullable().describe("Whose extracts and mappings are kept"),
    refreshing: z.boolean(),
    refreshed_at: z.iso.datetime().nullable(),
    refresh_problem: z.string().nullable(),
    rows: z.record(z.string(), z.int()).describe("By table"),
  })
  .meta({ id: "QuickBooksConnection" });
export type Connection = z.infer<typeof Connection>;

export const CategoryMapping = z
  .object({
    category: z.string(),
    name: z.string(),
    account: ExtractedAccount.nullable(),
    offered: ExtractedAccount.nullable().describe("The one account of the same name. It is not used until it is set"),
  })
  .meta({ id: "CategoryMapping" });
export type CategoryMapping = z.infer<typeof CategoryMapping>;

export const AccountChoices = z.strictObject({
  mappings: z
    .array(z.strictObject({ category: z.string().min(1).max(200), account_id: QuickBooksId.nullable() }))
    .min(1)
    .max(1_000),
});
export type AccountChoices = z.infer<typeof AccountChoices>;

export const PurchaseChoice = z.strictObject({
  purchase_id: QuickBooksId.nullable().describe("Null says that the expense is not in QuickBooks"),
  same_payee: z.boolean().default(false).describe("The purchase's payee is the expense's vendor, under another name"),
});
export type PurchaseChoice = z.infer<typeof PurchaseChoice>;

export const ExpenseMapping = z
  .object({
    expense: Expense,
    mapped_by: z.enum(["match", "person"]).nullable(),
    purchase: ExtractedPurchase.nullable().describe("Null, and mapped by a person: it is not in QuickBooks"),
    candidates: z.array(ExtractedPurchase).describe("Free purchases of the same amount and currency, near its date"),
  })
  .meta({ id: "ExpenseMapping" });
export type ExpenseMapping = z.infer<typeof ExpenseMapping>;

export const InQuickBooks = z
  .enum(["not_applicable", "not_connected", "not_sent", "unconfirmed", "posted", "reversed"])
  .describe("What QuickBooks has of it. `unconfirmed`: a request may have arrived, and its answer is missing");
export type InQuickBooks = z.infer<typeof InQuickBooks>;

export interface Authorising {
  redirect_uri: string;
  /** Lets another company take the place of the one whose mappings are kept. */
  replace: boolean;
}

/** What Intuit adds to the address that it sends the browser back to. Without a code, the person declined. */
export interface Callback {
  state: string;
  code?: string;
  realmId?: string;
}

export const extractJob = job("quickbooks", z.string(), (entity: string) => [`quickbooks:${entity}`, entity]);

export interface Extract {
  table: string;
  refreshed_at: string;
  total_rows: number;
  /** Flat, with money as integer cents in fields that end in `_cents`. */
  rows: Record<string, unknown>[];
  next_cursor: string | null;
}

export interface CategoryPosting {
  /** The action's. However often it is sent, the purchase is changed once. */
  action_id: string;
  /** One of our expenses, or a purchase's id in the extracts. */
  txn_id: string;
  category: string;
  /** Its reversal has been undone, so it is to be posted once more. */
  again?: boolean;
}

export interface KnownPurchase {
  amount_cents: number;
  currency: string;
  date: string;
  payee: string | null;
}

export type PostingOutcome =
  | { result: "posted"; detail: string }
  | { result: "not_connected" }
  /** A person has said that the expense is not in QuickBooks. */
  | { result: "not_there" }
  /** A person must act first: on a mapping, a closed period, a purchase that someone changed, or a lapsed connection. */
  | { result: "blocked"; reason: string }
  | { result: "wait"; reason: string; retry_after_seconds: number };

/** What people and the nightly job do. Each refuses, with the cause, what cannot be done. */
export interface QuickBooksSetup {
  connection(): Promise<Connection>;
  /** Gives a state that is good once, for ten minutes, and for this actor alone. */
  authorise(request: Authorising, actor: string): Promise<{ id: string; url: string }>;
  authorisationUrl(state: string, actor: string): Promise<string>;
  finishConnecting(callback: Callback, actor: string): Promise<void>;
  /** Forgets the tokens. The extracts and mappings stay. */
  disconnect(actor: string): Promise<{ revoked: boolean }>;
  /** Queues new extracts, and renews the tokens on the way. */
  refresh(): Promise<Connection>;
  /** Reads one page. */
  advanceRefresh(): Promise<JobStep>;
  categoryMappings(): Promise<{ items: CategoryMapping[]; accounts: ExtractedAccount[] }>;
  mapCategories(choices: AccountChoices, actor: string): Promise<void>;
  expenseMappings(query: Pick<ExpenseQuery, "limit" | "cursor" | "month">): Promise<Page<ExpenseMapping>>;
  /** Null withdraws the person's choice. A purchase that does not agree with the expense is refused. */
  mapExpense(id: string, choice: PurchaseChoice | null, actor: string): Promise<ExpenseMapping>;
}

/** One entity's QuickBooks Online company. It is one object, so that the token is refreshed from one place. */
export interface QuickBooks extends QuickBooksSetup, Owing {
  /** Whether it is connected to the company, or is connecting. */
  holds(company_id: string): Promise<boolean>;
  /** The tables that have an extract. */
  tables(): Promise<string[]>;
  extract(table: string, query: PageQuery): Promise<Extract | null>;
  /** A purchase of the extracts, by its id there. */
  purchase(id: string): Promise<KnownPurchase | null>;
  /** The id of the expense that is paired with a purchase. */
  expenseOf(purchase_id: string): Promise<string | null>;
  post(posting: CategoryPosting): Promise<PostingOutcome>;
  /** Puts back the account that the action replaced. `not_connected` too when the action posted nothing. */
  reverse(action_id: string): Promise<PostingOutcome>;
  /** What has reached QuickBooks of an action. Null for nothing. */
  standing(action_id: string): Promise<InQuickBooks | null>;
}
