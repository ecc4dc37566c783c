import { join, relative } from "node:path";
import { type Expense, ReferenceField } from "../../shared/books/contracts/expenses.ts";
import { listExpenses } from "../../shared/books/operations/expenses.ts";
import { formatCents } from "../../shared/core/money.ts";
import { counted } from "../../shared/core/wording.ts";
import { uploadAll } from "../commands/documents/upload.ts";
import { listFiles, readDocument } from "../files.ts";
import { columns } from "../output.ts";
import { ROOT } from "../package.ts";
import { insist, type Stage } from "./stage.ts";

const EXAMPLES = join(ROOT, "examples");
const FOLDERS = ["bank_statements", "scanned_statements", "ledger_documents"];

const referencesOf = (expense: Expense): ReferenceField[] => ReferenceField.options.filter((field) => expense[field]);

/** The three files go in at once and with no kind, so neither their order nor their folders decide anything. */
export async function takeInStatements({ api, tell }: Stage): Promise<{ expenses: number; with_all_four: number }> {
  const files = await listFiles(FOLDERS.map((folder) => join(EXAMPLES, folder)));
  const sources = files.map((path) => ({ file: relative(EXAMPLES, path), read: () => readDocument(path) }));
  const outcomes = await uploadAll(api, sources);
  const rows = outcomes.map(({ file, status, document }) => [
    file,
    status,
    document?.kind ?? "-",
    counted(document?.transactions?.length ?? 0, "row"),
  ]);
  tell(...columns(rows));
  for (const { file, status, reason } of outcomes) insist(status === "posted", `${file} to be posted. ${reason}`);

  const paid = (await api.list(listExpenses)).filter((expense) => expense.scanned_statement_url);
  const lines = paid.map((expense) => [
    expense.date,
    formatCents(expense.amount_cents),
    expense.description,
    referencesOf(expense).join(", "),
  ]);
  tell("", ...columns(lines, [1]));
  const complete = paid.filter((expense) => referencesOf(expense).length === ReferenceField.options.length);
  insist(complete.length === 1, "one expense with all four supporting documents");
  tell(
    "The check cleared a month after the plumber's receipt; the ledger ties the two together.",
    "The deposit and the transfer are not expenses, and the ledger's uncleared check waits.",
  );
  return { expenses: paid.length, with_all_four: complete.length };
}
