import type {
  Categorised,
  Categorising,
  ExpenseEdit,
  Itemised,
  NewExpense,
  NewLineItem,
} from "../../../src/shared/books/contracts/editing.ts";
import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import type { Learned } from "../../../src/shared/books/contracts/lessons.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { announce, type Change, record } from "../change.ts";
import { leafKey } from "../directory/categories.ts";
import { findVendor } from "../directory/vendor-edits.ts";
import { vendorNamed } from "../directory/vendors.ts";
import { currentRow, expenseRows, getExpense, listExpenses } from "../expenses.ts";
import { describeExpense } from "../history/history.ts";
import { findFund } from "../income/names.ts";
import { learned } from "../lessons/listing.ts";
import { type Outcome, teachCategory, teachOutright, teachPayee } from "../lessons/teaching.ts";
import { edit, type Serving } from "../methods.ts";
import { withdraw } from "../posting/documents.ts";
import { noteReading } from "../posting/readings.ts";
import { selectColumn } from "../query.ts";
import * as tables from "../tables.ts";
import { addEntry, setVoided, vouch } from "./edits.ts";
import {
  balancedLines,
  itemisedAmong,
  type Line,
  parentOfLine,
  REMAINDER,
  saveLines,
  sumOf,
  withLineItems,
} from "./line-items.ts";
import { guardDate, lockedAmong } from "./locks.ts";

const keyOf = ({ directory }: Change, category: string): string => leafKey(directory.get().categories, category);

/** The expense that a person is about to change as a whole. */
function editable({ sql }: Change, id: string): Expense {
  const parent = parentOfLine(sql, id);
  if (parent) throw new Refusal(409, `${id} is a line of ${parent}. Change that expense, or itemise it again.`);
  const expense = getExpense(sql, id);
  guardDate(sql, expense.date);
  return expense;
}

export function enterExpense(
  change: Change,
  { vendor, category, fund, remember = true, earlier, ...entry }: NewExpense,
): Expense & Learned {
  guardDate(change.sql, entry.date);
  const whole = {
    ...entry,
    currency: entry.currency ?? change.directory.get().settings.currency,
    description: entry.description ?? null,
    vendor_key: vendorNamed(change, vendor),
    category: category ? keyOf(change, category) : null,
  };
  const id = addEntry(change, whole, { match: true });
  if (fund) vouch(change, [id], { fund: findFund(change.sql, fund).key });
  const expense = getExpense(change.sql, id);
  const taught = remember && whole.category ? teachCategory(change, [expense.id], whole.category) : [];
  const reply = learned(change, taught, earlier);
  announce(change, expense.id, `Entered ${describeExpense(expense)}.`, whole);
  return { ...expense, ...reply };
}

function editLine(change: Change, id: string, parent_id: string, values: Partial<Line>): Expense {
  const parent = editable(change, parent_id);
  const lines = balancedLines(change.sql, parent);
  const at = lines.findIndex((line) => line.id === id);
  const line = lines[at];
  if (!line) throw new Refusal(404, `There is no expense ${id} in these books.`);
  const edited = { ...line, ...values, id: id.endsWith(REMAINDER) ? change.newId("line") : id };
  saveLines(
    change,
    parent,
    lines.with(at, edited).filter((each) => !each.id.endsWith(REMAINDER)),
  );
  return getExpense(change.sql, edited.id);
}

export function editExpense(
  change: Change,
  id: string,
  { remember = true, earlier, ...edit }: ExpenseEdit,
): Expense & Learned {
  const { sql } = change;
  const { vendor, category, fund, ...plain } = edit;
  const values = { ...plain, ...(category && { category: keyOf(change, category) }) };
  const marked = fund === undefined ? {} : { fund: fund && findFund(sql, fund).key };
  const before = getExpense(sql, id);
  const isOfLine = [vendor, edit.date, edit.amount_cents].every((value) => value === undefined);
  let after: Expense;
  const taught: Outcome[] = [];
  if (before.parent_id && isOfLine) {
    after = editLine(change, id, before.parent_id, { ...values, ...marked });
  } else {
    editable(change, id);
    const vendor_key = vendor && vendorNamed(change, vendor);
    const now = (): string => currentRow(sql, id).id;
    vouch(change, [now()], {
      ...values,
      ...(vendor_key && { vendor_key }),
      ...("fund" in marked && { fund: marked.fund ?? "" }),
    });
    if (remember && vendor_key) taught.push(...teachPayee(change, now(), vendor_key));
    if (remember && values.category) taught.push(...teachCategory(change, [now()], values.category));
    after = getExpense(sql, id);
  }
  const reply = learned(change, taught, earlier);
  const what = Object.entries(edit).map(([field, value]) =>
    typeof value === "number" ? `amount to ${formatCents(value)}` : `${field} to ${value ?? "none"}`,
  );
  announce(change, after.id, `Changed ${describeExpense(before)}: ${what.join(", ")}.`, edit);
  return { ...after, ...reply };
}

