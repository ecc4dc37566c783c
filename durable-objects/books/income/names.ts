// The income categories and the funds as they are kept, and what a person means by a key or a name.

import type { IncomeMark } from "../../../src/shared/books/contracts/expenses.ts";
import type { Fund } from "../../../src/shared/books/contracts/income.ts";
import { NONE } from "../../../src/shared/books/contracts/income.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { someOf } from "../../../src/shared/core/wording.ts";
import type { IncomeCategory } from "../../../src/shared/finance/contracts/income.ts";
import { vendorKeyOf } from "../../../src/shared/finance/vendors.ts";
import { squash } from "../../../src/shared/finance/words.ts";
import { columnsOf, select } from "../query.ts";
import { funds, incomeCategories } from "../tables.ts";

type Named = { key: string; name: string };

const CATEGORY = columnsOf(incomeCategories, "seq");
const FUND = columnsOf(funds, "seq");

export const readIncomeCategories = (sql: SqlStorage): IncomeCategory[] =>
  select(sql, CATEGORY, "from income_categories order by seq");

export const readFunds = (sql: SqlStorage): Fund[] => select(sql, FUND, "from funds order by seq");

function lookUp<Each extends Named>(all: Each[], label: string): Each | undefined {
  const wanted = label.trim().toLowerCase();
  return all.find(({ key }) => key === wanted) ?? all.find(({ name }) => name.toLowerCase() === wanted);
}

function find<Each extends Named>(all: Each[], label: string, what: string, status: 404 | 422): Each {
  const found = lookUp(all, label);
  if (found) return found;
  const remedy = all.length > 0 ? `These books have ${someOf(all.map(({ name }) => name))}.` : "Add it first.";
  throw new Refusal(status, `There is no ${what} "${label}". ${remedy}`);
}

export const findIncomeCategory = (sql: SqlStorage, label: string, status: 404 | 422 = 422): IncomeCategory =>
  find(readIncomeCategories(sql), label, "category of income", status);

export const findFund = (sql: SqlStorage, label: string, status: 404 | 422 = 422): Fund =>
  find(readFunds(sql), label, "fund or program", status);

/** Each is given by its key or its name, so neither may be another's. */
export function checkFree(others: Named[], ...labels: string[]): void {
  for (const label of labels) {
    const other = lookUp(others, label);
    if (other) throw new Refusal(409, `The name ${other.name} is taken.`);
  }
}

export function newKey(others: Named[], name: string): string {
  const key = vendorKeyOf(name);
  if (!squash(name) || key === NONE) throw new Refusal(422, `"${name}" cannot be a name. Choose another.`);
  checkFree(others, name, key);
  return key;
}

/** What a person said, with keys for names and without what she left unsaid. */
export const keyedMark = (sql: SqlStorage, { category, giver, fund }: IncomeMark): IncomeMark => ({
  ...(category !== undefined && { category: category && findIncomeCategory(sql, category).key }),
  ...(giver !== undefined && { giver }),
  ...(fund !== undefined && { fund: fund && findFund(sql, fund).key }),
});
