import { fileUrl } from "../../src/shared/contracts/documents.ts";
import type { Expense, ExpenseQuery } from "../../src/shared/contracts/expenses.ts";
import { type Page, toPage } from "../../src/shared/contracts/page.ts";
import { Refusal } from "../../src/shared/contracts/refusal.ts";
import { idLight } from "../../src/shared/finance/vendors.ts";
import { type Change, record } from "./change.ts";
import type { Derived } from "./derive.ts";
import { evidenceOf } from "./evidence.ts";

type ExpenseRow = Derived & { seq: number; id: string; merged_into: string | null };

const getRow = (sql: SqlStorage, id: string): ExpenseRow | undefined =>
  sql.exec<ExpenseRow>("select * from expenses where id = ?", id).toArray()[0];

function toExpense(sql: SqlStorage, { seq: _, merged_into: __, ...row }: ExpenseRow): Expense {
  return {
    ...row,
    id_light: row.vendor_key && idLight(row.vendor_key, row.date, row.amount_cents),
    documents: evidenceOf(sql, row.id).map(({ document_id, kind }) => ({
      document_id,
      kind,
      url: fileUrl(document_id),
    })),
  };
}

export function getExpense(sql: SqlStorage, id: string): Expense {
  let row = getRow(sql, id);
  while (row?.merged_into) row = getRow(sql, row.merged_into);
  if (!row) throw new Refusal(404, `There is no expense ${id} in these books.`);
  return toExpense(sql, row);
}

export function listExpenses(sql: SqlStorage, { limit, cursor, status }: ExpenseQuery): Page<Expense> {
  const rows = sql.exec<ExpenseRow>(
    "select * from expenses where seq > ? and merged_into is null and status = coalesce(?, status) order by seq limit ?",
    Number(cursor ?? 0),
    status ?? null,
    limit + 1,
  );
  return toPage(rows.toArray(), limit, (row) => toExpense(sql, row));
}

/** For attachments.ts alone. */
export function saveExpense(change: Change, id: string, values: Derived | { merged_into: string }): void {
  const before = getRow(change.sql, id) ?? null;
  if (!record(change, "expenses", id, before, { ...before, id, ...values })) return;
  const columns = Object.keys(values);
  change.sql.exec(
    before
      ? `update expenses set ${columns.map((column) => `${column} = ?`).join(", ")} where id = ?`
      : `insert into expenses (${columns.join(", ")}, id) values (${"?, ".repeat(columns.length)}?)`,
    ...Object.values(values),
    id,
  );
}
