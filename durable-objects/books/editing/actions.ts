// An approved category is posted in the transaction that notes its action, so a second attempt finds it done.

import { and, eq, ne } from "drizzle-orm";
import type { BookStanding, Categorisation } from "../../../src/shared/books/contracts/actions.ts";
import { BY_RULE, changedFacts } from "../../../src/shared/books/contracts/actions.ts";
import type { Expense } from "../../../src/shared/books/contracts/expenses.ts";
import { isRefusal, Refusal } from "../../../src/shared/core/refusal.ts";
import { announce, type Change, hasChanged } from "../change.ts";
import { getExpense } from "../expenses.ts";
import { describeExpense, getChange } from "../history/history.ts";
import { undo } from "../history/undo.ts";
import { forgetTaughtBy } from "../lessons/earlier.ts";
import { dbOf, exists, selectColumn } from "../query.ts";
import { postedActions } from "../tables.ts";
import { unvouchCategory } from "./edits.ts";
import { editExpense } from "./expense-edits.ts";
import { guardDate } from "./locks.ts";

type Posted = typeof postedActions.$inferSelect;

const postedFor = (sql: SqlStorage, action_id: string): Posted | undefined =>
  dbOf(sql).select().from(postedActions).where(eq(postedActions.id, action_id)).get();

const othersOn = (sql: SqlStorage, expense_id: string, action_id: string): Posted[] =>
  dbOf(sql)
    .select()
    .from(postedActions)
    .where(and(eq(postedActions.expense_id, expense_id), ne(postedActions.id, action_id)))
    .all();

const categoryChanged = (expense: Expense, when: string): string =>
  `The category of ${describeExpense(expense)} became ${expense.category ?? "none"} after ${when}, and is left so.`;

/** Null once the change that made it has been undone, or its document has gone. */
function expenseIfAny(sql: SqlStorage, id: string): Expense | null {
  try {
    return getExpense(sql, id);
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

function outdatedBy(expense: Expense, posting: Categorisation): string | null {
  if (expense.voided) return `${describeExpense(expense)} has been voided.`;
  if (expense.role === "PARENT") return `${describeExpense(expense)} has been itemised since.`;
  // A guess or a lesson that came since is not a person's word.
  const isRecategorised =
    expense.category_source?.by === "person" &&
    expense.category !== posting.category &&
    expense.category !== posting.was;
  return changedFacts(posting, expense) ?? (isRecategorised ? categoryChanged(expense, "the suggestion") : null);
}

export function postCategory(change: Change, action_id: string, posting: Categorisation): { outdated: string | null } {
  const { sql } = change;
  const { txn_id, was, category } = posting;
  if (postedFor(sql, action_id)) return { outdated: null };
  let expense = expenseIfAny(sql, txn_id);
  if (!expense) return { outdated: `The expense ${txn_id} is no longer in the books.` };
  const outdated = outdatedBy(expense, posting);
  if (outdated) return { outdated };
  guardDate(sql, expense.date);
  // A lesson would carry a blanket rule past its limits.
  const remember = !change.actor.startsWith(BY_RULE);
  if (expense.category !== category || expense.category_source?.by !== "person")
    expense = editExpense(change, expense.id, { category, remember });
  const change_id = hasChanged(change) ? change.id : null;
  dbOf(sql).insert(postedActions).values({ id: action_id, expense_id: expense.id, change_id, was, category }).run();
  // With nothing to edit, the history shows nothing that would wake an action that this one replaces.
  if (!change_id) for (const { id } of othersOn(sql, expense.id, action_id)) change.owe({ type: "action", id });
  return { outdated: null };
}

/** By the action's own reversal or by an undo, either of which can be undone in its turn. */
function isReversed(sql: SqlStorage, { change_id, reversed, reversal_id }: Posted): boolean {
  return Boolean(getChange(sql, change_id)?.undone_by) || (reversed && !getChange(sql, reversal_id)?.undone_by);
}

function isSuperseded(sql: SqlStorage, posted: Posted, expense: Expense): boolean {
  const turnOf = ({ change_id }: Posted): number => getChange(sql, change_id)?.seq ?? 0;
  return othersOn(sql, expense.id, posted.id).some(
    (other) =>
      !isReversed(sql, other) &&
      (turnOf(other) > turnOf(posted) || (other.category === expense.category && other.category !== posted.category)),
  );
}

export function actionStanding(sql: SqlStorage, action_id: string): BookStanding {
  const posted = postedFor(sql, action_id);
  if (!posted?.expense_id) return { books: "unchanged", reversal: null };
  if (isReversed(sql, posted)) {
    const by = getChange(sql, getChange(sql, posted.change_id)?.undone_by ?? posted.reversal_id);
    return { books: "reversed", reversal: by ? { actor: by.actor, at: by.at } : null };
  }
  const expense = expenseIfAny(sql, posted.expense_id);
  const holds = expense?.category === posted.category && !expense.voided && expense.role !== "PARENT";
  if (holds) return { books: "posted", reversal: null };
  return { books: expense && isSuperseded(sql, posted, expense) ? "superseded" : "changed", reversal: null };
}

function putBack(change: Change, expense: Expense, change_id: string, was: string | null): void {
  try {
    // Undoing also takes back that a person vouched for the category, so that a vendor's default counts again.
    change.savepoint(() => undo(change, change_id));
  } catch (error) {
    if (!isRefusal(error) || (was === null && expense.parent_id)) throw error;
    // A later change, such as a statement's row that joined the expense, stays.
    forgetTaughtBy(change, change_id);
    if (was !== null) editExpense(change, expense.id, { category: was, remember: false });
    else {
      unvouchCategory(change, expense.id);
      announce(change, expense.id, `Took the category from ${describeExpense(expense)}.`, {});
    }
  }
}

export function reverseCategory(change: Change, action_id: string, unfinished: boolean): object {
  const { sql } = change;
  const posted = postedFor(sql, action_id);
  if (posted && isReversed(sql, posted)) return {};
  if (posted?.expense_id) {
    const expense = getExpense(sql, posted.expense_id);
    guardDate(sql, expense.date);
    if (posted.change_id && (expense.category !== posted.was || posted.was === posted.category)) {
      if (expense.category === posted.category) putBack(change, expense, posted.change_id, posted.was);
      else if (!unfinished) throw new Refusal(409, categoryChanged(expense, "it was posted"));
    }
  }
  const reversal = { reversed: true, reversal_id: change.id };
  dbOf(sql)
    .insert(postedActions)
    .values({ id: action_id, ...reversal })
    .onConflictDoUpdate({ target: postedActions.id, set: reversal })
    .run();
  return {};
}

const TOUCHED = `from _posted_actions
  where expense_id in (with touched (id) as (select subject_id from history where change_id = ?1)
    select id from touched union select id from line_items where parent_id in touched)
  and change_id is not ?1 and reversal_id is not ?1`;

/** Ends every change: an action whose expense it touched must look again, for its record and for QuickBooks. */
export function wakeActions(change: Change): void {
  const { sql } = change;
  if (!exists(sql, "from _posted_actions")) return;
  for (const id of selectColumn(sql, postedActions.id, TOUCHED, change.id)) change.owe({ type: "action", id });
}
