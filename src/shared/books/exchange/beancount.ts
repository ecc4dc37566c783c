import { formatCents } from "../../core/money.ts";
import type { TreeNode } from "../contracts/editing.ts";
import type { ExportedExpense } from "../contracts/exchange.ts";
import { ReferenceField } from "../contracts/expenses.ts";

const UNCATEGORISED = "Expenses:Uncategorised";
/** A receipt does not say which account paid it. */
const PAID_FROM = "Equity:Payments";

const quoted = (text: string): string => `"${text.replace(/[\\"]/g, "\\$&").replace(/\p{Cc}+/gu, " ")}"`;

const component = (key: string): string =>
  (key.match(/[a-z0-9]+/gi) ?? ["Other"]).map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("-");

/** The account of each category, by its key. */
export function accountsOf(tree: TreeNode[]): Map<string, string> {
  const parents = new Map(tree.map(({ key, parent }) => [key, parent]));
  const path = (key: string | null | undefined): string =>
    key ? `${path(parents.get(key))}:${component(key)}` : "Expenses";
  return new Map(tree.filter((node) => node.functional_class).map(({ key }) => [key, path(key)]));
}

export const openDirectives = (accounts: Map<string, string>, date: string): string =>
  [...new Set([PAID_FROM, UNCATEGORISED, ...accounts.values()])].map((name) => `${date} open ${name}\n`).join("");

export function beancountEntry(
  expense: ExportedExpense,
  accounts: Map<string, string>,
  locate: (reference: string) => string | null,
): string {
  const posting = (account: string, cents: number): string => `  ${account}  ${formatCents(cents)} ${expense.currency}`;
  const references = ReferenceField.options.flatMap((field) => {
    const place = expense[field] && locate(expense[field]);
    return place ? `  ${field}: ${quoted(place)}` : [];
  });
  return [
    "",
    `${expense.date} * ${quoted(expense.vendor ?? "")} ${quoted(expense.description)}`,
    `  id: ${quoted(expense.id)}`,
    ...references,
    ...(expense.lines.length > 0 ? expense.lines : [expense]).map(({ category, amount_cents }) =>
      posting(accounts.get(category ?? "") ?? UNCATEGORISED, amount_cents),
    ),
    posting(PAID_FROM, 0 - expense.amount_cents),
    "",
  ].join("\n");
}
