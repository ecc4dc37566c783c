// What people call the things that the books know by key.

import type { Budget } from "../../../src/shared/books/contracts/reports.ts";
import { isContribution } from "../../../src/shared/finance/contracts/income.ts";
import { readTree } from "../directory/categories.ts";
import type { DirectoryCache } from "../directory/directory.ts";
import { readFunds, readIncomeCategories } from "../income/names.ts";

export interface Names {
  currency: string;
  /** Those of income, then those of expense. */
  categories: { key: string; name: string; kind: Budget["lines"][number]["kind"] }[];
  category(key: string | null): string;
  /** Each once, as the categories are listed, and null last. */
  inOrder<Key extends string | null>(categories: Key[]): Key[];
  isIncome(category: string | null): boolean;
  isGift(category: string | null): boolean;
  /** Null for a payee that is no vendor. */
  payee(key: string | null): string | null;
  hasFunds: boolean;
  fund(key: string): string;
  isRestricted(fund: string | null): boolean;
}

export function readNames(sql: SqlStorage, directory: DirectoryCache): Names {
  const [earned, funds] = [readIncomeCategories(sql), readFunds(sql)];
  const categories: Names["categories"] = [
    ...earned.map(({ key, name }) => ({ key, name, kind: "income" as const })),
    ...readTree(sql).flatMap(({ key, name, functional_class }) =>
      functional_class ? { key, name, kind: "expense" as const } : [],
    ),
  ];
  const known = new Map(categories.map((category, place) => [category.key as string | null, { ...category, place }]));
  const placeOf = (key: string | null): number => known.get(key)?.place ?? known.size + Number(key === null);
  const fundsByKey = new Map(funds.map((fund) => [fund.key as string | null, fund]));
  return {
    currency: directory.get().settings.currency,
    categories,
    category: (key) => known.get(key)?.name ?? key ?? "No category",
    inOrder: (keys) => [...new Set(keys)].sort((a, b) => placeOf(a) - placeOf(b)),
    isIncome: (key) => known.get(key)?.kind === "income",
    isGift: (key) => earned.some((each) => each.key === key && isContribution(each.line)),
    payee: (key) => directory.vendor(key)?.name ?? null,
    hasFunds: funds.length > 0,
    fund: (key) => fundsByKey.get(key)?.name ?? key,
    isRestricted: (key) => fundsByKey.get(key)?.restricted ?? false,
  };
}
