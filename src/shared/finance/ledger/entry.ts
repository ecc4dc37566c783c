import type { Day } from "../statement/printed/days.ts";

export type Written = {
  kind: "entry";
  check_number: string | null;
  day: Day | null;
  payee: string | null;
  memo: string | null;
  cents: number;
  balance: number | null;
};

/** What one line of a register is. Deposits, voids and totals are `passed`; a `note` may give the page's year. */
export type LedgerLine = { line: number } & (
  | Written
  | { kind: "passed"; balance: number | null; total?: number }
  | { kind: "note"; text: string }
  | { kind: "unread" }
);

/** An empty payee or memo is none, and a payment counts the same whichever sign it was written with. */
export function writtenOn(
  line: number,
  { check_number, day, payee, memo, cents, balance }: Omit<Written, "kind">,
): LedgerLine {
  return {
    line,
    kind: "entry",
    check_number,
    day,
    payee: payee || null,
    memo: memo || null,
    cents: Math.abs(cents),
    balance,
  };
}

export const VOID = /\b(?:void|voided|spoiled|spoilt)\b|(?:^|\d +| {2})cancell?ed(?: {2}|$)/i;
export const MONEY_IN =
  /^(?:(?:mobile|direct|cash|atm|bank) )?(?:deposits?|dep|interest|dividend|credit$|transfer from)\b/i;
export const SUM =
  /^(?:(?:(?:page|month|monthly|grand|sub) ?)?totals?(?: (?:for|of|checks?|paid|written|spent|payments|deposits|this)\b.*)?|[a-z]+ total|(?:(?:beginning|opening|starting|previous|ending|closing|new|current) )?bal(?:ance)?\b.{0,20}|(?:brought|carried) (?:forward|over))$/i;
export const isCheckTotal = (label: string): boolean => /total/i.test(label) && !/deposit|bal/i.test(label);
export const NUMBERED =
  /(?:\b(?:check|cheque|chk|ck)\.? ?(?:#|no\.?|number)?|^no\.?|^#)[ :]*0*(\d{1,8})\b(?![/.]\d|-\d)/i;
