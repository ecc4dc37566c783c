import type { Expense, ExpenseQuery } from "../../src/shared/contracts/expenses.ts";
import type { Page } from "../../src/shared/contracts/page.ts";
import type { ExpenseMapping } from "../../src/shared/contracts/quickbooks.ts";
import { isRefusal, Refusal } from "../../src/shared/contracts/refusal.ts";
import { audit, type Context } from "./context.ts";
import { currentExtracts, purchaseById, purchasesNear } from "./extracts.ts";

const NEAR_DAYS = 10;
const CANDIDATES_SHOWN = 20;

type Choice = { expense_id: string; purchase_id: string | null };

const choiceBy = ({ storage }: Context, column: keyof Choice, id: string): Choice | undefined =>
  storage.sql.exec<Choice>(`select * from expense_purchases where ${column} = ?`, id).toArray()[0];

const isWhole = ({ role, voided }: Expense): boolean => role !== "LINE_ITEM" && !voided;
const keyOf = ({ date, amount_cents, currency }: Expense): string => `${date} ${amount_cents} ${currency}`;

async function* expensesIn({ books }: Context, month: string): AsyncGenerator<Expense> {
  let cursor: string | undefined;
  do {
    const page = await books.expenses({ month, cursor, limit: 1_000, order: "newest" });
    yield* page.items.filter(isWhole);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}

/** How many expenses that no person has mapped share each date, amount and currency, in these expenses' months. */
async function rivals(context: Context, expenses: Expense[]): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const month of new Set(expenses.map(({ date }) => date.slice(0, 7)))) {
    for await (const expense of expensesIn(context, month)) {
      if (!choiceBy(context, "expense_id", expense.id))
        counts.set(keyOf(expense), (counts.get(keyOf(expense)) ?? 0) + 1);
    }
  }
  return counts;
}

/** A match is worked out each time and never stored, so a twin that arrives later on either side undoes it. */
function pair(context: Context, expense: Expense, counts: Map<string, number>): ExpenseMapping {
  const free = purchasesNear(context, expense.amount_cents, expense.date, NEAR_DAYS).filter(
    ({ id, currency }) => currency === expense.currency && !choiceBy(context, "purchase_id", id),
  );
  const unmapped = { expense, mapped_by: null, purchase: null, candidates: free.slice(0, CANDIDATES_SHOWN) };
  const choice = choiceBy(context, "expense_id", expense.id);
  if (choice) {
    const purchase = choice.purchase_id === null ? null : purchaseById(context, choice.purchase_id);
    const deleted = choice.purchase_id !== null && !purchase;
    return deleted ? unmapped : { ...unmapped, mapped_by: "person", purchase };
  }
  const [purchase, other] = free.filter(({ date }) => date === expense.date);
  const alone = purchase && !other && counts.get(keyOf(expense)) === 1;
  return alone ? { ...unmapped, mapped_by: "match", purchase } : unmapped;
}

async function wholeExpense({ books }: Context, id: string): Promise<Expense> {
  const expense = await books.expense(id);
  if (isWhole(expense)) return expense;
  throw new Refusal(409, `${id} is voided or is a line item, and only a whole expense has a purchase in QuickBooks.`);
}

export async function expenseMapping(context: Context, id: string): Promise<ExpenseMapping> {
  const expense = await wholeExpense(context, id);
  return pair(context, expense, await rivals(context, [expense]));
}

export async function expenseMappings(context: Context, query: ExpenseQuery): Promise<Page<ExpenseMapping>> {
  const { items, next_cursor } = await context.books.expenses({ ...query, order: "newest" });
  const counts = await rivals(context, items);
  return { items: items.filter(isWhole).map((expense) => pair(context, expense, counts)), next_cursor };
}

export async function expenseOf(context: Context, purchase_id: string): Promise<string | null> {
  const chosen = choiceBy(context, "purchase_id", purchase_id);
  if (chosen) return chosen.expense_id;
  const purchase = purchaseById(context, purchase_id);
  if (!purchase) return null;
  for await (const expense of expensesIn(context, purchase.date.slice(0, 7))) {
    if (expense.date !== purchase.date || expense.amount_cents !== purchase.amount_cents) continue;
    if ((await expenseMapping(context, expense.id)).purchase?.id === purchase_id) return expense.id;
  }
  return null;
}

async function release(context: Context, purchase_id: string, wanted_by: string): Promise<void> {
  if (!purchaseById(context, purchase_id)) {
    throw new Refusal(422, `The extracts have no purchase ${purchase_id}. Refresh them if it is new.`);
  }
  const held_by = choiceBy(context, "purchase_id", purchase_id)?.expense_id;
  if (!held_by || held_by === wanted_by) return;
  // An expense that has been voided or merged away is on no list, so nobody could withdraw its mapping.
  const holder = await context.books
    .expense(held_by)
    .catch((error) => (isRefusal(error) ? null : Promise.reject(error)));
  if (holder?.id === held_by && !holder.voided) {
    throw new Refusal(409, `Purchase ${purchase_id} is mapped to ${held_by}. Withdraw that first.`);
  }
  context.storage.sql.exec("delete from expense_purchases where purchase_id = ?", purchase_id);
}

export async function mapExpense(
  context: Context,
  id: string,
  purchase_id: string | null | undefined,
  actor: string,
): Promise<ExpenseMapping> {
  if (!currentExtracts(context)) throw new Refusal(409, "There are no extracts yet. Connect QuickBooks first.");
  const expense_id = (await wholeExpense(context, id)).id;
  if (purchase_id) await release(context, purchase_id, expense_id);
  const { sql } = context.storage;
  sql.exec("delete from expense_purchases where expense_id = ?", expense_id);
  if (purchase_id !== undefined) sql.exec("insert into expense_purchases values (?, ?)", expense_id, purchase_id);
  audit(context, actor, purchase_id === undefined ? "expense_unmapped" : "expense_mapped", { expense_id, purchase_id });
  return expenseMapping(context, expense_id);
}
