import { eq, or } from "drizzle-orm";
import type { Expense, ExpenseQuery } from "../../src/shared/books/contracts/expenses.ts";
import { formatCents } from "../../src/shared/core/money.ts";
import type { Page } from "../../src/shared/core/page.ts";
import { isRefusal, Refusal } from "../../src/shared/core/refusal.ts";
import { DAY_MS } from "../../src/shared/core/time.ts";
import { likeVendor } from "../../src/shared/finance/vendors.ts";
import type {
  ExpenseMapping,
  ExtractedPurchase,
  PurchaseChoice,
} from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import { audit, type Context } from "./context.ts";
import { currentExtracts, purchaseById, purchasesNear } from "./extracts.ts";
import { expensePurchases } from "./tables.ts";

const NEAR_DAYS = 10;
const CANDIDATES_SHOWN = 20;

type Choice = typeof expensePurchases.$inferSelect;
/** By vendor key. */
type Aliases = Map<string | null, string[]>;

const choiceBy = ({ db }: Context, column: "expense_id" | "purchase_id", id: string): Choice | undefined =>
  db.select().from(expensePurchases).where(eq(expensePurchases[column], id)).get();

const isWhole = ({ role, voided }: Expense): boolean => role !== "LINE_ITEM" && !voided;
const keyOf = ({ date, amount_cents, currency }: Expense): string => `${date} ${amount_cents} ${currency}`;

const namesOf = ({ vendor_key }: Expense, { payee }: ExtractedPurchase): string => JSON.stringify([vendor_key, payee]);

async function aliasesIn({ books }: Context): Promise<Aliases> {
  return new Map((await books.directory()).vendors.map(({ vendor_key, aliases }) => [vendor_key, aliases]));
}

/** The first thing that shows them to be different money. A side that names nobody agrees with any payee. */
function disagreement(
  expense: Expense,
  purchase: ExtractedPurchase,
  aliases: Aliases,
  same_payee: string | null = null,
): "amount" | "date" | "payee" | null {
  if (purchase.amount_cents !== expense.amount_cents || purchase.currency !== expense.currency) return "amount";
  if (!(Math.abs(Date.parse(purchase.date) - Date.parse(expense.date)) <= NEAR_DAYS * DAY_MS)) return "date";
  const [{ vendor, vendor_key }, { payee }] = [expense, purchase];
  if (!vendor || !payee || same_payee === namesOf(expense, purchase)) return null;
  return [vendor, ...(aliases.get(vendor_key) ?? [])].some((name) => likeVendor(name, payee)) ? null : "payee";
}

