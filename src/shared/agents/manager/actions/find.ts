// What a model's or a person's words for a transaction, a category or an entity stand for.

import type { Categorisation, Facts } from "../../../books/contracts/actions.ts";
import type { Books } from "../../../books/contracts/books.ts";
import type { Entity } from "../../../books/contracts/entities.ts";
import type { Expense } from "../../../books/contracts/expenses.ts";
import { isRefusal, Refusal } from "../../../core/refusal.ts";
import type { Category } from "../../../finance/contracts/directory.ts";
import { vendorKeyOf } from "../../../finance/vendors.ts";
import type { KnownPurchase } from "../../../quickbooks/contracts/quickbooks.ts";
import type { ManagerDeps } from "../contracts/deps.ts";

type Transaction = Omit<Categorisation, "category" | "confidence"> & Facts;

const ID_LIGHT = /^(.+)_(\d\d)_\d\d_(\d\d)_\d+_\d\d$/;

const wordsOf = (label: string): string =>
  (
    label
      .toLowerCase()
      .replaceAll("&", " and ")
      .match(/[\p{L}\p{N}]+/gu) ?? [label]
  ).join(" ");

export function byKeyOrName<Item extends { key: string; name: string }>(
  items: Item[],
  label: string,
): Item | undefined {
  const wanted = wordsOf(label);
  return (
    items.find(({ key }) => key === label) ??
    items.find(({ key }) => wordsOf(key) === wanted) ??
    items.find(({ name }) => wordsOf(name) === wanted)
  );
}

export function findCategory(categories: Category[], label: string): Category {
  const found = byKeyOrName(categories, label);
  if (found) return found;
  throw new Refusal(422, `There is no category "${label}". There are: ${categories.map(({ key }) => key).join(", ")}.`);
}

export function findEntity(entities: Entity[], label: string): Entity {
  const found = byKeyOrName(entities, label);
  if (found) return found;
  throw new Refusal(422, `There is no entity "${label}". There are: ${entities.map(({ key }) => key).join(", ")}.`);
}

async function expensesCalled(books: Books, id: string): Promise<Expense[]> {
  const handle = id.toLowerCase();
  const [, vendor_key, month, year] = ID_LIGHT.exec(handle) ?? [];
  if (vendor_key) {
    const { items } = await books.listExpenses({ vendor_key, month: `20${year}-${month}`, limit: 1_000 });
    return items.filter(({ id_light }) => id_light === handle);
  }
  try {
    return [await books.getExpense({ id })];
  } catch (error) {
    if (isRefusal(error)) return [];
    throw error;
  }
}

async function inBooks(books: Books, entity: string, id: string): Promise<Transaction[]> {
  const expenses = await expensesCalled(books, id);
  const [first] = expenses;
  if (first?.voided) throw new Refusal(409, `The expense ${id} has been voided.`);
  if (first?.role === "PARENT" && expenses.length === 1) {
    const lines = (await books.lineItems(first.id)).map((line) => line.id);
    throw new Refusal(409, `The expense ${id} is itemised. Name one of its lines: ${lines.join(", ")}.`);
  }
  return expenses
    .filter(({ role }) => role !== "PARENT")
    .map(({ id: txn_id, category, category_source, date, currency, vendor_key, amount_cents, description }) => ({
      // A guess is nobody's decision, so a suggestion for it replaces none.
      ...{ entity, txn_id, in_books: true, was: category_source?.by === "guess" ? null : category },
      ...{ date, currency, vendor_key, amount_cents, description },
    }));
}

export const purchaseFacts = (id: string, { payee, date, currency, amount_cents }: KnownPurchase): Facts => ({
  ...{ date, currency, amount_cents },
  ...{ vendor_key: payee && vendorKeyOf(payee), description: payee ?? `the purchase ${id}` },
});

async function inQuickBooks(services: ManagerDeps, entity: string, txn_id: string): Promise<Transaction[]> {
  const purchase = await services.quickbooks(entity).purchase(txn_id);
  if (!purchase) return [];
  // Changed in QuickBooks alone, it would leave the books saying something else.
  const paired = await services.quickbooks(entity).expenseOf(txn_id);
  const [expense] = paired ? await expensesCalled(services.books(entity), paired) : [];
  if (expense && !expense.voided) return inBooks(services.books(entity), entity, expense.id);
  return [{ entity, txn_id, in_books: false, was: null, ...purchaseFacts(txn_id, purchase) }];
}

export async function findTransaction(services: ManagerDeps, id: string, entity?: string | null): Promise<Transaction> {
  const entities = await services.entities.list();
  const keys = (entity ? [findEntity(entities, entity)] : entities).map(({ key }) => key);
  const ours = (await Promise.all(keys.map((key) => inBooks(services.books(key), key, id)))).flat();
  const found = ours.length > 0 ? ours : (await Promise.all(keys.map((key) => inQuickBooks(services, key, id)))).flat();
  const [only] = found;
  if (!only) {
    throw new Refusal(
      404,
      `There is no transaction ${id} in the books or the QuickBooks extracts. Look its id up first.`,
    );
  }
  if (found.length === 1) return only;
  const each = found.map(({ txn_id, entity }) => `${txn_id} of ${entity}`).join(", ");
  throw new Refusal(409, `${id} could be any of: ${each}. Give the txn_id and the entity of one.`);
}
