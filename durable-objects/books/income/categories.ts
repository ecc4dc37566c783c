import { eq } from "drizzle-orm";
import type { NewIncomeCategory } from "../../../src/shared/books/contracts/income.ts";
import { slicePage } from "../../../src/shared/core/page.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import type { IncomeCategory } from "../../../src/shared/finance/contracts/income.ts";
import { INCOME_CATEGORIES } from "../../../src/shared/finance/income/categories.ts";
import { announce, type Change, record } from "../change.ts";
import { readTree } from "../directory/categories.ts";
import { guardDate } from "../editing/locks.ts";
import { evidenceBy } from "../evidence.ts";
import { movePlans } from "../figures/budget.ts";
import { lessonsWith, rewriteLessons } from "../lessons/store.ts";
import { revise } from "../matching/attachments.ts";
import { edit, type Serving } from "../methods.ts";
import { asText, dbOf, exists, insert, selectColumn } from "../query.ts";
import { income, incomeCategories } from "../tables.ts";
import { type Books, refilingsOf, writeLines } from "./lines.ts";
import { checkFree, findIncomeCategory, newKey, readIncomeCategories } from "./names.ts";

/** Gives books their categories of income, and those from before there were any the income of their deposits. */
export function seedIncome(books: Books): void {
  const { sql } = books;
  if (exists(sql, "from income_categories")) return;
  const taken = new Set(readTree(sql).map(({ key }) => key));
  for (const { key, ...category } of INCOME_CATEGORIES)
    insert(sql, incomeCategories, { ...category, key: taken.has(key) ? `${key}_received` : key });
  const deposits = `from (select unit_id from evidence where expense_id is null and flow = 'deposit'
    union select unit_id from parts where kind = 'income')`;
  for (const some of refilingsOf(books, selectColumn(sql, asText("unit_id"), deposits))) writeLines(sql, some);
}

/** A budget and a report name both kinds of category by their keys. */
const othersThan = (sql: SqlStorage, key: string | null): { key: string; name: string }[] =>
  [...readIncomeCategories(sql), ...readTree(sql)].filter((other) => other.key !== key);

export function guardIncomeCategory(sql: SqlStorage, key: string): void {
  const closed = "from income join closed_months on month = substr(date, 1, 7) where category = ? limit 1";
  for (const date of selectColumn(sql, income.date, closed, key)) guardDate(sql, date);
}

export const isIncomeCategoryUsed = (sql: SqlStorage, key: string): boolean =>
  exists(sql, "from income where category = ?", key) ||
  lessonsWith(sql, { kind: "income" }).some((lesson) => "category" in lesson && lesson.category === key);

function addCategory(change: Change, { name, line = "11" }: NewIncomeCategory): IncomeCategory {
  const category = { key: newKey(othersThan(change.sql, null), name), name, line };
  record(change, "income_categories", category.key, null, category);
  insert(change.sql, incomeCategories, category);
  announce(change, category.key, `Added the category of income ${name}.`, category);
  return category;
}

function editCategory(
  change: Change,
  label: string,
  wanted: { [Field in keyof NewIncomeCategory]?: NewIncomeCategory[Field] | undefined },
): IncomeCategory {
  const { sql } = change;
  const before = findIncomeCategory(sql, label, 404);
  const after = { key: before.key, name: wanted.name ?? before.name, line: wanted.line ?? before.line };
  if (after.name !== before.name) checkFree(othersThan(sql, before.key), after.name);
  if (after.line !== before.line) guardIncomeCategory(sql, before.key);
  if (record(change, "income_categories", before.key, before, after))
    dbOf(sql).update(incomeCategories).set(after).where(eq(incomeCategories.key, before.key)).run();
  announce(
    change,
    before.key,
    `Changed the category of income ${before.name}: ${after.name}, line ${after.line}.`,
    after,
  );
  return after;
}

function removeCategory(change: Change, label: string, intoLabel: string | undefined): { key: string } {
  const { sql } = change;
  const category = findIncomeCategory(sql, label, 404);
  const { key, name } = category;
  const into = intoLabel === undefined ? null : findIncomeCategory(sql, intoLabel);
  if (into?.key === key) throw new Refusal(422, `${name} cannot be merged into itself.`);
  if (!into && isIncomeCategoryUsed(sql, key))
    throw new Refusal(409, `${name} has income or a lesson. Name a category to move them into.`);
  // Books with none would be given the starting ones again.
  if (readIncomeCategories(sql).length === 1)
    throw new Refusal(409, `${name} is the last category of income. Add another first.`);
  guardIncomeCategory(sql, key);

  const moved = <Marked extends object>(marked: Marked): Marked =>
    "category" in marked && marked.category === key ? { ...marked, category: into?.key } : marked;
  const units = selectColumn(sql, income.unit_id, "from income where category = ? group by unit_id", key);
  rewriteLessons(change, { kind: "income" }, moved);
  movePlans(sql, key, into?.key ?? null);
  record(change, "income_categories", key, category, null);
  dbOf(sql).delete(incomeCategories).where(eq(incomeCategories.key, key)).run();
  if (into) sql.exec("update income set category = ? where category = ?", into.key, key);
  const save = evidenceBy(sql, "unit_id", units).flatMap(({ decided, ...row }) =>
    decided.income ? { ...row, decided: { ...decided, income: decided.income.map(moved) } } : [],
  );
  if (save.length > 0) revise(change, { save, match: false });
  announce(change, key, into ? `Merged the category ${name} into ${into.name}.` : `Deleted the category ${name}.`, {
    before: category,
  });
  return { key };
}

export const incomeCategoryOperations = {
  listIncomeCategories: ({ sql }, query) => slicePage(readIncomeCategories(sql), query),
  addIncomeCategory: edit("category.added", addCategory),
  editIncomeCategory: edit("category.changed", (change, { id, ...wanted }) => editCategory(change, id, wanted)),
  removeIncomeCategory: edit("category.removed", (change, { id, into }) => removeCategory(change, id, into)),
} satisfies Serving;
