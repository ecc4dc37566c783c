import type { Api } from "../../../src/cli/api.ts";
import type { ExpenseReport } from "../../../src/shared/books/contracts/exchange.ts";
import type { BankRow, Expense } from "../../../src/shared/books/contracts/expenses.ts";
import { listExpenses } from "../../../src/shared/books/operations/expenses.ts";
import { listRows } from "../../../src/shared/books/operations/payments.ts";
import { getExpenseReport } from "../../../src/shared/documents/operations/books.ts";
import { listDocuments } from "../../../src/shared/documents/operations/documents.ts";
import type { Paper } from "../model.ts";

/** What the books show at one moment, beside the papers that they were sent, by document id. */
export interface View {
  sent: Map<string, Paper>;
  /** Of the documents that were sent, those that the books have not taken in. */
  stopped: Stopped[];
  rows: BankRow[];
  expenses: Expense[];
  totals: ExpenseReport["totals"];
}

export interface Stopped {
  id: string;
  kind: string | null;
  reason: string | null;
  question: string | null;
}

export async function look(api: Api, sent: View["sent"]): Promise<View> {
  const [held, failed, rows, expenses, { totals }] = await Promise.all([
    api.list(listDocuments, { status: "held" }),
    api.list(listDocuments, { status: "failed" }),
    api.list(listRows),
    api.list(listExpenses),
    api.call(getExpenseReport),
  ]);
  return {
    sent,
    stopped: [...held, ...failed],
    rows,
    expenses: expenses.filter(({ role }) => role !== "LINE_ITEM"),
    totals,
  };
}

/** The papers that a row or an expense rests on. */
export const papersOf = ({ sent }: View, { documents }: Pick<BankRow, "documents">): Paper[] => [
  ...new Set(documents.flatMap(({ document_id }) => sent.get(document_id) ?? [])),
];

/** The books' rows by the true account of the statements that they came from, whatever the books call it. */
export const rowsByAccount = (view: View): Map<string, BankRow[]> =>
  Map.groupBy(view.rows, (row) => papersOf(view, row).find(({ period }) => period)?.period?.account ?? "no account");

export const spending = ({ totals }: View): number =>
  totals.find(({ currency }) => currency === "USD")?.amount_cents ?? 0;