async function* expensesIn({ books }: Context, month: string): AsyncGenerator<Expense> {
  let cursor: string | undefined;
  do {
    const page = await books.listExpenses({ month, cursor, limit: 1_000, order: "newest" });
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
function pair(context: Context, expense: Expense, counts: Map<string, number>, aliases: Aliases): ExpenseMapping {
  const free = purchasesNear(context, expense.amount_cents, expense.date, NEAR_DAYS).filter(
    ({ id, currency }) =>
      currency === expense.currency && (choiceBy(context, "purchase_id", id)?.expense_id ?? expense.id) === expense.id,
  );
  const unmapped = { expense, mapped_by: null, purchase: null, candidates: free.slice(0, CANDIDATES_SHOWN) };
  const choice = choiceBy(context, "expense_id", expense.id);
  if (choice) {
    const purchase = choice.purchase_id === null ? null : purchaseById(context, choice.purchase_id);
    // Either side may have been edited, or the purchase deleted, since the person chose.
    const holds = purchase ? !disagreement(expense, purchase, aliases, choice.same_payee) : choice.purchase_id === null;
    const candidates = unmapped.candidates.filter(({ id }) => id !== choice.purchase_id);
    return holds ? { expense, mapped_by: "person", purchase, candidates } : unmapped;
  }
  const [purchase, other] = free.filter(({ date }) => date === expense.date);
  const alone = purchase && !other && counts.get(keyOf(expense)) === 1 && !disagreement(expense, purchase, aliases);
  return alone ? { ...unmapped, mapped_by: "match", purchase } : unmapped;
}

async function wholeExpense({ books }: Context, id: string): Promise<Expense> {
  const expense = await books.getExpense({ id });
  if (isWhole(expense)) return expense;
  throw new Refusal(409, `${id} is voided or is a line item, and only a whole expense has a purchase in QuickBooks.`);
}

export async function expenseMapping(context: Context, id: string): Promise<ExpenseMapping> {
  const expense = await wholeExpense(context, id);
  return pair(context, expense, await rivals(context, [expense]), await aliasesIn(context));
}

export async function expenseMappings(context: Context, query: ExpenseQuery): Promise<Page<ExpenseMapping>> {
  const { items, next_cursor } = await context.books.listExpenses({ ...query, order: "newest" });
  const [counts, aliases] = [await rivals(context, items), await aliasesIn(context)];
  return { items: items.filter(isWhole).map((expense) => pair(context, expense, counts, aliases)), next_cursor };
}

export async function expenseOf(context: Context, purchase_id: string): Promise<string | null> {
  const chosen = choiceBy(context, "purchase_id", purchase_id);
  const purchase = purchaseById(context, purchase_id);
  if (!purchase) return null;
  if (chosen) {
    const mapping = await expenseMapping(context, chosen.expense_id).catch((error) =>
      isRefusal(error) ? null : Promise.reject(error),
    );
    return mapping?.purchase?.id === purchase_id ? mapping.expense.id : null;
  }
  for await (const expense of expensesIn(context, purchase.date.slice(0, 7))) {
    if (expense.date !== purchase.date || expense.amount_cents !== purchase.amount_cents) continue;
    if ((await expenseMapping(context, expense.id)).purchase?.id === purchase_id) return expense.id;
  }
  return null;
}

async function guardFree(context: Context, purchase_id: string, wanted_by: string): Promise<void> {
  const held_by = choiceBy(context, "purchase_id", purchase_id)?.expense_id;
  if (!held_by || held_by === wanted_by) return;
  // An expense that has been voided or merged away is on no list, so nobody could withdraw its mapping.
  const holder = await context.books
    .getExpense({ id: held_by })
    .catch((error) => (isRefusal(error) ? null : Promise.reject(error)));
  if (holder?.id === held_by && !holder.voided) {
    throw new Refusal(409, `Purchase ${purchase_id} is mapped to ${held_by}. Withdraw that first.`);
  }
}

const WAYS_OUT = {
  amount: "Check the id. If it is right, correct the amount that is wrong.",
  date: `They are over ${NEAR_DAYS} days apart. Check the id. If it is right, correct the date that is wrong.`,
  payee: "Check the id. If they are one payee under two names, say so with same_payee (--same-payee).",
};

const inWords = (cents: number | null, currency: string | null, date: string, payee: string | null): string =>
  `${cents === null ? "an unread amount of" : formatCents(cents)} ${currency ?? "no currency"} on ${date}${payee ? ` to ${payee}` : ""}`;

/** Gives what to keep as `same_payee`. */
async function guardAgreement(
  context: Context,
  expense: Expense,
  purchase_id: string,
  isSamePayee: boolean,
): Promise<string | null> {
  const purchase = purchaseById(context, purchase_id);
  if (!purchase) throw new Refusal(422, `The extracts have no purchase ${purchase_id}. Refresh them if it is new.`);
  const same_payee = isSamePayee ? namesOf(expense, purchase) : null;
  const fact = disagreement(expense, purchase, await aliasesIn(context), same_payee);
  if (!fact) return same_payee;
  const theirs = inWords(purchase.amount_cents, purchase.currency, purchase.date, purchase.payee);
  const ours = inWords(expense.amount_cents, expense.currency, expense.date, expense.vendor);
  throw new Refusal(
    422,
    `Purchase ${purchase_id} has another ${fact}: it is ${theirs}, and the expense is ${ours}. ${WAYS_OUT[fact]}`,
  );
}

export async function mapExpense(
  context: Context,
  id: string,
  choice: PurchaseChoice | null,
  actor: string,
): Promise<ExpenseMapping> {
  if (!currentExtracts(context)) throw new Refusal(409, "There are no extracts yet. Connect QuickBooks first.");
  const expense = await wholeExpense(context, id);
  const [expense_id, purchase_id] = [expense.id, choice?.purchase_id ?? null];
  if (purchase_id) await guardFree(context, purchase_id, expense_id);
  const same_payee = purchase_id && (await guardAgreement(context, expense, purchase_id, Boolean(choice?.same_payee)));
  const held = purchase_id === null ? undefined : eq(expensePurchases.purchase_id, purchase_id);
  context.db
    .delete(expensePurchases)
    .where(or(eq(expensePurchases.expense_id, expense_id), held))
    .run();
  if (choice) context.db.insert(expensePurchases).values({ expense_id, purchase_id, same_payee }).run();
  audit(context, actor, choice ? "expense_mapped" : "expense_unmapped", { expense_id, ...choice });
  return expenseMapping(context, expense_id);
}
