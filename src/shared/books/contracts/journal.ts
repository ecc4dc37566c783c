// The books in double entry, as they are exported.

export interface JournalPosting {
  /** As Beancount names it. */
  account: string;
  /** A debit is positive. */
  cents: number;
  expense_id?: string | null;
  fund?: string | null;
  giver?: string | null;
  /** Only income has one: its key, or null while it has none. */
  income_category?: string | null;
}

/** Its postings come to nothing. */
export interface JournalEntry {
  id: string;
  date: string;
  currency: string;
  payee: string | null;
  description: string;
  /** The name of the account whose row it is. */
  bank?: string;
  check_number?: string | null;
  /** A person should look at it. */
  flagged?: boolean;
  references?: Record<string, string | null>;
  document_ids?: string[];
  postings: JournalPosting[];
}

/** An account's balance at the end of a day. */
export type JournalBalance = { date: string; account: string; currency: string; cents: number };

/** Beancount's name for each thing, by its key. */
export type Chart = Record<"expenses" | "income" | "accounts", Map<string | null, string>>;

/** How an expense has been paid. */
export interface Settlement {
  owed_cents: number;
  /** In cash, or with a gift card. */
  unbanked_cents: number;
  /** By bank rows in its own currency. */
  banked_cents: number;
  /** The key of the petty cash or the person that paid it. */
  paid_from: string | null;
  /** The names of all the accounts that paid it. */
  paid_by: string[];
  check_numbers: string[];
  /** The day of its last bank row. */
  paid_on: string | null;
}

/** All of a range but its expenses. */
export interface Journal {
  chart: Chart;
  /** No entry or balance is earlier. */
  since: string | null;
  /** Deflated lists of `JournalEntry`: the opening balances, then each account's rows by date. */
  pages: Uint8Array[];
  balances: JournalBalance[];
}
