// A break or a settlement has no transaction to be bound to, so it keeps the figures that the records gave at the time.

import { formatCents } from "../../../core/money.ts";
import type { ExtractedAccount } from "../../../quickbooks/contracts/quickbooks.ts";
import type { Basis } from "../contracts/actions.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { byKeyOrName } from "./find.ts";

export type Subject = Omit<Basis, "figures">;

const ALL = { limit: 1_000 };

async function totalOf(
  services: ManagerDeps,
  entity: string,
  table: "expenses" | "deposits",
  category?: string,
): Promise<string> {
  const { totals = [] } = await services.books(entity).readTable(table, { category, limit: 1 }, 0);
  const each = totals.map(({ amount_cents, currency }) => `${formatCents(amount_cents)} ${currency}`);
  return each.sort().join(" and ") || "nothing";
}

/** Of everything that goes by the name: a bank account, a category, an account in QuickBooks. */
async function figuresOfAccount(services: ManagerDeps, entity: string, name: string): Promise<string[]> {
  const books = services.books(entity);
  const bank = byKeyOrName((await books.listAccounts(ALL)).items, name);
  const category = byKeyOrName((await books.directory()).categories, name);
  const extracted = ((await services.quickbooks(entity).extract("accounts", ALL))?.rows ?? []) as ExtractedAccount[];
  const theirs = byKeyOrName(
    extracted.map((account) => ({ ...account, key: account.id })),
    name,
  );
  const balance = (cents: number | null): string =>
    cents === null ? "no balance" : `a balance of ${formatCents(cents)}`;
  return [
    bank && `the account ${bank.key} of ${entity} has ${balance(bank.balance_cents)}`,
    category && `${entity} has spent ${await totalOf(services, entity, "expenses", category.key)} on ${category.key}`,
    theirs && `the QuickBooks account ${theirs.id} of ${entity} has ${balance(theirs.balance_cents)}`,
  ].filter((figure) => figure !== undefined);
}

/** The named account's figures, or else the totals of the whole books. An entity with no books here has none. */
async function figuresOf(services: ManagerDeps, { entity, account }: Subject): Promise<string[]> {
  if (!(await services.entities.list()).some(({ key }) => key === entity)) return [];
  const named = account === null ? [] : await figuresOfAccount(services, entity, account);
  if (named.length > 0) return named;
  const [spent, received] = [await totalOf(services, entity, "expenses"), await totalOf(services, entity, "deposits")];
  return [`${entity} has spent ${spent}`, `${entity} has received ${received}`];
}

export const basisOf = (services: ManagerDeps, subjects: Subject[]): Promise<Basis[]> =>
  Promise.all(subjects.map(async (subject) => ({ ...subject, figures: await figuresOf(services, subject) })));

/** What the records no longer say, in a sentence, or null. */
export function changedBasis(then: Basis[], now: Basis[]): string | null {
  const [before, after] = [then.flatMap(({ figures }) => figures), now.flatMap(({ figures }) => figures)];
  const gone = before.filter((figure) => !after.includes(figure));
  if (gone.length === 0) return null;
  const come = after.filter((figure) => !before.includes(figure));
  return `The records have changed since the suggestion. Then: ${gone.join("; ")}. Now: ${come.join("; ") || "no figure"}.`;
}
