// Only what a person typed is stored. The rest of a line is its parent's, so the two cannot drift apart.

import { eq } from "drizzle-orm";
import type { CategorySource, Expense } from "../../../src/shared/books/contracts/expenses.ts";
import { idLight } from "../../../src/shared/finance/vendors.ts";
import { type Change, record } from "../change.ts";
import { columnsOf, dbOf, insert, pick, select, selectColumn } from "../query.ts";
import { expenses, lineItems } from "../tables.ts";
import { guardDate } from "./locks.ts";

export type Line = Omit<typeof lineItems.$inferSelect, "seq" | "parent_id">;
type Parent = { id: string; date: string };

export const REMAINDER = "_rest";
const NOT_ITEMISED = "Not itemised";
/** The condition for an expense that is in the books. */
export const STANDING = "merged_into is null and voided = 0";

export const BY_PERSON: CategorySource = { by: "person", lesson_id: null, reason: null, why: "A person set it." };

const LINE = columnsOf(lineItems, "seq", "parent_id");

export const linesOf = (sql: SqlStorage, parent_id: string): Line[] =>
  select(sql, LINE, "from line_items where parent_id = ? order by seq", parent_id);

export function itemisedAmong(sql: SqlStorage, ids: string[]): Set<string> {
  const lines = "from json_each(?) cross join line_items on parent_id = value";
  return new Set(selectColumn(sql, lineItems.parent_id, lines, JSON.stringify(ids)));
}

export const sumOf = (lines: { amount_cents: number }[]): number =>
  lines.reduce((sum, { amount_cents }) => sum + amount_cents, 0);

/** If the parent's amount has changed since it was itemised, the difference is a line with no category. */
export function balancedLines(sql: SqlStorage, parent: { id: string; amount_cents: number }): Line[] {
  const lines = linesOf(sql, parent.id);
  const amount_cents = parent.amount_cents - sumOf(lines);
  if (lines.length === 0 || amount_cents === 0) return lines;
  return [...lines, { id: parent.id + REMAINDER, amount_cents, category: null, description: NOT_ITEMISED, fund: null }];
}

/** The expense with its role, and then its line items. */
export function withLineItems(sql: SqlStorage, expense: Expense): Expense[] {
  const lines = balancedLines(sql, expense).map(
    (line): Expense => ({
      ...expense,
      ...line,
      category_source: line.category ? BY_PERSON : null,
      fund: line.fund ?? expense.fund,
      owed_cents: 0,
      payments: [],
      role: "LINE_ITEM",
      parent_id: expense.id,
      description: line.description ?? expense.description,
      id_light: expense.vendor_key && idLight(expense.vendor_key, expense.date, line.amount_cents),
    }),
  );
  return [{ ...expense, parent_id: null, role: lines.length > 0 ? "PARENT" : "STANDALONE" }, ...lines];
}

export function parentOfLine(sql: SqlStorage, id: string): string | null {
  if (id.endsWith(REMAINDER)) return id.slice(0, -REMAINDER.length);
  return dbOf(sql).select().from(lineItems).where(eq(lineItems.id, id)).get()?.parent_id ?? null;
}

export function saveLines(change: Change, parent: Parent, lines: Line[]): void {
  const { sql } = change;
  if (!record(change, "line_items", parent.id, linesOf(sql, parent.id), lines)) return;
  guardDate(sql, parent.date);
  dbOf(sql).delete(lineItems).where(eq(lineItems.parent_id, parent.id)).run();
  for (const line of lines) insert(sql, lineItems, { ...line, parent_id: parent.id });
}

export function recategoriseLines(change: Change, from: string, into: string | null): void {
  const using = "from expenses where id in (select parent_id from line_items where category = ?)";
  for (const parent of select(change.sql, pick(expenses, "id", "date"), using, from)) {
    const lines = linesOf(change.sql, parent.id);
    saveLines(
      change,
      parent,
      lines.map((line) => (line.category === from ? { ...line, category: into } : line)),
    );
  }
}

const SHARED = `date, currency, vendor, vendor_key, status, receipt_url, document_url, scanned_statement_url, moms_ledger,
  expenses.seq as seq, expenses.id as expense_id`;

/** A query for what a total adds up, standalone expenses and line items, of the expenses that meet the condition. */
export const countableWhere = (condition: string): string => `
  select ${SHARED}, id, null as parent_id, 'STANDALONE' as role, amount_cents, category, description, fund
  from expenses where ${condition} and not exists (select 1 from line_items where parent_id = expenses.id)
  union all
  select ${SHARED}, line.id, parent_id, 'LINE_ITEM', line.amount_cents, line.category,
    coalesce(line.description, expenses.description), coalesce(line.fund, expenses.fund)
  from line_items as line cross join expenses on expenses.id = parent_id where ${condition}
  union all
  select ${SHARED}, id || '${REMAINDER}', id, 'LINE_ITEM', amount_cents - itemised, null, '${NOT_ITEMISED}', fund
  from (select parent_id, sum(amount_cents) as itemised from line_items group by parent_id)
  cross join expenses on id = parent_id where ${condition} and amount_cents != itemised`;

/** Of all the books. Select from it to filter, group or page. */
export const countableLines = countableWhere(STANDING);
