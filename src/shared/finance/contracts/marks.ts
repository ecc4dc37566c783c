import type { PictureMark } from "./entries.ts";
import type { Flow } from "./statement.ts";

/** Amounts are sizes, in the document's currency. */
export interface PaymentTerms {
  /** Each amount that was put on a card or an account. One may include cash back. */
  charges?: number[];
  /** The last digits of the card. */
  card?: string;
  /** Paid in cash, less change. */
  cash_cents?: number;
  /** Paid with a gift card, store credit or points. */
  credit_cents?: number;
  cash_back_cents?: number;
  /** The amount to pay, where an earlier balance or a deposit makes it other than the total. */
  due_cents?: number;
  /** An instalment, or the least that may be paid. */
  instalment_cents?: number;
  /** The amount to pay after the due date. */
  late_cents?: number;
}

/** What is printed on a receipt that tells one purchase from another just like it. */
export interface ReceiptMarks {
  /** Receipt, invoice and transaction numbers. */
  numbers: string[];
  /** Times of day, as `HH:MM` or `HH:MM:SS`. */
  times: string[];
  /** It has a line for a tip, or suggests one, so the bank may show more than its total. */
  tip_line?: boolean;
  /** It lists no goods or tax of its own, so it may be the receipt for a payment towards an invoice. */
  on_account?: true;
  /** What a receipt or a bill says of how it was, or is to be, paid. */
  payment?: PaymentTerms;
  /** For a row: the amount in another currency that the bank converted. */
  foreign?: { amount_cents: number; currency: string };
  /** For a row: it is from a printed statement, which is no rival of an export. */
  on_paper?: true;
  /** For a row whose month was closed when it came: the day on which the books count it. */
  entered_on?: string;
  /** For a row: a person said that it was pending, and has posted as another. */
  superseded?: true;
  /** For a row: the bank's word for it, as written. */
  type?: string;
  /** For a row: the bank's own category and the merchant's code, for the first guess. */
  bank_category?: string;
  merchant_code?: string;
  /** For a row: its file's own columns gave its flow, which is then no guess from its wording. */
  stated_flow?: true;
  /** For a row: a rule of the wrapper takes it for a transfer. */
  ruled_transfer?: true;
  /** For a row: the bank's id of the earlier row that it takes back. */
  corrects?: string;
  /** For a row that the bank took back, and that has no amount now: what it was. */
  corrected?: { amount_cents: number; worded_flow: Flow | null };
  /** For a row: what a lesson says that rows of its wording are. */
  taught?: { lesson: string; flow: Flow };
  /** For a receipt of a vendor that another was merged into: the name that it prints, in case that is undone. */
  printed_as?: string;
  /** The ids of the layout lessons by which it was read. */
  lessons?: string[];
  /** For a ledger's entry alone. */
  picture?: PictureMark;
}

export interface DuplicateFinding {
  exact_duplicate_expense_id: string | null;
  fuzzy_duplicate_expense_id: string | null;
}
