import type { Flow } from "../../src/shared/finance/contracts/statement.ts";

export const ORGANISATION = "Cedar Hollow Fellowship";
export const ADDRESS = ["210 Orchard Lane", "Eastport, MI 49627"];
export const YEAR = 2025;

export type Account = "checking" | "savings" | "card" | "paypal" | "venmo" | "stripe";
/** The last four digits of each account and card. */
export const ENDINGS = { checking: "4410", savings: "8820", card: "9082", debit: "3317" };

/** One line of one account's statement. */
export interface Movement {
  event: TrueEvent;
  account: Account;
  date: string;
  posted: string;
  /** Money in is positive. It is net of the fee. */
  cents: number;
  /** A bank's description, or a wallet's name for the type of the row. */
  text: string;
  flow: Flow;
  id: string;
  check?: number;
  fee?: number;
  /** The other party, where a wallet has a column for it. */
  party?: string;
  /** The id of the wallet's row that this one follows from. */
  follows?: string;
  /** The wallet lists an authorisation before it, which moves no money. */
  authorised?: boolean;
  /** What a card's statement prints on the line below. */
  detail?: string;
  /** Where it is not its event's, as a bank's fee on a purchase is not. */
  category?: string;
}

/** Something that really happened, with the traces that it left. */
export interface TrueEvent {
  kind: string;
  payee: string;
  date: string;
  /** What it adds to the year's spending, in US cents. */
  spent: number;
  /** Of what was bought. Null where nothing was. */
  category: string | null;
  rows: Movement[];
  papers: PurchasePaper[];
}

export interface PurchasePaper {
  kind: "receipt" | "invoice";
  reading: { vendor: string; date: string; total_cents: number; currency: string };
  /** Each is a line of text, or a label and its figure. */
  lines: (string | [string, string])[];
  pdf?: boolean;
  /** Where it is not its event's, as with one of a volunteer's receipts. */
  category?: string;
}

export interface WrittenCheck {
  number: number;
  date: string;
  payee: string;
  memo?: string;
  /** As the ledger has it. */
  cents: number;
  row: Movement | null;
}

/** The days that a statement covers, and what it prints. */
export interface Period {
  account: Account;
  from: string;
  to: string;
  opening: number;
  closing: number;
  rows: Movement[];
}

/** A file to upload, and the truth about it. */
export interface Paper {
  name: string;
  bytes: Uint8Array;
  /** The day on which the treasurer has it. */
  date: string;
  category?: string;
  kind: "receipt" | "invoice" | "statement" | "moms_ledger";
  period?: Period;
  event?: TrueEvent;
  reading?: PurchasePaper["reading"];
  /** The file shows money spent as positive. */
  inverted?: boolean;
}

export const sum = <Item>(items: Iterable<Item>, cents: (item: Item) => number): number =>
  [...items].reduce((total, item) => total + cents(item), 0);
