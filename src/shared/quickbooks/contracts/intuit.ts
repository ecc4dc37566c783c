import type { ExtractedPurchase } from "./quickbooks.ts";

export const EXTRACT_TABLES = ["accounts", "vendors", "purchases"] as const;
export type ExtractTable = (typeof EXTRACT_TABLES)[number];
export type ExtractRow = { id: string } & Record<string, unknown>;

/** `created` is in milliseconds since 1970. */
export type TablePage = { row: ExtractRow; created: number }[];

export type FaultKind =
  /** The access token was refused. */
  | "unauthorised"
  /** The grant is gone, and only a person can give another. */
  | "lapsed"
  /** Throttled, down or silent. A write may have gone through all the same. */
  | "unavailable"
  | "stale"
  | "refused";

/** Its message is for a person, and never holds a token. */
export class IntuitFault extends Error {
  readonly kind: FaultKind;
  readonly retry_after_seconds: number;

  constructor(kind: FaultKind, message: string, retry_after_seconds = 30) {
    super(message);
    this.kind = kind;
    this.retry_after_seconds = retry_after_seconds;
  }
}

export interface Tokens {
  access: string;
  refresh: string;
  /** When the access token ends, in milliseconds since 1970. */
  expires_at: number;
}

export interface SealedTokens {
  iv: Uint8Array<ArrayBuffer>;
  data: Uint8Array<ArrayBuffer>;
}

export interface Vault {
  seal(tokens: Tokens): Promise<SealedTokens>;
  /** Null when they were sealed with another key. */
  open(sealed: SealedTokens): Promise<Tokens | null>;
}

export interface LivePurchase {
  row: ExtractedPurchase;
  sync_token: string;
  /** The whole object as it was read, with its lines on this account. An update clears whatever it leaves out. */
  movedTo(account_id: string): string;
}

export interface CompanyApi {
  name(): Promise<string>;
  /** Oldest first, and rows of one time in any order. The first row's position is 1. */
  page(table: ExtractTable, position: number): Promise<TablePage>;
  purchase(id: string): Promise<LivePurchase>;
  update(request: { id: string; body: string }): Promise<LivePurchase>;
}

/** Intuit's servers. Each call is one request, and throws an `IntuitFault`. */
export interface Intuit {
  /** Where Intuit is to send the browser: the configured address, or else ours. Refuses one that Intuit would. */
  redirectUri(ours: string): string;
  authorisationUrl(state: string, redirect_uri: string): string;
  exchange(code: string, redirect_uri: string): Promise<Tokens>;
  renew(refresh_token: string): Promise<Tokens>;
  /** False when it could not be done, or no address for it is configured. */
  revoke(refresh_token: string): Promise<boolean>;
  company(realm: string, access_token: string): CompanyApi;
}
