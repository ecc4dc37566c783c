import { formatCents } from "../../core/money.ts";
import { counted } from "../../core/wording.ts";
import {
  type LeftOut,
  MAX_STATEMENT_ROWS,
  type StatementAnswer,
  type StatementQuestion,
  type StatementReading,
  type StatementRow,
} from "../contracts/statement.ts";

/** Why a statement cannot be posted yet, and the field of an answer that settles it. */
export type Doubt = { question: StatementQuestion; reason: string };

export const TOO_MANY_ROWS: StatementReading = {
  outcome: "unreadable",
  reason: `The statement has over ${MAX_STATEMENT_ROWS.toLocaleString("en-US")} rows. Download it in shorter periods.`,
};

export const ONLY_INVESTMENTS: StatementReading = {
  outcome: "unreadable",
  reason: "The file holds only investments, which are not read. Download a bank or card account.",
};

export const quoted = (value: string): string => `"${value.length > 60 ? `${value.slice(0, 60)}…` : value}"`;

export function describeDifference(cents: number): string {
  const size = Math.abs(cents);
  return size < 100 ? `${formatCents(size)} (${counted(size, "cent")})` : formatCents(size);
}

/** `line` is from 0, as in a row; people count from 1. */
export const lineDoubt = (line: number, fault: string): Doubt => ({
  question: "skip_lines",
  reason: `Line ${line + 1} ${fault}. Send a corrected file, or leave the line out if it is not a transaction. A program answers skip_lines with ${line + 1}.`,
});

export const acceptDoubt = (fault: string): Doubt => ({
  question: "accept",
  reason: `${fault}. Download the statement again, or answer accept to post the rows as they were read.`,
});

/** The first of these that still stands. Accepting the rows settles every doubt that asks for it. */
export const firstDoubt = (doubts: (Doubt | null | undefined)[], { accept }: StatementAnswer): Doubt | null =>
  doubts.find((doubt) => doubt && !(accept && doubt.question === "accept")) ?? null;

/** A statement is held by its doubt, if it has one. */
export const conclude = (
  read: Omit<Extract<StatementReading, { outcome: "read" }>, "outcome">,
  doubt: Doubt | null,
): StatementReading => (doubt ? { outcome: "held", ...read, ...doubt } : { outcome: "read", ...read });

/** The question for a statement that is posted although its balances show rows to be missing from it. */
export const balanceGap = (fault: string): string =>
  `${fault}. The rows were posted as they stand, but others seem to be missing. If the download was filtered, send the whole period too. If the file is wrong, void it.`;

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

/** What the books know an account by: the last digits of its number, or else its name. */
export const accountKey = (written: string): string | null => lastFour(written) ?? (written.slice(0, 100) || null);

/** The value that all have, if they have the same. */
export const shared = <Value>(values: Value[]): Value | null =>
  new Set(values).size === 1 ? (values[0] ?? null) : null;

export const checkNumber = (field: string): string | null => /^#? ?0*([1-9]\d{0,9})$/.exec(field)?.[1] ?? null;

/** What a bank says of a row's trade. A code may have lost its first zero, or stand where the category's name would. */
export function bankSigns(category = "", code = ""): Pick<StatementRow, "bank_category" | "merchant_code"> {
  const digits = /^0*([1-9]\d{2,3})(?!\d)/.exec(code || category)?.[1];
  const label = /\p{L}/u.test(category) ? category : code;
  return {
    ...(/\p{L}/u.test(label) && { bank_category: label.slice(0, 100).toWellFormed() }),
    ...(digits && (code || digits === category) && { merchant_code: digits.padStart(4, "0") }),
  };
}