export function categorise(
  change: Change,
  { vendor, expense_ids = [], remember = true, earlier, ...which }: Categorising,
): Categorised {
  const { sql } = change;
  const category = keyOf(change, which.category);
  const payee = vendor ? findVendor(change, vendor) : null;
  const ids = selectColumn(
    sql,
    tables.expenses.id,
    "from expenses where vendor_key = ? and category is not ? and merged_into is null and voided = 0",
    payee?.vendor_key ?? null,
    category,
  );
  const locked = lockedAmong(sql, ids);
  const wanted = new Set([...expense_ids, ...ids.filter((id) => !locked.has(id))]);
  const whole = new Set<string>();
  const confirmed = new Set<string>();
  let lines = 0;
  for (const { id, merged_into, category: now, category_by } of expenseRows(sql, wanted)) {
    if (merged_into) continue;
    wanted.delete(id);
    if (now !== category) whole.add(id);
    else if (category_by !== "person") confirmed.add(id);
  }
  // What is left is lines, the ids of expenses that were merged away, and mistakes.
  for (const id of wanted) {
    const expense = getExpense(sql, id);
    if (expense.category === category) continue;
    if (expense.parent_id) {
      editLine(change, id, expense.parent_id, { category });
      lines += 1;
    } else whole.add(expense.id);
  }
  const said = [...whole, ...confirmed.difference(lockedAmong(sql, [...confirmed]))];
  vouch(change, said, { category });
  const teachAll = (): Outcome[] =>
    payee ? teachOutright(change, payee, category) : teachCategory(change, said, category);
  const reply = learned(change, remember ? teachAll() : [], earlier);
  // Totals go by an itemised expense's lines, so its own category changes none.
  const changed = whole.difference(itemisedAmong(sql, [...whole])).size + lines;
  const result = { changed, left_in_closed_months: locked.size };
  announce(change, category, `Put ${changed === 1 ? "1 expense" : `${changed} expenses`} in ${category}.`, {
    vendor,
    ...result,
  });
  return { ...result, ...reply };
}

export function voidExpense(change: Change, id: string, reason: string | null): Expense {
  const expense = editable(change, id);
  setVoided(change, id, true);
  announce(change, expense.id, `Voided ${describeExpense(expense)}${reason ? `: ${reason}` : "."}`, { reason });
  return getExpense(change.sql, id);
}

export function unvoidExpense(change: Change, id: string): Expense {
  const expense = editable(change, id);
  setVoided(change, id, false);
  announce(change, expense.id, `Unvoided ${describeExpense(expense)}.`, {});
  return getExpense(change.sql, id);
}

export function itemise(change: Change, id: string, wanted: NewLineItem[]): Itemised {
  const parent = editable(change, id);
  const difference = sumOf(wanted) - parent.amount_cents;
  if (wanted.length > 0 && difference !== 0) {
    const gap = `${formatCents(Math.abs(difference))} ${difference > 0 ? "more" : "less"}`;
    throw new Refusal(
      422,
      `The lines sum to ${formatCents(sumOf(wanted))}, ${gap} than the expense's ${formatCents(parent.amount_cents)}.`,
    );
  }
  const lines = wanted.map(({ amount_cents, category, description = null, fund }) => ({
    id: change.newId("line"),
    amount_cents,
    category: keyOf(change, category),
    description,
    fund: fund ? findFund(change.sql, fund).key : null,
  }));
  saveLines(change, currentRow(change.sql, id), lines);
  announce(change, parent.id, `${lines.length > 0 ? "Itemised" : "Took the lines from"} ${describeExpense(parent)}.`, {
    lines,
  });
  const [expense = parent, ...line_items] = withLineItems(change.sql, parent);
  return { expense, line_items };
}

export function voidDocument(change: Change, document_id: string, reason: string): { document_id: string } {
  withdraw(change, document_id);
  noteReading(change, document_id, null);
  // A held document has no row in the books, and its voiding belongs in the history all the same.
  record(change, "documents", document_id, null, { voided: reason });
  change.owe({ type: "voided", document_id, reason: `Voided by ${change.actor}: ${reason}` });
  announce(change, document_id, `Voided the document ${document_id}: ${reason}`, { reason });
  return { document_id };
}

export const expenseOperations = {
  listExpenses: ({ sql }, query) => listExpenses(sql, query),
  getExpense: ({ sql }, { id }) => getExpense(sql, id),
  addExpense: edit("expense.entered", enterExpense),
  editExpense: edit("expense.changed", (change, { id, ...wanted }) => {
    if (wanted.category && getExpense(change.sql, id).role === "PARENT")
      throw new Refusal(
        409,
        "This expense is itemised, so its lines have the categories. Change those, or remove the lines.",
      );
    return editExpense(change, id, wanted);
  }),
  categoriseExpenses: edit("expenses.categorised", categorise),
  voidExpense: edit("expense.voided", (change, { id, reason }) => voidExpense(change, id, reason ?? null)),
  unvoidExpense: edit("expense.unvoided", (change, { id }) => unvoidExpense(change, id)),
  itemiseExpense: edit("expense.itemised", (change, { id, line_items }) => itemise(change, id, line_items)),
  unitemiseExpense: edit("expense.itemised", (change, { id }) => itemise(change, id, [])),
} satisfies Serving;
