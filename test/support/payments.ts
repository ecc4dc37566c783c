import { expect } from "vitest";
import { receipt, row, statement } from "./paperwork.ts";

export function paper(id, date, cents, vendor, { payment, ...more } = {}) {
  const read = receipt(id, date, cents, vendor, more);
  return { ...read, marks: { ...read.marks, payment } };
}
export const bill = (id, date, cents, vendor, payment?) => paper(id, date, cents, vendor, { kind: "invoice", payment });
export const bank = (...rows) =>
  statement(
    "s",
    rows.map(([date, cents, text, more]) => row(date, -cents, text, more)),
  );
const sum = (items) => items.reduce((total, { amount_cents }) => total + amount_cents, 0);

/** Each expense as [amount, owed], with the kinds of the notes. Every row must be explained to the cent. */
export async function outcome(books) {
  const [expenses, rows] = [await books.expenses(), await books.list("/v1/rows")];
  for (const each of rows) expect(sum(each.parts)).toBe(each.amount_cents);
  for (const { income, parts } of rows) expect(sum(income)).toBe(sum(parts.filter(({ kind }) => kind === "income")));
  const parts = rows.flatMap(({ parts }) => parts);
  for (const { id, payments } of expenses) {
    expect(sum(payments)).toBe(0 - sum(parts.filter(({ expense_id }) => expense_id === id)));
  }
  const figures = expenses.map(({ amount_cents, owed_cents }) => [amount_cents, owed_cents]).sort(([a], [b]) => a - b);
  return [figures, (await books.notes()).map(({ kind }) => kind)];
}
