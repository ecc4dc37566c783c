import { z } from "zod";
import type { Page, PageQuery } from "../../core/page.ts";
import { AccountKind, Days } from "./accounts.ts";
import type { Changed } from "./editing.ts";

export const MonthKey = z.string().regex(/^\d{4}-(0[1-9]|1[0-2])$/, "expected a month, as YYYY-MM");

export const Month = z
  .object({
    month: MonthKey,
    status: z.enum(["open", "closed"]),
    closed: z.object({ at: z.iso.datetime(), by: z.string(), reason: z.string().nullable() }).nullable(),
    totals: z.array(z.object({ currency: z.string(), expenses: z.int(), amount_cents: z.int() })),
  })
  .meta({ id: "Month" });
export type Month = z.infer<typeof Month>;

export const StatementCheck = Days.extend({
  document_id: z.string(),
  opening_cents: z.int().nullable(),
  rows_cents: z.int().describe("The sum of its rows, each counted once"),
  closing_cents: z.int().nullable(),
  difference_cents: z.int().nullable().describe("Closing less opening less rows; null where no balances are printed"),
  previous_document_id: z.string().nullable(),
  carried_difference_cents: z.int().nullable().describe("Its opening balance less the previous closing balance"),
});
export type StatementCheck = z.infer<typeof StatementCheck>;

export const AccountCheck = z.object({
  account: z.string().describe("Its key"),
  name: z.string(),
  statements: z.array(StatementCheck),
  uncovered: z.array(Days),
});
export type AccountCheck = z.infer<typeof AccountCheck>;

export const Mismatch = z.object({
  expense_id: z.string(),
  description: z.string(),
  date: z.string(),
  currency: z.string(),
  voided: z.boolean(),
  books_cents: z.int().describe("What the books say that rows paid of it"),
  bank_cents: z.int().describe("What its rows did pay"),
});
export type Mismatch = z.infer<typeof Mismatch>;

/** Signed as the bank's, but for `paid_cents`. */
export const AccountMonth = AccountCheck.extend({
  kind: AccountKind,
  currency: z.string(),
  reconciled: z.boolean(),
  opening_cents: z.int().nullable().describe("By the bank; null where no balance is printed or typed"),
  rows_cents: z.int(),
  closing_cents: z.int().nullable(),
  only_until: z.string().nullable().describe("The day of the last balance, where that stops short of the month's end"),
  difference_cents: z.int().nullable().describe("Closing less opening less rows"),
  income_cents: z.int(),
  transfers_cents: z.int(),
  unsorted_cents: z.int(),
  paid_cents: z.int().describe("Expenses paid, by the books. Money spent is positive"),
  books_difference_cents: z.int().describe("Rows less income, transfers and unsorted, plus expenses paid"),
  mismatches: z.array(Mismatch).describe("The first 1,000 expenses on which the books and the bank differ"),
});
export type AccountMonth = z.infer<typeof AccountMonth>;

const LedgerCheck = z.object({
  check_number: z.string().nullable(),
  payee: z.string().nullable(),
  currency: z.string(),
});

const Some = z.object({ count: z.int(), ids: z.array(z.string()).describe("The first 1,000") });
export type Some = z.infer<typeof Some>;

export const MonthReview = Month.extend({
  reconciled: z.boolean().describe("There is an account, and every account's balances and the books agree to the cent"),
  accounts: z.array(AccountMonth),
  outstanding_checks: z
    .array(LedgerCheck.extend({ date: z.string().nullable(), amount_cents: z.int(), document_id: z.string() }))
    .describe("In the ledger by the month's end, and not cleared by then"),
  differing_checks: z
    .array(
      LedgerCheck.extend({
        date: z.string(),
        ledger_cents: z.int(),
        bank_cents: z.int(),
        expense_id: z.string().nullable(),
      }),
    )
    .describe("Cleared in the month for another amount than the ledger's"),
  unpaid_bills: z
    .array(
      z.object({
        expense_id: z.string(),
        date: z.string(),
        description: z.string(),
        owed_cents: z.int(),
        currency: z.string(),
      }),
    )
    .describe("Dated by the month's end and still owed, the newest first"),
  without_receipt: Some,
  without_payment: Some,
  uncategorised: Some,
  uncategorised_income: Some.describe("Bank rows, one for each part with no category. They do not stop the closing"),
  open_notes: Some,
  held_documents: Some.describe("Those with a date in the month, or with none"),
  open_items: z.array(z.string()).describe("All that stands in the way of closing, in sentences"),
}).meta({ id: "MonthReview" });
export type MonthReview = z.infer<typeof MonthReview>;

export type MonthTab = { month: string; closed: boolean };

export interface BookClosing {
  /** The last month with income or an expense, up to this one. */
  lastActiveMonth(month: string): Promise<string | null>;
  /** Those with an expense, oldest first, without the totals that take a pass over the books. */
  monthKeys(): Promise<MonthTab[]>;
  /** Those with an expense, and those that are closed, oldest first. */
  months(query: PageQuery): Promise<Page<Month>>;
  /** `held` are the ids of the held documents that may belong to it. */
  month(month: string, held: string[]): Promise<MonthReview>;
  /** Without a reason, refuses while anything is open. */
  closeMonth(month: string, held: string[], reason: string | null, actor: string): Promise<MonthReview & Changed>;
  reopenMonth(month: string, reason: string, actor: string): Promise<Month & Changed>;
}
