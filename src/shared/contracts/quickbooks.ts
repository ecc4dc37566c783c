import type { PageQuery } from "./page.ts";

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
}

export type PostingOutcome =
  | { result: "posted"; detail: string }
  /** It is not connected, so there is nothing to post to. */
  | { result: "not_connected" }
  /** A person must act first: on a mapping, a closed period, a purchase that someone changed, or a lapsed connection. */
  | { result: "blocked"; reason: string }
  | { result: "wait"; reason: string; retry_after_seconds: number };

/** One entity's QuickBooks Online company. It is one object, so that the token is refreshed from one place. */
export interface QuickBooks {
  /** The tables that have an extract. */
  tables(): Promise<string[]>;
  extract(table: string, query: PageQuery): Promise<Extract | null>;
  /** A purchase of the extracts, by its id there. */
  purchase(id: string): Promise<{ amount_cents: number; currency: string; date: string; payee: string | null } | null>;
  post(posting: CategoryPosting): Promise<PostingOutcome>;
  /** Puts back the account that the action replaced. `not_connected` too when the action posted nothing. */
  reverse(action_id: string): Promise<PostingOutcome>;
}
