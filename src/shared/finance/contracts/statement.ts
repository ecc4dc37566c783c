import { z } from "zod";
import { Cents, Currency } from "../../core/cents.ts";
import { CalendarDate, DateOrder } from "../../core/time.ts";
import { MAX_TYPED_ENTRIES, type PictureMark, TypedEntry } from "./entries.ts";
import type { OrderFinding } from "./receipt.ts";

/**
 * Only a purchase is an expense, and only a refund reduces one. A deposit is income, which a bounced one takes back. A
 * transfer is between the entity's own accounts. What may not be spending at all is unsorted, and in no total.
 */
export const Flow = z.enum(["purchase", "refund", "deposit", "transfer", "unsorted"]);
export type Flow = z.infer<typeof Flow>;

export const MAX_STATEMENT_ROWS = 100_000;
/** The books keep this much of a row's text. */
export const MAX_DESCRIPTION = 1_000;
/** So many rows of the longest text fit one RPC message, which holds 32 MiB. */
export const ROWS_A_MESSAGE = 10_000;

export interface StatementRow {
  /** The transaction date, where the file gives a posting date too. */
  date: string;
  posted_date: string | null;
  /** Money out of the holder's pocket is negative, whatever sign the file uses. */
  amount_cents: number;
  description: string;
  currency: string | null;
  /** The bank's own id. Banks reuse and change these, so it is a clue and not a key. */
  bank_id: string | null;
  check_number: string | null;
  /** The bank's word for the row, as written: Sale, Payment, XFER, Return. */
  type: string | null;
  /** The bank's own category for the row, as written. */
  bank_category?: string;
  /** The card network's four digits for the merchant's trade. */
  merchant_code?: string;
  /** Set where one file holds several accounts. */
  account: string | null;
  /** Where the row starts among the document's lines, from 0; null when no one line is certain. */
  line: number | null;
  /** Where a wallet's or a processor's own columns say what the row is. */
  flow?: Flow;
  /** What the processor kept; negative where it gave a fee back. The amount is net of it, and the books enter the two apart. */
  fee_cents?: number;
  /** The amount in another currency that was converted, as a size. */
  foreign?: { amount_cents: number; currency: string };
  /** The bank takes back the earlier row with this id. A row that `replaces` it stands in its place. */
  corrects?: { bank_id: string; replaces: boolean };
}

/** A line with an amount that is not among the rows. `why` completes "It is …": pending, declined, a balance. */
export interface LeftOut {
  /** From 0, as in a row. */
  line: number;
  why: string;
}

export interface Statement {
  /** The account that the file names, as its last four digits where it has a number. */
  account: string | null;
  account_type: "bank" | "savings" | "card" | "wallet" | null;
  currency: string | null;
  /** As printed; null when only the rows tell. */
  period: { from: string; to: string } | null;
  /** Signed like the rows, so that the opening balance and the rows add up to the closing one. */
  opening_cents: number | null;
  closing_cents: number | null;
  rows: StatementRow[];
  /** It is laid out for the eye, as a PDF is, and is no export. */
  on_paper?: boolean;
  left_out?: LeftOut[];
  /** Where its balances show that rows are missing from it, a question that the books put to a person. */
  balance_gap?: string;
}

/** An account number by its last four digits, so that a file's and an uploader's agree. */
export function accountName(given: string | null): string | null {
  const name = given?.trim().toLowerCase() ?? "";
  return (/^[\d\s*x•.-]*\d$/.test(name) ? name.replace(/\D/g, "").slice(-4) : name) || null;
}

const Column = z.union([z.int().min(1).max(200), z.string().min(1).max(200)]);

/** What a person settles that the file could not. */
export const StatementAnswer = z
  .strictObject({
    money_out: z.enum(["negative", "positive"]).describe("The sign that money spent has in this file"),
    date_order: DateOrder,
    decimal: z.enum([".", ","]),
    currency: Currency.describe("Of the amounts that show none, as an ISO 4217 code"),
    columns: z
      .strictObject({
        date: Column,
        description: Column,
        amount: Column,
        debit: Column,
        credit: Column,
        balance: Column,
      })
      .partial()
      .describe("Each by its heading, or by its position from 1"),
    year: z.int().min(1990).max(2100).describe("The year of the last row, where the file prints none"),
    accept: z.boolean().describe("Post the rows as they were read, although they miss a printed total"),
    skip_lines: z.array(z.int().min(1)).max(1_000).describe("Lines, from 1, that are not transactions"),
    entries: z.array(TypedEntry).max(MAX_TYPED_ENTRIES).describe("All that was typed of a pictured ledger or check"),
  })
  .partial()
  .meta({ id: "StatementAnswer" });
export type StatementAnswer = z.infer<typeof StatementAnswer>;

/** The part of an answer that holds for every file of one layout. The rest is about one document. */
export type LayoutAnswer = Pick<StatementAnswer, "money_out" | "date_order" | "decimal" | "currency" | "columns">;

/** The field of an answer that would settle it. */
export const StatementQuestion = StatementAnswer.omit({ entries: true }).keyof();
export type StatementQuestion = z.infer<typeof StatementQuestion>;

export interface StatementOptions {
  /** The order that the books know for this file's account; null when nothing outside the file settles it. */
  date_order: DateOrder | null;
  /** The books' own, which settles a sign that several currencies share, such as "kr". USD if it is not given. */
  currency?: string;
  today: string;
  /** Answers given before, by layout. */
  layouts: Record<string, LayoutAnswer>;
  /** This document's own answer, which outranks its layout's. */
  answer: StatementAnswer;
}

/** `dating` is `settleOrder`'s finding. A format whose dates have a fixed order has none. */
export type StatementReading =
  /** `layout` is the same for two downloads from one bank, whatever their rows; null when nothing identifies it. */
  | { outcome: "read"; layout: string | null; statement: Statement; dating?: OrderFinding }
  /** `statement` has the rows that could be read, if any. */
  | {
      outcome: "held";
      layout: string | null;
      statement: Statement | null;
      question: StatementQuestion;
      reason: string;
      dating?: OrderFinding;
    }
  | { outcome: "unreadable"; reason: string };

export interface LedgerEntry {
  check_number: string | null;
  /** The day that the check was written; null when it is illegible or absent. */
  date: string | null;
  payee: string | null;
  /** Money paid is positive. */
  amount_cents: number;
  memo: string | null;
  line: number | null;
  picture?: PictureMark;
}

export type LedgerReading =
  | { outcome: "read"; entries: LedgerEntry[]; dating?: OrderFinding }
  | { outcome: "held"; entries: LedgerEntry[]; question: StatementQuestion; reason: string; dating?: OrderFinding }
  | { outcome: "unreadable"; reason: string };

/** A row as the API shows it. */
export const Transaction = z.object({ date: CalendarDate, amount_cents: Cents, description: z.string() });
export type Transaction = z.infer<typeof Transaction>;
