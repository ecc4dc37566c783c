import {
  type LeftOut,
  MAX_STATEMENT_ROWS,
  type StatementQuestion,
  type StatementReading,
} from "../../contracts/statement.ts";
import { counted } from "../../contracts/wording.ts";
import { formatCents } from "../money.ts";

/** Why a statement cannot be posted yet, and the field of an answer that settles it. */
export type Doubt = { question: StatementQuestion; reason: string };

export const TOO_MANY_ROWS: StatementReading = {
  outcome: "unreadable",
  reason: `The statement has over ${MAX_STATEMENT_ROWS.toLocaleString("en-US")} rows. Download it in shorter periods.`,
};

export const quoted = (value: string): string => `"${value.length > 60 ? `${value.slice(0, 60)}…` : value}"`;

export function describeDifference(cents: number): string {
  const size = Math.abs(cents);
  return size < 100 ? `${formatCents(size)} (${counted(size, "cent")})` : formatCents(size);
}

/** `line` is from 0, as in a row; people count from 1. */
export const lineDoubt = (line: number, fault: string): Doubt => ({
  question: "skip_lines",
  reason: `Line ${line + 1} ${fault}. Send a corrected file, or answer skip_lines with ${line + 1} if it is not a transaction.`,
});

export const acceptDoubt = (fault: string): Doubt => ({
  question: "accept",
  reason: `${fault}. Download the statement again, or answer accept to post the rows as they were read.`,
});

const LINES_NAMED = 10;

export function describeLeftOut(lines: LeftOut[]): string | null {
  if (lines.length === 0) return null;
  const named = lines.slice(0, LINES_NAMED).map(({ line, why }) => `line ${line + 1} (${why})`);
  const more = lines.length > LINES_NAMED ? `, and ${lines.length - LINES_NAMED} more` : "";
  return `Left out of the books: ${named.join(", ")}${more}.`;
}

/** The last four digits of an account number, however it is masked or spaced. */
export function lastFour(account: string): string | null {
  const digits = account.replace(/\D/g, "");
  return digits.length >= 3 ? digits.slice(-4) : null;
}

export const checkNumber = (field: string): string | null => /^#? ?0*([1-9]\d{0,9})$/.exec(field)?.[1] ?? null;
