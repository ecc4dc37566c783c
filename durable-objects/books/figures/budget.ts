// The budget is kept by month, so that it serves any period and any fiscal year.

import { and, between, eq } from "drizzle-orm";
import type { Budget, BudgetChange } from "../../../src/shared/books/contracts/reports.ts";
import { addUp } from "../../../src/shared/core/money.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { counted, someOf } from "../../../src/shared/core/wording.ts";
import { announce, type Change, record } from "../change.ts";
import { dbOf, insert } from "../query.ts";
import { budgets } from "../tables.ts";
import { type Names, readNames } from "./names.ts";

function monthsFrom(year: string): string[] {
  const [first = 0, month = 1] = year.split("-").map(Number);
  return Array.from({ length: 12 }, (_, at) => new Date(Date.UTC(first, month - 1 + at)).toISOString().slice(0, 7));
}

const spread = (cents: number): number[] =>
  Array.from({ length: 12 }, (_, at) => Math.round((cents * (at + 1)) / 12) - Math.round((cents * at) / 12));

const within = (months: string[], currency: string): ReturnType<typeof and> =>
  and(between(budgets.month, months[0] ?? "", months.at(-1) ?? ""), eq(budgets.currency, currency));

export function readBudget(sql: SqlStorage, names: Names, year: string, currency = names.currency): Budget {
  const months = monthsFrom(year);
  const rows = dbOf(sql).select().from(budgets).where(within(months, currency)).all();
  const planned = Map.groupBy(rows, ({ category }) => category);
  const lines = names.categories.map(({ key, name, kind }) => {
    const own = planned.get(key);
    const amounts = months.map((month) => own?.find((row) => row.month === month)?.amount_cents ?? 0);
    return { category: key, name, kind, amount_cents: own ? addUp(amounts) : null, months: amounts };
  });
  return { months, currency, lines };
}

export function editBudget(change: Change, year: string, wanted: BudgetChange): Budget {
  const { sql } = change;
  const names = readNames(sql, change.directory);
  const { months, currency, lines } = readBudget(sql, names, year, wanted.currency);
  const known = new Map([
    ...lines.map((line) => [line.name.toLowerCase(), line] as const),
    ...lines.map((line) => [line.category, line] as const),
  ]);
  const find = ({ category }: { category: string }): Budget["lines"][number] | undefined =>
    known.get(category.trim().toLowerCase());
  const unknown = wanted.lines.filter((line) => !find(line)).map(({ category }) => `"${category}"`);
  if (unknown.length > 0)
    throw new Refusal(
      422,
      `There is no category ${someOf(unknown)}, so the budget is unchanged. Add it, or use another name.`,
    );

  const changed: string[] = [];
  for (const [before, [line, again]] of Map.groupBy(wanted.lines, find)) {
    if (!before || !line) continue;
    const { category, name, amount_cents } = before;
    if (again) throw new Refusal(422, `${name} is given twice, so the budget is unchanged.`);
    // The year's amount, given again, must not flatten months that she entered one by one.
    if (line.amount_cents === amount_cents) continue;
    const amounts = line.months ?? (typeof line.amount_cents === "number" ? spread(line.amount_cents) : null);
    const id = `${category} ${months[0]} ${currency}`;
    if (!record(change, "budgets", id, amount_cents === null ? null : before.months, amounts)) continue;
    dbOf(sql)
      .delete(budgets)
      .where(and(within(months, currency), eq(budgets.category, category)))
      .run();
    for (const [at, cents] of amounts?.entries() ?? [])
      insert(sql, budgets, { month: months[at] ?? "", category, currency, amount_cents: cents });
    changed.push(name);
  }
  const what = changed.length === 1 ? changed[0] : counted(changed.length, "category", "categories");
  announce(change, year, `Set the budget of ${year} for ${what}.`, { currency, categories: changed });
  return readBudget(sql, names, year, currency);
}

/** For a category that is removed: its budget joins that of the one it is merged into, and its shares go. */
export function movePlans(sql: SqlStorage, category: string, into: string | null): void {
  const moved = `insert into budgets select month, ?2, currency, amount_cents from budgets where category = ?1
    on conflict do update set amount_cents = amount_cents + excluded.amount_cents`;
  if (into) sql.exec(moved, category, into);
  for (const table of ["budgets", "allocations"]) sql.exec(`delete from ${table} where category = ?`, category);
}
