import { eq } from "drizzle-orm";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type {
  AccountChoices,
  CategoryMapping,
  ExtractedAccount,
} from "../../src/shared/quickbooks/contracts/quickbooks.ts";
import { audit, type Context } from "./context.ts";
import { accountById, accounts } from "./extracts.ts";
import { categoryAccounts, expensePurchases } from "./tables.ts";

/** A purchase's line on one of these is a transfer or a payment on account, and no longer an expense. */
const NOT_FOR_SPENDING = ["Bank", "Credit Card", "Accounts Payable", "Accounts Receivable"];

export const isUsable = ({ active, type }: ExtractedAccount): boolean =>
  active && !NOT_FOR_SPENDING.includes(type ?? "");

const wordsOf = (name: string): string =>
  (
    name
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll("&", " and ")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [name]
  ).join(" ");

export function accountOf(context: Context, category: string): ExtractedAccount | null {
  const found = context.db.select().from(categoryAccounts).where(eq(categoryAccounts.category, category)).get();
  return found ? accountById(context, found.account_id) : null;
}

export async function categoryMappings(
  context: Context,
): Promise<{ items: CategoryMapping[]; accounts: ExtractedAccount[] }> {
  const { categories } = await context.books.directory();
  const usable = accounts(context)
    .filter(isUsable)
    .sort((a, b) => a.full_name.localeCompare(b.full_name));
  const spending = usable.filter(({ classification }) => classification === "Expense");
  const byName = Map.groupBy(spending, ({ name }) => wordsOf(name));
  const items = categories.map(({ key, name }) => {
    const [first = null, second] = byName.get(wordsOf(name)) ?? [];
    return { category: key, name, account: accountOf(context, key), offered: second ? null : first };
  });
  return { items, accounts: usable };
}

export async function mapCategories(context: Context, { mappings }: AccountChoices, actor: string): Promise<void> {
  const known = new Set((await context.books.directory()).categories.map(({ key }) => key));
  for (const { category, account_id } of mappings) {
    if (!known.has(category)) throw new Refusal(422, `There is no category ${category}.`);
    if (account_id === null) continue;
    const account = accountById(context, account_id);
    if (!account) throw new Refusal(422, `The extracts have no account ${account_id}. Refresh them if it is new.`);
    if (!isUsable(account)) throw new Refusal(422, `${account.full_name} is inactive, or is not for expenses.`);
  }
  const { db } = context;
  for (const { category, account_id } of mappings) {
    const before = accountOf(context, category)?.id ?? null;
    db.delete(categoryAccounts).where(eq(categoryAccounts.category, category)).run();
    if (account_id) db.insert(categoryAccounts).values({ category, account_id }).run();
    if (before !== account_id) audit(context, actor, "category_mapped", { category, before, after: account_id });
  }
}

export function forgetMappings({ db }: Context): void {
  for (const table of [categoryAccounts, expensePurchases]) db.delete(table).run();
}
