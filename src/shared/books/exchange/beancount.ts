import { formatCents } from "../../core/money.ts";
import { shift } from "../accounts/balances.ts";
import type { Chart, JournalBalance, JournalEntry } from "../contracts/journal.ts";
import { fileUrl } from "../contracts/postings.ts";
import { FIXED } from "./journal.ts";

const quoted = (text: string): string => `"${text.replace(/[\\"]/g, "\\$&").replace(/\p{Cc}+/gu, " ")}"`;

const metadata = (indent: string, values: Record<string, string | null | undefined>): string[] =>
  Object.entries(values).flatMap(([key, value]) => (value ? `${indent}${key}: ${quoted(value)}` : []));

export function openDirectives({ accounts, income, expenses }: Chart, date: string): string {
  const names = new Set([...accounts.values(), ...Object.values(FIXED), ...income.values(), ...expenses.values()]);
  return [...names].map((name) => `${date} open ${name}\n`).join("");
}

export function beancountEntry(entry: JournalEntry, locate: (reference: string) => string | null): string {
  const { id, date, currency, check_number, references = {}, document_ids = [] } = entry;
  const papers = [
    ...Object.entries(references),
    ...document_ids.map((document, at) => [`document_${at + 1}`, fileUrl(document)]),
  ].map(([key, reference]) => [key, reference && locate(reference)]);
  return [
    "",
    `${date} ${entry.flagged ? "!" : "*"} ${quoted(entry.payee ?? "")} ${quoted(entry.description)}`,
    ...metadata("  ", { id, check_number, ...Object.fromEntries(papers) }),
    ...entry.postings.flatMap(({ account, cents, expense_id, giver, fund }) => [
      `  ${account}  ${formatCents(cents)} ${currency}`,
      ...metadata("    ", { expense_id, giver, fund }),
    ]),
    "",
  ].join("\n");
}

/** Beancount checks a balance as its day begins. */
export const balanceDirective = ({ date, account, cents, currency }: JournalBalance): string =>
  `${shift(date, 1)} balance ${account}  ${formatCents(cents)} ${currency}\n`;
